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

func splitLines(text string) []line {
	var lines []line
	for at := 0; at < len(text); {
		length := strings.IndexAny(text[at:], "\r\n")
		if length < 0 {
			length = len(text) - at
		}
		lines = append(lines, readLine(text[at:at+length], at))
		at += length + 1
	}
	return lines
}

func readLine(text string, offset int) line {
	const blanks = " \t"
	content := strings.TrimLeft(text, blanks)
	l := line{end: offset + len(text), indent: len(text) - len(content), separator: strings.TrimRight(text, blanks) == "---" || strings.HasPrefix(text, "--- ")}
	l.neutral = content == "" || content[0] == '#' || strings.HasPrefix(content, "{{")
	for strings.HasPrefix(content, "- ") {
		content = strings.TrimLeft(content[1:], blanks)
	}
	l.column = len(text) - len(content)
	l.start = offset + l.column
	l.valueStart = l.start
	key, rest, hasColon := strings.Cut(content, ":")
	key = strings.Trim(key, `"' `)
	if hasColon && (rest == "" || rest[0] == ' ' || rest[0] == '\t') && key != "" && strings.Trim(key, keyCharacters) == "" {
		l.key = key
		l.valueStart = l.end - len(rest)
	}
	return l
}

const keyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"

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
