package content

import (
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/embedded"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// part is a range of an entry's value that was supplied or made up.
type part struct {
	embedded.Range

	span srcmap.Span
}

func (e entry) parts() []part {
	var spans []srcmap.Span
	var offsets []int
	// A variable that gave nothing may stand after the last visible character.
	end := e.End(e.value)
	_, lineEnd := srcmap.LineAround(e.Text, end, 256)
	for _, s := range e.Mapped.Touching(e.value.Offset, max(end, lineEnd)) {
		if s.Origin&(srcmap.Supplied|srcmap.StandIn) != 0 && (s.Start < end || s.Start == s.End) {
			spans, offsets = append(spans, s), append(offsets, s.Start, s.End)
		}
	}
	indexes := e.IndexesIn(e.value, offsets)
	parts := make([]part, len(spans))
	for i, s := range spans {
		start := indexes[2*i]
		visible := strings.TrimRight(e.value.Value[start:indexes[2*i+1]], " \t\r\n")
		parts[i] = part{embedded.Range{Start: start, End: start + len(visible)}, s}
	}
	return parts
}

// text returns the value to check. Supplied parts for which forget returns true are treated as unknown; forget may be nil.
func (e entry) text(parts []part, forget func(part) bool) embedded.Text {
	text := embedded.Text{Value: e.value.Value}
	for _, p := range parts {
		if p.span.Origin&srcmap.StandIn != 0 || forget != nil && forget(p) {
			text.Unknown = append(text.Unknown, p.Range)
		} else {
			text.Final = append(text.Final, p.Range)
		}
	}
	return text
}

// withoutSupplied leaves what the author wrote, so that a password that starts with a brace is not taken for JSON.
func withoutSupplied(value string, parts []part) string {
	if len(parts) == 0 {
		return value
	}
	var b strings.Builder
	at := 0
	for _, p := range parts {
		b.WriteString(value[at:p.Start])
		at = p.End
	}
	return b.String() + value[at:]
}
