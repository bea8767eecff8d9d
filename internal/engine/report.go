package engine

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/matrix"
)

// newReport fills in all but the clients and the findings. Lists are never nil, so that JSON has no null.
func (r *Run) newReport(o *outcome) *result.Report {
	report := &result.Report{
		Schema: result.Schema, Verdict: result.Compatible, Clients: []result.Client{}, NotChecked: []result.Unchecked{},
		Files:   result.Files{Checked: []string{}, Skipped: []result.Skipped{}},
		Notices: append([]string{}, r.notices...), Providers: r.inspection.Providers,
	}
	if !r.Set.Version.IsZero() {
		report.Release = r.Set.Version.Text()
	}
	if r.Previous != nil {
		r.describeStep(report)
	}
	listed := map[string]bool{} // a chart that is installed twice is read twice
	for _, f := range r.Set.Files {
		if !f.IsGenerated() && !listed[f.Path] {
			listed[f.Path] = true
			report.Files.Checked = append(report.Files.Checked, f.Path)
		}
	}
	for _, skipped := range r.Set.Skipped {
		report.Files.Skipped = append(report.Files.Skipped, result.Skipped{File: skipped.Path, Reason: skipped.Reason})
	}
	slices.SortStableFunc(report.Files.Skipped, func(a, b result.Skipped) int { return strings.Compare(a.File, b.File) })
	for _, u := range o.unchecked {
		report.NotChecked = append(report.NotChecked, result.Unchecked{File: u.Path, What: u.What, Reason: u.Why})
	}
	report.NotChecked = withholdUnchecked(r.Set, report.NotChecked)
	r.describePolicy(report)
	return report
}

// sortedClients puts servers last.
func sortedClients(set *artifact.Set) []*matrix.Client {
	return slices.SortedFunc(slices.Values(set.Clients), func(a, b *matrix.Client) int {
		switch {
		case a.IsServer() == b.IsServer():
			return strings.Compare(a.Name(), b.Name())
		case a.IsServer():
			return 1
		}
		return -1
	})
}
