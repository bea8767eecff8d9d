package artifact

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Set is everything that one run judges, or the previous release that it is compared with.
type Set struct {
	Source   string         // the first path that was given
	Version  matrix.Version // zero if unknown
	Units    []*Unit        // those that are part of no other, in the order of the formats
	Files    []*File        // those of all units
	Skipped  []releases.Skipped
	Notices  []string         // what the formats have to say about the request
	Clients  []*matrix.Client // those that were named, and those that the units call for
	Values   subst.Lookup     // never print what it returns
	Settings []any            // see Setting
	AsGiven  bool             // as in Loader
	Install  *Install         // nil unless a command line is being checked
	CRDs     *Set             // more files to take field types from, which are not judged; may be nil

	documents []*Document
	shared    *sync.Map // see Shared
}

// Asked holds, by client, the versions that the user or the policy file asked for.
// A version that was named by itself keeps its text.
type Asked map[string][]matrix.Version

// Client returns the client of that name if it has a part in this run, else nil.
func (s *Set) Client(name string) *matrix.Client {
	for _, c := range s.Clients {
		if c.Name() == name {
			return c
		}
	}
	return nil
}

// Setting returns what the request says to one format, such as the values for a chart. Each format has types of its
// own for that, and the type picks the setting. It is the zero value if the request has none.
func Setting[T any](s *Set) T {
	for _, setting := range s.Settings {
		if found, is := setting.(T); is {
			return found
		}
	}
	var none T
	return none
}

// AllUnits yields every unit, each before its parts.
func (s *Set) AllUnits() iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) { yieldUnits(s.Units, yield) }
}

func yieldUnits(units []*Unit, yield func(*Unit) bool) bool {
	for _, u := range units {
		if !yield(u) || !yieldUnits(u.Parts, yield) {
			return false
		}
	}
	return true
}

// Models returns the models of one type, in the order of the units. A nil set has none.
func Models[T any](s *Set) []T {
	if s == nil {
		return nil
	}
	var models []T
	for u := range s.AllUnits() {
		if model, is := u.Model.(T); is {
			models = append(models, model)
		}
	}
	return models
}

// Documents yields the documents of all variants, each once, in the order of the files.
func (s *Set) Documents() iter.Seq[*Document] { return slices.Values(s.documents) }

// Objects yields the objects of all Documents.
func (s *Set) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, d := range s.documents {
			for _, o := range d.Objects {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// indexDocuments lists what Documents yields, once the variants are complete.
func (s *Set) indexDocuments() {
	s.shared = &sync.Map{}
	listed := map[*Document]bool{}
	for u := range s.AllUnits() {
		for _, v := range u.Variants {
			for _, d := range v.Documents {
				if !listed[d] && !d.Unreadable {
					listed[d] = true
					s.documents = append(s.documents, d)
				}
			}
		}
	}
	position := make(map[*File]int, len(s.Files))
	for i, f := range s.Files {
		position[f] = i
	}
	slices.SortStableFunc(s.documents, func(a, b *Document) int {
		return cmp.Or(position[a.File]-position[b.File], a.SeparatorAt.Start-b.SeparatorAt.Start)
	})
}

// MeantFor returns the server versions for which the set has anything: all, unless every unit says otherwise.
func (s *Set) MeantFor() matrix.Set {
	var versions matrix.Set
	for _, u := range s.Units {
		if u.MeantFor.IsEmpty() && slices.ContainsFunc(u.Files, (*File).IsApplied) {
			return matrix.All()
		}
		versions = versions.Union(u.MeantFor)
	}
	if versions.IsEmpty() {
		return matrix.All()
	}
	return versions
}
