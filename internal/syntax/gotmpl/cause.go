package gotmpl

import (
	"math/bits"
	"slices"
	"sort"
	"strings"
	"text/template/parse"
)

// Subset is a set of a template's renderings, by their numbers. The zero value is empty.
type Subset [(mostRenderings + 63) / 64]uint64

// With returns the set with one more rendering.
func (s Subset) With(number int) Subset {
	s[number/64] |= 1 << (number % 64)
	return s
}

// Has reports whether a rendering is in the set.
func (s Subset) Has(number int) bool { return s[number/64]>>(number%64)&1 == 1 }

// Union returns the renderings that are in either set.
func (s Subset) Union(t Subset) Subset {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

// Count returns the size of the set.
func (s Subset) Count() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// Cause says what a subset of the renderings has in common.
type Cause struct {
	Condition   string // such as ".A is true"; empty if no single branch explains the subset
	VersionMask uint64 // the versions in which the condition can hold
}

// Cause returns the narrowest arm that all of a subset take. Among equals it picks the last that starts
// before an offset in the source.
func (r *Renderings) Cause(subset Subset, near int) Cause {
	arms, found := r.causes[subset]
	if !found {
		arms = r.narrowest(subset)
		r.causes[subset] = arms
	}
	if len(arms) == 0 {
		return Cause{VersionMask: allVersions}
	}
	a := arms[max(sort.Search(len(arms), func(i int) bool { return int(arms[i].branch.Pos) > near })-1, 0)]
	return Cause{a.describe(), a.versionMask}
}

func (r *Renderings) narrowest(subset Subset) []*arm {
	var arms []*arm
	fewest := len(r.Texts) - 1
	for _, a := range r.arms {
		switch count := a.taken.Count(); {
		case count > fewest || a.taken.Union(subset) != a.taken:
		case count < fewest:
			arms, fewest = []*arm{a}, count
		default:
			arms = append(arms, a)
		}
	}
	slices.SortStableFunc(arms, func(a, b *arm) int { return int(a.branch.Pos - b.branch.Pos) })
	return arms
}

func (a *arm) describe() string {
	text := (&parse.PipeNode{Cmds: a.branch.Pipe.Cmds}).String()
	if operand := operandOf(a.branch.Pipe); operand != nil {
		text = operand.String()
	}
	const longest = 160
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if strings.Contains(text, " ") {
		text = "{{ " + text + " }}"
	}
	outcomes := map[parse.NodeType][2]string{
		parse.NodeIf: {" is true", " is false"}, parse.NodeWith: {" is set", " is empty"}, parse.NodeRange: {" has several items", " is empty"},
	}[a.branch.NodeType]
	if a.goal.want {
		return text + outcomes[0]
	}
	return text + outcomes[1]
}
