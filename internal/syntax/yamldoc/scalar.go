package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// End returns the offset after a scalar as it is written. For other nodes it is their start.
func (d *Document) End(n *Node) int {
	if n.Kind != Scalar {
		return n.Offset
	}
	if n.Style == SingleQuoted || n.Style == DoubleQuoted {
		return closingQuote(d.Text, n.Offset)
	}
	visible := strings.TrimRightFunc(n.Value, isBlank)
	if visible == "" {
		return n.Offset
	}
	return min(d.OffsetIn(n, len(visible)-1)+1, len(d.Text))
}

func closingQuote(text string, opening int) int {
	for i := opening + 1; i < len(text); i++ {
		switch quote := text[opening]; {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}

// OffsetIn returns where the byte at index in a scalar's Value is written in the document.
// For white space it returns the offset after the last visible character before it.
//
// Indentation and folding change only white space, so the two texts are matched by their visible characters.
func (d *Document) OffsetIn(n *Node, index int) int {
	at := n.Offset
	switch n.Style {
	case Block:
		at += max(0, strings.IndexAny(d.Text[at:], "\r\n"))
	case SingleQuoted, DoubleQuoted:
		at++
	case Plain:
	}
	for i, r := range n.Value {
		if isBlank(r) {
			if i >= index {
				break
			}
			continue
		}
		var width int
		at, width = nextVisible(d.Text, at, n.Style)
		if size := utf8.RuneLen(r); i+size > index {
			return min(at+min(index-i, width), len(d.Text))
		}
		at += width
	}
	return min(at, len(d.Text))
}

func isBlank(r rune) bool {
	return r == ' ' || r == '\t' || r == '\r' || r == '\n' || isUnicodeBreak(r)
}

var escapeWidths = map[byte]int{'x': 4, 'u': 6, 'U': 10}

// nextVisible returns the offset and the written width of the next character that is not white space.
func nextVisible(text string, at int, style Style) (offset, width int) {
	for ; at < len(text); at += width {
		var r rune
		r, width = utf8.DecodeRuneInString(text[at:])
		switch {
		case style == SingleQuoted && r == '\'':
			return at, 2
		case style == DoubleQuoted && r == '\\' && at+1 < len(text):
			width = min(max(2, escapeWidths[text[at+1]]), len(text)-at)
			if !isBlankEscape(text[at+1 : at+width]) {
				return at, width
			}
		case !isBlank(r):
			return at, width
		}
	}
	return len(text), 0
}

func isBlankEscape(escape string) bool {
	if len(escape) == 1 {
		return strings.ContainsAny(escape, " \t\r\ntrnNLP")
	}
	switch strings.ToLower(strings.TrimLeft(escape[1:], "0")) {
	case "9", "a", "d", "20", "85", "2028", "2029":
		return true
	}
	return false
}
