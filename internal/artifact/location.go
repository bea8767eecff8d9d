package artifact

import (
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Location is where a finding points: a range of a file's source, or a bare path.
type Location struct {
	Path       string
	File       *File // nil for a bare path
	Document   *Document
	Start, End int
}

// AtPath points at a file or folder as a whole, or at one that is missing.
func AtPath(path string) Location { return Location{Path: path} }

// At points at a range of the source.
func (f *File) At(start, end int) Location {
	return Location{Path: f.Path, File: f, Start: start, End: end}
}

// AtText points at the source of a range of the document's text.
func (d *Document) AtText(start, end int) Location {
	at := d.fileOf(d.Mapped.SpanAt(start)).At(d.Mapped.SourceRange(start, end))
	at.Document = d
	return at
}

func (d *Document) fileOf(s srcmap.Span) *File {
	if s.File == 0 {
		return d.File
	}
	return d.Files[s.File-1]
}

// AtSpan points at the placeholder or action behind a span of the document's text.
func (d *Document) AtSpan(s srcmap.Span) Location {
	at := d.fileOf(s).At(s.SourceStart, s.SourceEnd)
	at.Document = d
	return at
}

// At points at the source of a node; for nil, at the root.
func (d *Document) At(n *yamldoc.Node) Location {
	if n == nil {
		n = d.Root
	}
	if n == nil {
		return d.AtText(0, 0)
	}
	return d.AtText(n.Offset, d.End(n))
}

// At points at the value under keys, or at the object if it has none.
func (o *Object) At(keys ...string) Location {
	if n := o.Node.Get(keys...); n != nil {
		return o.Document.At(n)
	}
	return o.Document.At(o.Node)
}

// Text returns the source at the location, cut to one short line for use in a message, without what is Hidden.
func (l Location) Text() string {
	if l.File == nil {
		return ""
	}
	_, lineEnd := srcmap.LineAround(l.File.Source, l.Start, 1024)
	return Shorten(l.Quote(l.Start, min(l.End, lineEnd+1)))
}

// Shorten cuts text to one short line for use in a message.
func Shorten(text string) string {
	const most = 80
	if _, end := srcmap.LineAround(text, 0, most); end < len(text) {
		return text[:end] + "…"
	}
	return text
}

// Origins says who wrote a scalar. An empty one may be a variable that expanded to nothing.
func (d *Document) Origins(n *yamldoc.Node) srcmap.Origin {
	start, end := n.Offset, d.End(n)
	if n.Kind == yamldoc.Scalar && start == end {
		_, end = srcmap.LineAround(d.Text, start, 256)
	}
	return d.Mapped.Origins(start, end)
}

// HasDummyValue reports whether a stand-in had a part in a scalar, in which case its value proves nothing.
func (d *Document) HasDummyValue(n *yamldoc.Node) bool {
	return n != nil && d.Origins(n)&srcmap.StandIn != 0
}

// Show returns a scalar for use in a message: its value if the author wrote it, else its source.
// This is the only safe way to quote from a document, since a supplied value may be a credential.
// Of a Secret's values it shows only the placeholders.
func (d *Document) Show(n *yamldoc.Node) string {
	switch {
	case n == nil:
		return ""
	case d.holdsSecret(n):
		return d.showSecret(n)
	case d.Origins(n)&(srcmap.Supplied|srcmap.StandIn) != 0:
		return strings.Trim(d.At(n).InSource().Text(), `"'`) // a generated file has the value itself
	}
	return Shorten(n.Value)
}

// Show returns the value under keys as Document.Show does.
func (o *Object) Show(keys ...string) string { return o.Document.Show(o.Node.Get(keys...)) }

// Variants returns the variants that hold the location. It is empty for a place that is about the release as a whole.
func (l Location) Variants() []*Variant {
	switch {
	case l.Document != nil && len(l.Document.Variants) > 0:
		return l.Document.Variants
	case l.File != nil:
		return l.File.Variants
	}
	return nil
}
