package artifact

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/redact"
	"github.com/compatctl/compatctl/releases"
)

// hiddenParts caches what must not be quoted from a text. Few runs quote anything, so it is found on demand.
type hiddenParts struct {
	ranges redact.Ranges
	known  bool
	// documents is how many of a file's documents the ranges cover. A format may quote before it has parsed.
	documents int
}

// hiddenLock guards every hiddenParts, so that files and documents stay plain values that can be copied.
var hiddenLock sync.Mutex

// Hidden returns the parts of the source, between two offsets, that no output may show: the values of Secrets,
// and all of a file that is Confidential.
func (l Location) Hidden(start, end int) redact.Ranges {
	f := l.File
	if f.Confidential {
		return redact.Ranges{{Start: 0, End: len(f.Source)}}
	}
	hiddenLock.Lock()
	defer hiddenLock.Unlock()
	if !f.hidden.known || f.hidden.documents != len(f.Documents) {
		ranges := []redact.Range(redact.Secrets(f.Source))
		for _, d := range f.Documents {
			ranges = append(ranges, d.secretsInSource()...)
		}
		f.hidden = hiddenParts{redact.Merge(ranges), true, len(f.Documents)}
	}
	hidden := f.hidden.ranges.Within(start, end)
	if d := l.Document; d != nil && d.File == f && len(d.secretValues()) > 0 { // a rendered document need not be among f.Documents
		hidden = redact.Merge(slices.Concat(hidden, d.secretsInSource().Within(start, end)))
	}
	return hidden
}

// Quote returns a part of the source, with a mask in place of what is Hidden.
func (l Location) Quote(start, end int) string {
	return l.Hidden(start, end).Apply(l.File.Source, start, end)
}

// secretsInSource returns the literals of the source that gave the secretValues. The caller holds hiddenLock.
func (d *Document) secretsInSource() redact.Ranges {
	if d.hiddenInSource.known {
		return d.hiddenInSource.ranges
	}
	var literals []redact.Range
	for _, r := range d.secretValues() {
		start, end := d.Mapped.SourceRange(r.Start, r.End)
		if start < end && end <= len(d.File.Source) {
			literals = append(literals, redact.Literals(d.File.Source, redact.Range{Start: start, End: end})...)
		}
	}
	d.hiddenInSource = hiddenParts{ranges: redact.Merge(literals), known: d.hidden.known}
	return d.hiddenInSource.ranges
}

// holdsSecret reports whether a scalar is one of a Secret's values, or is a manifest that has a Secret.
func (d *Document) holdsSecret(n *yamldoc.Node) bool {
	hiddenLock.Lock()
	values := d.secretValues()
	hiddenLock.Unlock()
	return len(values.Within(n.Offset, n.Offset+1)) > 0 || strings.Contains(n.Value, ":") && len(redact.Secrets(n.Value)) > 0
}

// showSecret returns the source of a value without its literals.
func (d *Document) showSecret(n *yamldoc.Node) string {
	at := d.At(n)
	source := Shorten(d.File.Source[at.Start:at.End])
	literals := redact.Merge(redact.Literals(source, redact.Range{End: len(source)}))
	return strings.Trim(literals.Apply(source, 0, len(source)), `"'`)
}

// secretValues returns where the values of the document's Secrets are written. Unlike redact.Secrets it follows
// aliases, and sees a kind that a variable or a template gives. The caller holds hiddenLock.
func (d *Document) secretValues() redact.Ranges {
	if d.hidden.known || len(d.Objects) == 0 {
		return d.hidden.ranges
	}
	var values []*yamldoc.Node
	for _, o := range d.Objects {
		if d.File.HidesValues {
			values = appendValues(values, o.Node, o)
			continue
		}
		if !o.isSecret() {
			continue
		}
		for key, field := range o.Node.Entries() {
			switch {
			case redact.IsPublicField(key.Value):
			case field.Kind != yamldoc.Mapping:
				values = append(values, field)
			default:
				for _, value := range field.Entries() {
					values = append(values, value)
				}
			}
		}
	}
	var ranges []redact.Range
	for seen := map[*yamldoc.Node]bool{}; len(values) > 0; values = values[1:] {
		n := values[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		if n.Kind == yamldoc.Scalar {
			ranges = append(ranges, redact.Range{Start: n.Offset, End: d.End(n)})
		}
		values = slices.AppendSeq(values, n.Children())
	}
	d.hidden = hiddenParts{ranges: redact.Merge(ranges), known: true}
	return d.hidden.ranges
}

// appendValues appends the scalars below a node, except for keys and for what says which object it is.
func appendValues(values []*yamldoc.Node, n *yamldoc.Node, o *Object) []*yamldoc.Node {
	if n.Kind == yamldoc.Scalar {
		return append(values, n)
	}
	for _, item := range n.Items() {
		values = appendValues(values, item, o)
	}
	for key, value := range n.Entries() {
		isType := n == o.Node && (key.Value == "apiVersion" || key.Value == "kind")
		if isName := (key.Value == "name" || key.Value == "namespace") && n == o.Node.Get("metadata"); !isType && !isName {
			values = appendValues(values, value, o)
		}
	}
	return values
}

// isSecret also counts a Secret that has run together with the next object, whose kind then wins.
func (o *Object) isSecret() bool {
	return o.Kind == "Secret" || slices.ContainsFunc(o.Document.Duplicates, func(repeat yamldoc.Duplicate) bool {
		return repeat.Mapping == o.Node && repeat.Repeat.Value == "kind" && strings.Contains(o.Document.Text, "kind: Secret")
	})
}

// IsConfidential reports whether a message about the location may not name anything that the file holds. That also
// goes for the other files of a unit with a confidential input, such as a chart's values, since they are made from it.
func (l Location) IsConfidential() bool {
	return l.File != nil && (l.File.Confidential || l.File.usesConfidential)
}

// noteOutside records the files that a source reaches through a link out of the repository.
func (l *Load) noteOutside(source *releases.Release) {
	l.outsideLock.Lock()
	defer l.outsideLock.Unlock()
	for _, path := range source.Outside {
		if l.outside == nil {
			l.outside = map[string]bool{}
		}
		l.outside[filepath.Clean(path)] = true
	}
}

// markConfidential marks the files that their sources reach through a link out of the repository.
func (l *Load) markConfidential() {
	for _, source := range l.Sources {
		l.noteOutside(source)
	}
	if len(l.outside) == 0 {
		return
	}
	for _, f := range l.Set.Files {
		// The path of a file in an archive starts with the archive's.
		for path := filepath.Clean(f.Path); !f.Confidential && path != filepath.Dir(path); path = filepath.Dir(path) {
			f.Confidential = l.outside[path]
		}
	}
	for _, u := range l.Set.Units {
		var files []*File
		for part := range (&Set{Units: []*Unit{u}}).AllUnits() {
			files = append(files, part.Files...)
		}
		uses := slices.ContainsFunc(files, func(f *File) bool { return f.Confidential && !f.IsApplied() })
		for _, f := range files {
			f.usesConfidential = uses
		}
	}
}

// HasConfidential reports whether a set, which may be nil, has a file from which nothing may be quoted.
func (s *Set) HasConfidential() bool {
	return s != nil && slices.ContainsFunc(s.Files, func(f *File) bool { return f.Confidential })
}
