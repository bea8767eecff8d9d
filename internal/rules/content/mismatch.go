package content

import (
	"iter"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// mismatch is a node that does not fit its field.
type mismatch struct {
	node   *yamldoc.Node
	want   fieldtype.Shape
	path   []*yamldoc.Node // the keys that lead to it; nil stands for an item
	after  int             // the offset of the nearest key above it
	unsure bool            // a made-up line comes before it, which may move it to another field
}

// field returns the last steps of the path, for use in a message.
func (m mismatch) field(d *artifact.Document) string {
	var steps []string
	for i := len(m.path) - 1; i >= 0 && len(steps) < 3; i-- {
		items := ""
		for ; i > 0 && m.path[i] == nil; i-- {
			items += "[]"
		}
		steps = append(steps, d.Show(m.path[i])+items)
	}
	slices.Reverse(steps)
	return strings.Join(steps, ".")
}

// mismatchesWithAll returns the nodes that fit none of the types that the object may have.
func mismatchesWithAll(o *artifact.Object, types []fieldtype.Type) []mismatch {
	first := walk(o, types[0])
	for _, t := range types[1:] {
		if len(first.found) > 0 {
			other := walk(o, t)
			first.found = slices.DeleteFunc(first.found, func(m mismatch) bool { return !other.wrong[m.node] })
		}
	}
	return first.found
}

// walker follows an object and its type side by side.
type walker struct {
	document    *artifact.Document
	hasStandIns bool
	path        []*yamldoc.Node
	found       []mismatch
	// An alias brings one node to many fields. It is reported once, and a long text is read once.
	wrong  map[*yamldoc.Node]bool
	fitted map[*yamldoc.Node]fieldtype.Shape
}

func walk(o *artifact.Object, t fieldtype.Type) *walker {
	w := &walker{document: o.Document, wrong: map[*yamldoc.Node]bool{}, fitted: map[*yamldoc.Node]fieldtype.Shape{}}
	w.hasStandIns = slices.ContainsFunc(o.Document.Mapped.Spans, func(s srcmap.Span) bool { return s.Origin&srcmap.StandIn != 0 })
	w.visit(o.Node, t, o.Node.Offset, false)
	return w
}

func (w *walker) visit(n *yamldoc.Node, t fieldtype.Type, after int, unsure bool) {
	if t == nil || w.wrong[n] {
		return
	}
	switch want := t.Shape(); {
	case w.fitted[n] == want:
	case !want.Accepts(n):
		w.found = append(w.found, mismatch{n, want, slices.Clone(w.path), after, unsure})
		w.wrong[n] = true
	case len(n.Value) > 256:
		w.fitted[n] = want
	case n.Kind == yamldoc.Sequence && want == fieldtype.Array:
		w.path = append(w.path, nil)
		for _, item := range n.Items() {
			w.visit(item, t.Child(""), item.Offset, unsure)
		}
		w.path = w.path[:len(w.path)-1]
	case n.Kind == yamldoc.Mapping:
		for name, value := range effectiveEntries(w.document, n) {
			unsure = unsure || w.hasStandIns && w.followsDummyLine(name)
			w.path = append(w.path, name)
			w.visit(value, t.Child(name.Value), name.Offset, unsure)
			w.path = w.path[:len(w.path)-1]
		}
	}
}

// followsDummyLine reports whether the line above a key is a stand-in that is indented less than the key.
func (w *walker) followsDummyLine(key *yamldoc.Node) bool {
	d := w.document
	lineStart, _ := srcmap.LineAround(d.Text, key.Offset, 256)
	above, _ := srcmap.LineAround(d.Text, max(0, lineStart-1), 256)
	return slices.ContainsFunc(d.Mapped.Touching(above, lineStart), func(s srcmap.Span) bool {
		return s.Origin&srcmap.StandIn != 0 && s.Start-above < key.Offset-lineStart && d.StartsLine(s.Start)
	})
}

// effectiveEntries yields a mapping's keys and values. Of repeated keys only the last reaches the server.
func effectiveEntries(d *artifact.Document, mapping *yamldoc.Node) iter.Seq2[*yamldoc.Node, *yamldoc.Node] {
	return func(yield func(key, value *yamldoc.Node) bool) {
		var last map[string]*yamldoc.Node
		if len(d.Duplicates) > 0 {
			last = map[string]*yamldoc.Node{}
			for key := range mapping.Entries() {
				last[key.Value] = key
			}
		}
		for key, value := range mapping.Entries() {
			if (last == nil || last[key.Value] == key) && !yield(key, value) {
				return
			}
		}
	}
}
