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
	starts []int32
	wide   []bool // by line: it has a character of several bytes
	// The last result of offset. A later column of the same line is counted from here.
	line, column, at int
}

func newLineTable(text string) *lineTable {
	count := strings.Count(text, "\n") + 1
	t := &lineTable{text: text, starts: make([]int32, 0, count), wide: make([]bool, 0, count), line: -1}
	at := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	for line := range strings.SplitAfterSeq(text[at:], "\n") {
		wide := !isASCII(line)
		t.addLine(at, wide)
		if body := strings.TrimSuffix(line, "\r\n"); wide || strings.IndexByte(body, '\r') >= 0 {
			for i, r := range body {
				if r == '\r' || isUnicodeBreak(r) {
					t.addLine(at+i+utf8.RuneLen(r), wide)
				}
			}
		}
		at += len(line)
	}
	return t
}

func (t *lineTable) addLine(start int, wide bool) {
	t.starts = append(t.starts, int32(start)) //nolint:gosec // limits.FileBytes is far lower
	t.wide = append(t.wide, wide)
}

func isUnicodeBreak(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }

// offset takes a line and a column that count from 0.
func (t *lineTable) offset(line, column int) int {
	if line < 0 || line >= len(t.starts) {
		return len(t.text)
	}
	if !t.wide[line] {
		return min(int(t.starts[line])+column, len(t.text))
	}
	if line != t.line || column < t.column {
		t.line, t.column = line, 0
		t.at = int(t.starts[line])
	}
	for ; t.column < column && t.at < len(t.text); t.column++ {
		_, width := utf8.DecodeRuneInString(t.text[t.at:])
		t.at += width
	}
	return t.at
}
