package redact

import "strings"

// line is a line of YAML, as far as its look tells.
type line struct {
	start, end int // of its content: after the indentation and any list dashes, and before the line end
	indent     int // the column of the first character
	column     int // the column of the content, which is greater than indent after a dash
	key        string
	valueStart int  // after the key and its colon; start if it has no key
	separator  bool // it is ---
	// neutral marks a line whose indentation says nothing: it is empty, a comment, or starts with a template action.
	neutral bool
}

// documentEnd returns the offset of the first separator line after start, or the length of the text.
func documentEnd(text string, start int) int {
	for at := start + 1; ; {
		i := strings.Index(text[at:], "---")
		if i < 0 {
			return len(text)
		}
		at += i
		end := lineEnd(text, at)
		if (text[at-1] == '\n' || text[at-1] == '\r') && isSeparator(text[at:end]) {
			return at
		}
		at = end
	}
}

func isSeparator(line string) bool {
	return strings.TrimRight(line, blanks) == "---" || strings.HasPrefix(line, "--- ")
}

func lineEnd(text string, at int) int {
	for at < len(text) && text[at] != '\n' && text[at] != '\r' {
		at++
	}
	return at
}

// anyLineWith reports whether a line that holds word passes a test. above is all the text before the line.
func anyLineWith(text, word string, test func(above, line string) bool) bool {
	for at := 0; ; {
		i := strings.Index(text[at:], word)
		if i < 0 {
			return false
		}
		start := strings.LastIndexAny(text[:at+i], "\r\n") + 1
		at = lineEnd(text, at+i)
		if test(text[:start], text[start:at]) {
			return true
		}
	}
}

func splitLines(text string, start, end int) []line {
	lines := make([]line, 0, strings.Count(text[start:end], "\n")+1)
	for start < end {
		until := lineEnd(text, start)
		lines = append(lines, readLine(text[start:until], start))
		start = until + 1
	}
	return lines
}

const blanks = " \t"

func readLine(text string, offset int) line {
	content := strings.TrimLeft(text, blanks)
	l := line{end: offset + len(text), indent: len(text) - len(content), separator: isSeparator(text)}
	l.neutral = content == "" || content[0] == '#' || strings.HasPrefix(content, "{{")
	for strings.HasPrefix(content, "- ") {
		content = strings.TrimLeft(content[1:], blanks)
	}
	l.column = len(text) - len(content)
	l.start = offset + l.column
	l.valueStart = l.start
	key, rest, hasColon := strings.Cut(content, ":")
	key = strings.Trim(key, `"' `)
	if hasColon && (rest == "" || rest[0] == ' ' || rest[0] == '\t') && key != "" && !strings.ContainsFunc(key, isNotInKey) {
		l.key = key
		l.valueStart = l.end - len(rest)
	}
	return l
}

func isNotInKey(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_./", r)
}

func (l line) startsItem() bool { return l.column > l.indent }

// mappingAround returns the bounds of the lines of the mapping that the key on line i belongs to.
func mappingAround(lines []line, i int) (first, after int) {
	column := lines[i].column
	for first = i; first > 0 && (lines[first].column != column || !lines[first].startsItem()); first-- {
		if above := lines[first-1]; above.separator || !above.neutral && above.column < column {
			break
		}
	}
	for after = i + 1; after < len(lines); after++ {
		if below := lines[after]; below.separator || !below.neutral && below.indent < column {
			break
		}
	}
	return first, after
}

// valueEnd returns the index after the last line of the value of the key on line i.
func valueEnd(lines []line, i int) int {
	column := lines[i].column
	for i++; i < len(lines); i++ {
		if l := lines[i]; l.separator || !l.neutral && (l.indent < column || l.column <= column) {
			break
		}
	}
	return i
}
