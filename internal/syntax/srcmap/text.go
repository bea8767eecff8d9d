// Package srcmap ties text that was made from a source, by substitution or by rendering
// a template, back to that source. All positions are byte offsets.
package srcmap

import (
	"sort"
	"strings"
)

// Origin says who wrote a piece of text. Origins combine as bits.
type Origin uint8

// The origins.
const (
	Literal  Origin = 1 << iota // copied from the source
	Default                     // the author's fallback for a variable that is not set
	Supplied                    // a user's value, which must never be shown
	StandIn                     // made up in place of a value that is not known
)

// Span is a run of text with one origin. A Literal span is a byte-for-byte copy of its
// source range; any other stands for its source range as a whole and may be empty.
type Span struct {
	Start, End             int
	SourceStart, SourceEnd int
	Origin                 Origin
	File                   uint32 // 0 for the text's own source; else the number, from 1, of another file that the caller keeps
	Name                   string // the variable or action behind a span that is not Literal
}

// Text is a string and the spans that cover it, in order.
type Text struct {
	String string
	Spans  []Span
}

// Verbatim returns the text that is its own source.
func Verbatim(source string) Text {
	return Text{source, []Span{{End: len(source), SourceEnd: len(source), Origin: Literal}}}
}

// Source returns the source offset of the byte at offset.
func (t Text) Source(offset int) int {
	if len(t.Spans) == 0 {
		return 0
	}
	i := sort.Search(len(t.Spans), func(i int) bool { return t.Spans[i].End > offset })
	if i == len(t.Spans) {
		return t.Spans[i-1].SourceEnd
	}
	if s := t.Spans[i]; s.Origin == Literal {
		return s.SourceStart + offset - s.Start
	}
	return t.Spans[i].SourceStart
}

// SpanAt returns the span that holds the byte at offset, or else the last.
func (t Text) SpanAt(offset int) Span {
	if len(t.Spans) == 0 {
		return Span{}
	}
	i := sort.Search(len(t.Spans), func(i int) bool { return t.Spans[i].End > offset })
	return t.Spans[min(i, len(t.Spans)-1)]
}

// SourceRange returns the source range from which the text in [start, end) was made, in the file of its start.
func (t Text) SourceRange(start, end int) (sourceStart, sourceEnd int) {
	sourceStart = t.Source(start)
	i := sort.Search(len(t.Spans), func(i int) bool { return t.Spans[i].End >= end })
	if end <= start || i == len(t.Spans) {
		return sourceStart, sourceStart
	}
	s := t.Spans[i]
	if first := t.SpanAt(start); first.File != s.File {
		return sourceStart, max(sourceStart, first.SourceEnd)
	}
	if s.Origin == Literal {
		return sourceStart, max(sourceStart, s.SourceStart+end-s.Start)
	}
	return sourceStart, max(sourceStart, s.SourceEnd)
}

// Offset is the inverse of Source, for a text whose spans are in source order.
// Source that left no trace maps to the text that follows it.
func (t Text) Offset(source int) int {
	i := sort.Search(len(t.Spans), func(i int) bool { return t.Spans[i].SourceEnd > source })
	if i == len(t.Spans) {
		return len(t.String)
	}
	if s := t.Spans[i]; s.Origin == Literal && source > s.SourceStart {
		return s.Start + source - s.SourceStart
	}
	return t.Spans[i].Start
}

// Touching returns the spans that overlap [start, end), and the empty ones at its edges.
func (t Text) Touching(start, end int) []Span {
	first := sort.Search(len(t.Spans), func(i int) bool {
		s := t.Spans[i]
		return s.End > start || s.Start == start
	})
	last := sort.Search(len(t.Spans), func(i int) bool {
		s := t.Spans[i]
		return s.Start > end || s.Start == end && s.End > end
	})
	return t.Spans[first:max(first, last)]
}

// Origins returns every origin that had a part in [start, end).
func (t Text) Origins(start, end int) Origin {
	var origins Origin
	for _, s := range t.Touching(start, end) {
		origins |= s.Origin
	}
	return origins
}

// Slice returns the text in [start, end), still mapped to the same source.
func (t Text) Slice(start, end int) Text {
	return Text{t.String[start:end], appendClipped(nil, t.Touching(start, end), start, end, 0)}
}

// Rewrite returns t with the text of each span replaced by what change returns for it.
// change is not asked about Literal spans.
func (t Text) Rewrite(change func(index int, text string) string) Text {
	var b Builder
	for i, s := range t.Spans {
		text := t.String[s.Start:s.End]
		if s.Origin != Literal {
			text = change(i, text)
		}
		b.Write(text, s)
	}
	return b.Text()
}

// appendClipped cuts spans to [start, end) and moves them so that start falls on to.
func appendClipped(clipped, spans []Span, start, end, to int) []Span {
	for _, s := range spans {
		from, until := max(s.Start, start), min(s.End, end)
		if s.Origin == Literal {
			s.SourceStart, s.SourceEnd = s.SourceStart+from-s.Start, s.SourceStart+until-s.Start
		}
		s.Start, s.End = from-start+to, until-start+to
		clipped = append(clipped, s)
	}
	return clipped
}

// Builder puts a Text together from left to right. The zero value is ready.
type Builder struct {
	text  strings.Builder
	spans []Span
}

// Grow makes room for n more bytes.
func (b *Builder) Grow(n int) { b.text.Grow(n) }

// Write adds text as one span. The span's Start and End are filled in.
func (b *Builder) Write(text string, s Span) {
	s.Start, s.End = b.text.Len(), b.text.Len()+len(text)
	b.spans = append(b.spans, s)
	b.text.WriteString(text)
}

// Copy adds the part [start, end) of another text with the same source.
func (b *Builder) Copy(from Text, start, end int) {
	if start < end {
		b.spans = appendClipped(b.spans, from.Touching(start, end), start, end, b.text.Len())
		b.text.WriteString(from.String[start:end])
	}
}

// Append adds text to the last span, unless that is a copy of the source: then it gets a span of its own, which
// stands for the place where that copy ends.
func (b *Builder) Append(text string) {
	var last Span
	if len(b.spans) > 0 {
		last = b.spans[len(b.spans)-1]
	}
	if len(b.spans) == 0 || last.Origin == Literal {
		b.Write(text, Span{SourceStart: last.SourceEnd, SourceEnd: last.SourceEnd, File: last.File, Origin: Default})
		return
	}
	b.text.WriteString(text)
	b.spans[len(b.spans)-1].End = b.text.Len()
}

// Text returns what was built.
func (b *Builder) Text() Text { return Text{b.text.String(), b.spans} }
