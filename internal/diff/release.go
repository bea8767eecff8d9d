package diff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
)

// release is one side of a comparison.
type release struct {
	*artifact.Set

	applied []*artifact.File // bundles last, so that a change is found in the provider's own file first
	bundles map[string]bool  // by path
	unread  map[string]bool  // see mayHold
}

func newRelease(set *artifact.Set) *release {
	r := &release{Set: set, bundles: map[string]bool{}}
	var bundles []*artifact.File
	for _, f := range set.Files {
		switch {
		case !f.IsApplied():
		case capi.IsBundle(f):
			r.bundles[f.Path] = true
			bundles = append(bundles, f)
		default:
			r.applied = append(r.applied, f)
		}
	}
	r.applied = append(r.applied, bundles...)
	return r
}

// isPartial reports whether one file was given, so that the absence of another means nothing.
func (r *release) isPartial() bool { return len(r.Files) == 1 && r.Files[0].Path == r.Source }

// mayHold reports whether a name occurs in text that gave no objects: a document with a fault, or a
// Go template. An object of that name may then be there, although it was not found.
func (r *release) mayHold(name string) bool {
	if r.unread == nil {
		r.unread = map[string]bool{}
		for _, f := range r.Files {
			if f.Role == artifact.Other || f.HasBranches() {
				r.noteWords(f.Source)
			}
			for _, d := range f.Documents {
				if d.Fault != nil {
					r.noteWords(d.Text)
				}
			}
		}
	}
	return r.unread[name]
}

func (r *release) noteWords(text string) {
	separates := func(c rune) bool { return c != '.' && c != '-' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		r.unread[word] = true
	}
}

// identity is what makes an object the same one to a cluster.
type identity struct{ kind, namespace, name string }

func identify(o *artifact.Object) identity {
	id := identity{kind: o.Kind, name: metadataText(o, "name")}
	if o.Kind != crdKind {
		id.namespace = metadataText(o, "namespace")
	}
	return id
}

// metadataText returns a metadata field. For a dummy value it returns the source text, since all dummy values are equal.
func metadataText(o *artifact.Object, key string) string {
	n := o.Node.Get("metadata", key)
	if o.Document.HasDummyValue(n) {
		return o.Document.Show(n)
	}
	return n.Text()
}

type placed struct {
	identity

	file *artifact.File
}

// index holds a release's objects of some kinds: of those that repeat in a file, the first.
type index struct {
	all    []*artifact.Object
	inFile map[placed]*artifact.Object
	first  map[identity]*artifact.Object
}

// index leaves out cluster templates: what they make is not upgraded with the release.
func (r *release) index(kinds ...string) index {
	x := index{inFile: map[placed]*artifact.Object{}, first: map[identity]*artifact.Object{}}
	var bundled []*artifact.Object
	for o := range r.Objects() {
		switch f := o.Document.File; {
		case !slices.Contains(kinds, o.Kind), o.Name == "", f.Role == capi.ClusterTemplate:
		case r.bundles[f.Path]:
			bundled = append(bundled, o)
		default:
			x.add(o)
		}
	}
	for _, o := range bundled {
		x.add(o)
	}
	return x
}

func (x *index) add(o *artifact.Object) {
	key := placed{identify(o), o.Document.File}
	if x.inFile[key] == nil {
		x.all = append(x.all, o)
		x.inFile[key] = o
	}
	if x.first[key.identity] == nil {
		x.first[key.identity] = o
	}
}

// predecessor returns what an object was in the previous release, or nil: the one in the same file,
// or else one that has moved. A new variant beside a file that still has the object succeeds nothing.
func (c *comparison) predecessor(o *artifact.Object, before, after index) *artifact.Object {
	id := identify(o)
	if old := before.inFile[placed{id, c.earlier[o.Document.File]}]; old != nil {
		return old
	}
	if old := before.first[id]; old != nil && after.inFile[placed{id, c.later[old.Document.File]}] == nil {
		return old
	}
	return nil
}
