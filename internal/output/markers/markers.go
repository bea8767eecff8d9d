// Package markers keeps a generated block up to date inside Markdown that people write.
package markers

import (
	"errors"
	"fmt"
	"strings"
)

// beginMarker returns the comment that opens the block with this name.
func beginMarker(name string) string { return "<!-- compatctl:" + name + " begin -->" }

// endMarker returns the comment that closes the block with this name.
func endMarker(name string) string { return "<!-- compatctl:" + name + " end -->" }

// Replace returns text with block between the markers of this name, which it appends if text has neither.
// Every byte outside them is kept, and the block gets the text's line ends. Text that is up to date comes
// back as it is. A marker inside a code span or block is ignored.
func Replace(text, name, block string) (string, error) {
	inner := "\n\n" + strings.Trim(withLF(block), "\n") + "\n\n"
	old, found, err := locate(text, name)
	if err != nil {
		return "", err
	}
	if found && withLF(text[old.start:old.end]) == inner {
		return text, nil
	}
	eol := lineEnd(text)
	inner = strings.ReplaceAll(inner, "\n", eol)
	before, after := text[:old.start], text[old.end:]
	if !found {
		before, after = text+gapAfter(text, eol)+beginMarker(name), endMarker(name)+eol
	}
	updated := before + inner + after
	if now, _, err := locate(updated, name); err != nil || now != (span{len(before), len(before) + len(inner)}) {
		return "", errors.New("the markers could not be found again: the new text holds one, or a code fence is left open")
	}
	return updated, nil
}

type span struct{ start, end int }

// locate returns what lies between the markers.
func locate(text, name string) (between span, found bool, err error) {
	begins, ends := find(text, beginMarker(name)), find(text, endMarker(name))
	switch {
	case len(begins) == 0 && len(ends) == 0:
		return span{}, false, nil
	case len(begins) > 1:
		err = fmt.Errorf("line %d: a second %s; keep one pair of markers", begins[1].line, beginMarker(name))
	case len(ends) > 1:
		err = fmt.Errorf("line %d: a second %s; keep one pair of markers", ends[1].line, endMarker(name))
	case len(ends) == 0:
		err = fmt.Errorf("line %d: %s has no %s after it", begins[0].line, beginMarker(name), endMarker(name))
	case len(begins) == 0 || ends[0].offset < begins[0].offset:
		err = fmt.Errorf("line %d: %s has no %s before it", ends[0].line, endMarker(name), beginMarker(name))
	default:
		return span{begins[0].offset + len(beginMarker(name)), ends[0].offset}, true, nil
	}
	return span{}, false, err
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// lineEnd returns the line end that most of the text has.
func lineEnd(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

// gapAfter returns what it takes to leave one empty line after text.
func gapAfter(text, eol string) string {
	switch tail := withLF(strings.TrimPrefix(text, byteOrderMark)); {
	case tail == "", strings.HasSuffix(tail, "\n\n"):
		return ""
	case strings.HasSuffix(tail, "\n"):
		return eol
	}
	return eol + eol
}
