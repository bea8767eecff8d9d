package engine

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

// joinBranches joins what one rule found in the several variants of a template with branches. What is in every
// variant stays as it is. What is in only some becomes possible, and names its condition.
func joinBranches(findings []rule.Finding) []rule.Finding {
	joined, occurrences := gather(findings, func(f rule.Finding) []*artifact.Variant {
		at := f.At
		if at.Document == nil || !at.File.HasBranches() {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(at.Document.Variants), func(v *artifact.Variant) bool { return v.Unit != at.File.Unit })
	})
	for _, same := range occurrences {
		joined = append(joined, joinBranchesAt(same)...)
	}
	return joined
}

func joinBranchesAt(occurrences []occurrence) []rule.Finding {
	var seen, proven []*artifact.Variant
	for _, o := range occurrences {
		seen = append(seen, o.variants...)
		if !o.Possible {
			proven = append(proven, o.variants...)
		}
	}
	at := occurrences[0].At
	unit := at.File.Unit
	hidden := unit.Branches.Hidden(at.Start)
	reached := occurrences[0].variants[0].AppliedTo(nil)
	var suffix string
	if !coverAll(unit, seen, hidden) {
		condition, servers := unit.Branches.Condition(seen, at.Start)
		reached = reached.Intersect(servers)
		suffix = " (when " + condition + ")"
		if condition == "" {
			suffix = " (only for some combinations of the template's conditions)"
		}
	}
	findings := ofFirstDocument(occurrences)
	for i := range findings {
		f := &findings[i]
		f.Possible = f.Possible || !coverAll(unit, proven, hidden)
		f.Message += suffix
		if f.Need != nil && f.Need.Client.IsServer() {
			f.Need = confined(f.Need, reached)
		}
	}
	return slices.DeleteFunc(findings, breaksNothing)
}

// coverAll reports whether each variant of a unit is in one of two lists.
func coverAll(unit *artifact.Unit, some, others []*artifact.Variant) bool {
	covered := make([]bool, len(unit.Variants))
	for _, v := range slices.Concat(some, others) {
		covered[v.Number] = true
	}
	return !slices.Contains(covered, false)
}
