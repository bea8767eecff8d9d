package yamldoc

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// byteSet is a table for the inner loops.
type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

var (
	// The bytes at which a plain scalar may end, outside and inside brackets.
	blockStops = setOf(":#\n\t")
	flowStops  = setOf(":#\n\t,?[]{}")
	// The bytes with which the fast parser starts no plain scalar.
	indicators = setOf("?:,[]{}#&*!|>%@`\t\x00")
)

// scalar reads a quoted scalar or the first line of a plain one, and the spaces after it.
func (p *fastParser) scalar(stops *byteSet) *Node {
	first := p.peek()
	if indicators[first] || p.atDash() || p.atDocumentMarker() {
		return nil
	}
	n := p.newNode(p.at)
	switch {
	case n == nil:
		return nil
	case first == '"':
		n.Style = DoubleQuoted
	case first == '\'':
		n.Style = SingleQuoted
	default:
		n.Value = p.plainLine(stops)
		return n
	}
	if !p.quoted(n, first) {
		return nil
	}
	p.at = skipSpaces(p.text, p.at)
	return n
}

// plainLine reads the part of a plain scalar that is on this line. It also stops at a tab, which no caller accepts.
func (p *fastParser) plainLine(stops *byteSet) string {
	text, start := p.text, p.at
	end := start
	for ; end < len(text); end++ {
		b := text[end]
		if stops[b] && (b != ':' || p.isSeparator(end+1)) && (b != '#' || text[end-1] == ' ') {
			break
		}
	}
	p.at = end
	for end > start && text[end-1] == ' ' {
		end--
	}
	return text[start:end]
}

// continuePlain adds to a plain scalar the following lines that are indented further than its collection.
func (p *fastParser) continuePlain(n *Node, indent int) *Node {
	value := p.scratch[:0]
	for p.peek() == '\n' {
		breaks, lineStart, next := p.lineBreaks()
		if next == len(p.text) || next-lineStart <= indent || p.text[next] == '#' {
			break
		}
		if len(value) == 0 {
			value = append(value, n.Value...)
		}
		p.at, p.lineStart = next, lineStart
		value = append(appendFolded(value, breaks), p.plainLine(&blockStops)...)
	}
	if len(value) > 0 {
		n.Value = p.keep(value)
	}
	return n
}

// lineBreaks looks past the line break at the parser's position and any empty lines after it. It returns how many
// breaks there are, the start of the next line, and the end of that line's indentation.
func (p *fastParser) lineBreaks() (breaks, lineStart, next int) {
	for next = p.at; p.byteAt(next) == '\n'; breaks++ {
		lineStart = next + 1
		next = skipSpaces(p.text, lineStart)
	}
	return breaks, lineStart, next
}

// appendFolded appends what line breaks between two words stand for: one is a space, and of several the first is dropped.
func appendFolded(value []byte, breaks int) []byte {
	if breaks == 1 {
		return append(value, ' ')
	}
	return appendBreaks(value, breaks-1)
}

func appendBreaks(value []byte, breaks int) []byte {
	for range breaks {
		value = append(value, '\n')
	}
	return value
}

// keep returns a value that was built in p.scratch, and saves the buffer for the next one.
func (p *fastParser) keep(value []byte) string {
	p.scratch = value
	return string(value)
}

var (
	singleQuotedStops = setOf("'\n")
	doubleQuotedStops = setOf("\"\\\n")
)

// quoted reads a quoted scalar into n.
func (p *fastParser) quoted(n *Node, quote byte) bool {
	stops := &singleQuotedStops
	if quote == '"' {
		stops = &doubleQuotedStops
	}
	value := p.scratch[:0]
	for p.at++; ; {
		start, end := p.at, p.at
		for end < len(p.text) && !stops[p.text[end]] {
			end++
		}
		p.at = end
		run := p.text[start:end]
		ok := true
		switch b := p.peek(); {
		case b == 0:
			return false
		case b == '\n':
			var breaks int
			breaks, ok = p.breaksInQuotes()
			value = appendFolded(append(value, strings.TrimRight(run, " \t")...), breaks)
		case b == '\\':
			value, ok = p.escape(append(value, run...))
		case b == '\'' && p.byteAt(end+1) == '\'':
			value = append(append(value, run...), '\'')
			p.at += 2
		case start == n.Offset+1:
			n.Value = run
			p.at++
			return true
		default:
			n.Value = p.keep(append(value, run...))
			p.at++
			return true
		}
		if !ok {
			return false
		}
	}
}

// breaksInQuotes moves to the next word of a quoted scalar, and returns how many line breaks come before it.
func (p *fastParser) breaksInQuotes() (breaks int, ok bool) {
	breaks, p.lineStart, p.at = p.lineBreaks()
	return breaks, p.peek() != '\t' && !p.atDocumentMarker()
}

// The escapes of one character that generators write, and what each stands for.
const (
	escapeLetters = `nt"\ r`
	escapeValues  = "\n\t\"\\ \r"
)

// escape reads a backslash and what follows it, and appends their value.
func (p *fastParser) escape(value []byte) (extended []byte, ok bool) {
	letter := p.byteAt(p.at + 1)
	if i := strings.IndexByte(escapeLetters, letter); i >= 0 {
		p.at += 2
		return append(value, escapeValues[i]), true
	}
	if letter == '\n' { // an escaped break joins the lines without a space
		p.at++
		breaks, ok := p.breaksInQuotes()
		return appendBreaks(value, breaks-1), ok
	}
	end := p.at + escapeWidths[letter]
	if end == p.at || end > len(p.text) {
		return nil, false
	}
	code, err := strconv.ParseUint(p.text[p.at+2:end], 16, 31)
	p.at = end
	return utf8.AppendRune(value, rune(code)), err == nil && utf8.ValidRune(rune(code))
}

// blockHeader is what follows | or >.
type blockHeader struct {
	folded   bool
	chomping byte // '-', '+' or 0
	width    int  // of the content's indentation; 0 if the first line decides
}

// blockScalar reads a scalar that starts with | or >. indent is the column of the collection around it.
func (p *fastParser) blockScalar(indent int) *Node {
	n := p.newNode(p.at)
	header, ok := p.blockHeader(indent)
	if n == nil || !ok {
		return nil
	}
	n.Style = Block
	value := p.scratch[:0]
	breaks := 0     // since the last line with content
	var last string // that line
	for p.at < len(p.text) {
		p.lineStart = p.at
		p.at = min(skipSpaces(p.text, p.at), p.lineStart+header.width)
		if p.peek() == '\n' {
			breaks++
			p.at++
			p.lineStart = p.at
			continue
		}
		if p.column() < header.width {
			break
		}
		line := p.text[p.at:lineEnd(p.text, p.at)]
		if header.folded && last != "" && !startsWithBlank(last) && !startsWithBlank(line) {
			value = appendFolded(value, breaks)
		} else {
			value = appendBreaks(value, breaks)
		}
		value = append(value, line...)
		last, breaks = line, 0
		p.at += len(line)
		if p.at < len(p.text) {
			breaks++
			p.at++
		}
	}
	switch {
	case header.chomping == '+':
		value = appendBreaks(value, breaks)
	case header.chomping == 0 && last != "":
		value = appendBreaks(value, min(breaks, 1))
	}
	n.Value = p.keep(value)
	p.skipToToken()
	return n
}

func startsWithBlank(line string) bool { return line[0] == ' ' || line[0] == '\t' }

// blockHeader reads the first line of a block scalar, with its line break, and works out the content's indentation.
func (p *fastParser) blockHeader(indent int) (header blockHeader, ok bool) {
	header.folded = p.peek() == '>'
	for p.at++; ; p.at++ {
		b := p.peek()
		if (b == '-' || b == '+') && header.chomping == 0 {
			header.chomping = b
			continue
		}
		if b < '1' || b > '9' || header.width > 0 {
			break
		}
		header.width = max(indent, 0) + int(b-'0')
	}
	if p.at = skipSpaces(p.text, p.at); p.peek() == '#' {
		p.at = lineEnd(p.text, p.at)
	}
	if p.peek() != '\n' {
		return header, false
	}
	p.at++
	if header.width > 0 {
		return header, true
	}
	// The first line with content decides, unless an empty line before it is longer.
	header.width = max(indent, 0) + 1
	for start := p.at; ; {
		end := skipSpaces(p.text, start)
		header.width = max(header.width, end-start)
		if b := p.byteAt(end); b != '\n' {
			return header, b != '\t'
		}
		start = end + 1
	}
}
