package yamldoc

import (
	"strings"
	"unicode/utf8"
)

const blanks = " \t\r\n"

// lineTable turns yaml.v3's lines and columns into byte offsets. The library counts code points,
// and also ends a line at a lone CR, U+0085, U+2028 and U+2029.
type lineTable struct {
	text   string
	starts []int
	// The last answer, from which the next one on the same line goes on.
	line, column, at int
}

func newLineTable(text string) *lineTable {
	t := &lineTable{text: text, starts: make([]int, 1, strings.Count(text, "\n")+1), line: -1}
	t.starts[0] = len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			t.starts = append(t.starts, i+1)
		case '\r':
			if !strings.HasPrefix(text[i:], "\r\n") {
				t.starts = append(t.starts, i+1)
			}
		case 0xc2, 0xe2:
			if r, width := utf8.DecodeRuneInString(text[i:]); isUnicodeBreak(r) {
				t.starts = append(t.starts, i+width)
			}
		}
	}
	return t
}

func isUnicodeBreak(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }

// offset takes a line and a column that count from 0.
func (t *lineTable) offset(line, column int) int {
	if line < 0 || line >= len(t.starts) {
		return len(t.text)
	}
	if line != t.line || column < t.column {
		t.line, t.column, t.at = line, 0, t.starts[line]
	}
	for ; t.column < column && t.at < len(t.text); t.column++ {
		_, width := utf8.DecodeRuneInString(t.text[t.at:])
		t.at += width
	}
	return t.at
}
