package gate

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rules/policy"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/internal/text/redact"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// combine returns the report that sums up those of the units, and holds each.
func combine(units []gated, unchanged []string, skipped []releases.Skipped) *result.Report {
	sum := &result.Report{
		Schema: result.Schema, Verdict: result.Compatible, Clients: combineClients(units), Findings: []result.Finding{},
		Files: result.Files{Checked: []string{}, Skipped: []result.Skipped{}},
	}
	for _, one := range units {
		unit := result.Unit{Path: one.unit.Path, Kind: one.unit.About.Name, Name: one.unit.Name, Report: one.Report}
		if one.err != nil {
			unit.Error = redact.URLs(one.err.Error())
			sum.Verdict = result.Unknown
		} else {
			sum.Findings = append(sum.Findings, one.Report.Findings...)
			sum.Waived = append(sum.Waived, one.Report.Waived...)
			sum.Files.Checked = append(sum.Files.Checked, one.Report.Files.Checked...)
			sum.Files.Skipped = append(sum.Files.Skipped, one.Report.Files.Skipped...)
		}
		sum.Units = append(sum.Units, unit)
	}
	if len(units) == 1 && units[0].err == nil {
		only := units[0].Report
		sum.Release = only.Release
		sum.Previous = only.Previous
		sum.Policy = only.Policy
	}
	sum.Notices, sum.NotChecked = combineRemarks(sum.Units)
	if len(unchanged) > 0 {
		sum.Notices = append(sum.Notices, fmt.Sprintf("%s unchanged, and not gated", phrase.Count(len(unchanged), "unit")+phrase.ByNumber(len(unchanged), " is", " are")))
	}
	for _, path := range unchanged {
		sum.Files.Skipped = append(sum.Files.Skipped, result.Skipped{File: path, Reason: "unchanged"})
	}
	for _, s := range skipped {
		sum.Files.Skipped = append(sum.Files.Skipped, result.Skipped{File: s.Path, Reason: s.Reason})
	}
	dropRepeats(sum)
	if sum.Count(result.Error) > 0 {
		sum.Verdict = result.Incompatible
	}
	return sum
}

// dropRepeats lists once what several units share, such as a finding in a library chart.
func dropRepeats(sum *result.Report) {
	withoutReason := func(f result.Finding) result.Finding {
		f.Reason = "" // it names each unit's previous release
		return f
	}
	sum.Findings = distinct(sum.Findings, withoutReason)
	slices.SortStableFunc(sum.Findings, func(a, b result.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Rule, b.Rule))
	})
	sum.Waived = distinct(sum.Waived, func(w result.Waived) result.Finding { return withoutReason(w.Finding) })
	slices.Sort(sum.Files.Checked)
	sum.Files.Checked = slices.Compact(sum.Files.Checked)
	sum.Files.Skipped = slices.DeleteFunc(distinct(sum.Files.Skipped, func(s result.Skipped) string { return s.File }), func(s result.Skipped) bool {
		_, isChecked := slices.BinarySearch(sum.Files.Checked, s.File)
		return isChecked
	})
	slices.SortStableFunc(sum.Files.Skipped, func(a, b result.Skipped) int { return strings.Compare(a.File, b.File) })
}

// combineRemarks says each notice and each check that was not made once, with the units that it holds for unless that is all.
func combineRemarks(units []result.Unit) ([]string, []result.Unchecked) {
	var notices grouped[string]
	var unchecked grouped[result.Unchecked]
	for _, unit := range units {
		path := filepath.ToSlash(unit.Path)
		if unit.Report == nil {
			unchecked.add(result.Unchecked{File: unit.Path, What: "the whole unit", Reason: strings.ReplaceAll(unit.Error, "\n", "; ")}, path)
			continue
		}
		for _, notice := range unit.Report.Notices {
			notices.add(notice, path)
		}
		for _, u := range unit.Report.NotChecked {
			unchecked.add(u, path)
		}
	}
	allNotices := []string{}
	for _, notice := range notices.order {
		if paths := notices.paths[notice]; len(paths) < len(units) {
			notice += " (" + phrase.List(paths, unitsNamed) + ")"
		}
		allNotices = append(allNotices, notice)
	}
	allUnchecked := []result.Unchecked{}
	for _, u := range unchecked.order {
		if paths := unchecked.paths[u]; len(paths) < len(units) && u.File == "" {
			u.What += ", for " + phrase.List(paths, unitsNamed)
		}
		allUnchecked = append(allUnchecked, u)
	}
	return allNotices, allUnchecked
}

// unitsNamed is how many units a line of the summary names. Each unit's own report has the line too.
const unitsNamed = 3

// grouped collects the units that have each item.
type grouped[T comparable] struct {
	order []T
	paths map[T][]string
}

func (g *grouped[T]) add(item T, path string) {
	if g.paths == nil {
		g.paths = map[T][]string{}
	}
	if g.paths[item] == nil {
		g.order = append(g.order, item)
	}
	if !slices.Contains(g.paths[item], path) {
		g.paths[item] = append(g.paths[item], path)
	}
}

// combineClients returns for each client the versions that can take all units which it has a part in.
func combineClients(units []gated) []result.Client {
	if len(units) == 1 && units[0].err == nil {
		return units[0].Report.Clients
	}
	common := map[string]matrix.Set{}
	clients := map[string]*matrix.Client{}
	for _, one := range units {
		if one.err != nil {
			continue
		}
		for _, c := range one.Report.Clients {
			compatible, _ := matrix.ParseSet(c.Compatible) // the engine wrote it
			if earlier, known := common[c.Name]; known {
				compatible = compatible.Intersect(earlier)
			}
			common[c.Name] = compatible
			clients[c.Name], _ = one.policy.Matrix().Client(c.Name) // the engine had it
		}
	}
	combined := []result.Client{}
	for _, name := range slices.Sorted(maps.Keys(common)) {
		c := result.Client{Name: name, Compatible: common[name].String()}
		if i := slices.IndexFunc(clients[name].Releases(), common[name].Contains); i >= 0 {
			c.Minimum = clients[name].Releases()[i].String()
		}
		combined = append(combined, c)
	}
	return combined
}

// keepUnusedWaivers calls a waiver unused only if it is so for every unit that shares its policy file.
// isPartial says that the command has left some out.
func keepUnusedWaivers(all []gated, isPartial bool) {
	type waiver struct {
		file         string
		line, column int
	}
	sharing := map[string]int{}
	unusedIn := map[waiver]int{}
	for _, one := range all {
		sharing[one.policy.Path()]++
		if one.Report == nil {
			continue
		}
		for _, f := range one.Report.Findings {
			if policy.IsUnused(f) {
				unusedIn[waiver{f.File, f.Line, f.Column}]++
			}
		}
	}
	for _, one := range all {
		if one.Report != nil {
			one.Report.Findings = slices.DeleteFunc(one.Report.Findings, func(f result.Finding) bool {
				return policy.IsUnused(f) && (isPartial || unusedIn[waiver{f.File, f.Line, f.Column}] < sharing[f.File])
			})
		}
	}
}
