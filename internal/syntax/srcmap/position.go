package srcmap

import (
	"strings"
	"unicode/utf8"
)

// Position is a place as an editor shows it: both count from 1, and columns count code points.
type Position struct{ Line, Column int }

// Cursor turns offsets into positions. Asked in rising order, it reads the source once in all.
type Cursor struct {
	source string
	offset int
	at     Position
}

// NewCursor returns a cursor at the start of source.
func NewCursor(source string) *Cursor { return &Cursor{source: source, at: Position{1, 1}} }

// Position returns the position of offset.
func (c *Cursor) Position(offset int) Position {
	offset = min(max(offset, 0), len(c.source))
	if offset < c.offset {
		c.offset, c.at = 0, Position{1, 1}
	}
	c.at = c.at.After(c.source[c.offset:offset])
	c.offset = offset
	return c.at
}

// After returns the position that follows text, when text starts at p.
func (p Position) After(text string) Position {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p = Position{p.Line + strings.Count(text, "\n"), 1}
		text = text[last+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}

// LineAround returns the bounds of the line that holds offset, without its line end.
// It looks no further than reach bytes to either side, so that one huge line costs no more than a short one.
func LineAround(text string, offset, reach int) (start, end int) {
	start, end = max(0, offset-reach), min(len(text), offset+reach)
	start += strings.LastIndexByte(text[start:offset], '\n') + 1
	if i := strings.IndexAny(text[offset:end], "\r\n"); i >= 0 {
		end = offset + i
	}
	for start < offset && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > offset && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return start, end
}
