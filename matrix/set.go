package matrix

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
)

// Set is a set of versions, which may have an upper bound and holes. The zero value is empty.
type Set struct {
	// edges rise strictly. Each pair is an interval that holds its first version and not its second.
	edges []Version
}

var (
	bottom = Version{pre: lowestPre}
	top    = Version{major: math.MaxUint64}
)

// All returns the set of every version.
func All() Set { return between(bottom, top) }

// Exactly returns the set that holds v alone.
func Exactly(v Version) Set { return between(v, v.next()) }

// AtLeast returns the set of v and every version above it.
func AtLeast(v Version) Set { return between(v, top) }

func between(from, until Version) Set {
	if from.Compare(until) >= 0 {
		return Set{}
	}
	from, until = from.plain(), until.plain()
	return Set{[]Version{from, until}}
}

// IsEmpty reports whether the set holds no version.
func (s Set) IsEmpty() bool { return len(s.edges) == 0 }

// Equal reports whether both sets hold the same versions.
func (s Set) Equal(t Set) bool { return slices.Equal(s.edges, t.edges) }

// Contains reports whether v is in the set.
func (s Set) Contains(v Version) bool {
	return sort.Search(len(s.edges), func(i int) bool { return s.edges[i].Compare(v) > 0 })%2 == 1
}

// Union returns the versions that are in either set.
func (s Set) Union(t Set) Set { return combine(s, t, func(inS, inT bool) bool { return inS || inT }) }

// Intersect returns the versions that are in both sets.
func (s Set) Intersect(t Set) Set {
	return combine(s, t, func(inS, inT bool) bool { return inS && inT })
}

// Minus returns the versions that are in s and not in t.
func (s Set) Minus(t Set) Set { return combine(s, t, func(inS, inT bool) bool { return inS && !inT }) }

// Complement returns the versions that are not in s.
func (s Set) Complement() Set { return All().Minus(s) }

func combine(s, t Set, keep func(inS, inT bool) bool) Set {
	candidates := slices.Concat(s.edges, t.edges)
	slices.SortFunc(candidates, Version.Compare)
	var edges []Version
	for _, v := range candidates {
		if inside := len(edges)%2 == 1; keep(s.Contains(v), t.Contains(v)) != inside {
			edges = append(edges, v)
		}
	}
	return Set{edges}
}

// Finals returns a set with the same final releases and no pre-release in its bounds, for showing to people:
// ">=1.11.0-alpha.0" becomes ">=1.11.0".
func (s Set) Finals() Set {
	var finals Set
	for i := 0; i < len(s.edges); i += 2 {
		from := s.edges[i]
		if from != bottom {
			from = from.final()
		}
		finals = finals.Union(between(from, s.edges[i+1].final()))
	}
	// An interval or a hole with one release in it prints as that release.
	for i := 1; i < len(finals.edges); i++ {
		if next := finals.edges[i-1].next(); next.final() == finals.edges[i] && finals.edges[i-1].pre == "" {
			finals.edges[i] = next
		}
	}
	return finals
}

// String returns a short range that ParseSet reads back as the same set. The empty set is "none".
func (s Set) String() string {
	var alternatives []string
	for edges := s.edges; len(edges) > 0; {
		var holes []string
		end := 1
		for ; end+1 < len(edges) && edges[end].next() == edges[end+1]; end += 2 {
			holes = append(holes, "!="+edges[end].bare())
		}
		alternatives = append(alternatives, describeInterval(edges[0], edges[end], holes))
		edges = edges[end+1:]
	}
	if len(alternatives) == 0 {
		return "none"
	}
	return strings.Join(alternatives, " || ")
}

func describeInterval(from, until Version, holes []string) string {
	var terms []string
	startsSeries := from.patch == 0 && from.pre == lowestPre
	switch {
	case from.next() == until:
		return from.bare()
	case startsSeries && until == nextMinor(from):
		terms = []string{fmt.Sprintf("%d.%d.x", from.major, from.minor)}
	case startsSeries && from.minor == 0 && until == nextMajor(from):
		terms = []string{fmt.Sprintf("%d.x", from.major)}
	default:
		if from != bottom {
			terms = append(terms, describeBound(from, ">=", ">"))
		}
		if until != top {
			terms = append(terms, describeBound(until, "<", "<="))
		}
	}
	if terms = append(terms, holes...); len(terms) == 0 {
		return "*"
	}
	return strings.Join(terms, " ")
}

func describeBound(edge Version, at, afterPrevious string) string {
	if previous, found := edge.previous(); found {
		return afterPrevious + previous.bare()
	}
	return at + edge.bare()
}

// MarshalText writes the set as String does.
func (s Set) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the set as ParseSet does.
func (s *Set) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSet(string(text))
	return err
}
