package diff

import (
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
	unread  map[string]bool  // see mayDefine

	all         []member
	byIdentity  map[identity][]member
	installable int // the number of units that have variants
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
	r.all = r.members()
	r.byIdentity = byIdentity(r.all)
	for u := range set.AllUnits() {
		if len(u.Variants) > 0 {
			r.installable++
		}
	}
	return r
}

// isPartial reports whether one file was given, so that the absence of another means nothing.
func (r *release) isPartial() bool { return len(r.Files) == 1 && r.Files[0].Path == r.Source }

// isIncomplete reports whether the release may give more objects than were found.
func (r *release) isIncomplete() bool {
	for u := range r.AllUnits() {
		if u.IsIncomplete() {
			return true
		}
	}
	return false
}

func (r *release) hasFaults() bool {
	for d := range r.Documents() {
		if d.Fault != nil {
			return true
		}
	}
	return false
}

// mayDefine reports whether a CRD's name occurs in a definition that gave no object: a document with a fault,
// or a template. The CRD may then be there, although it was not found.
func (r *release) mayDefine(name string) bool {
	if r.unread == nil {
		r.unread = map[string]bool{}
		for _, f := range r.Files {
			if f.Role == artifact.Other || f.HasBranches() {
				r.noteNames(f.Source)
			}
			for _, d := range f.Documents {
				if d.Fault != nil {
					r.noteNames(d.Text)
				}
			}
		}
	}
	return r.unread[name]
}

// noteNames notes the words of a text that defines CRDs, but for its comments.
func (r *release) noteNames(text string) {
	if !strings.Contains(text, crdKind) {
		return
	}
	separates := func(c rune) bool { return c != '.' && c != '-' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsFuncSeq(line, separates) {
			r.unread[word] = true
		}
	}
}
