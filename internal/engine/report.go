package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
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
	for _, f := range r.Set.Files {
		if !f.IsGenerated() {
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
	r.describePolicy(report)
	return report
}

func (r *Run) describeStep(report *result.Report) {
	from, to := r.Previous.Version, r.Set.Version
	if !from.IsZero() {
		report.Previous = from.Text()
	}
	switch {
	case from.IsZero() || to.IsZero():
		report.Notices = append(report.Notices, "the step from the previous release counts as a patch; give --release and --previous-release if it is not")
	case from.Compare(to) > 0:
		report.Notices = append(report.Notices, fmt.Sprintf("the previous release %s is above %s; are they swapped?", from.Text(), to.Text()))
	}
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

type located struct {
	result.Finding

	at artifact.Location
}

// excerptReach is how many bytes of a long line are kept on either side of the offending text.
const excerptReach = 120

// position sorts findings, drops exact repeats, and gives each its line, column and excerpt.
func position(findings []located) []result.Finding {
	order := func(a, b located) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.at.Start-b.at.Start, strings.Compare(a.Rule, b.Rule),
			strings.Compare(a.Message, b.Message), strings.Compare(string(a.Severity), string(b.Severity)))
	}
	slices.SortStableFunc(findings, order)
	findings = slices.CompactFunc(findings, func(a, b located) bool { return order(a, b) == 0 })
	positioned := make([]result.Finding, 0, len(findings))
	cursors := map[*artifact.File]*srcmap.Cursor{}
	for _, f := range findings {
		if file := f.at.File; file != nil {
			if cursors[file] == nil {
				cursors[file] = srcmap.NewCursor(file.Source)
			}
			start := cursors[file].Position(f.at.Start)
			end := start.After(file.Source[f.at.Start:f.at.End])
			f.Line, f.Column, f.EndLine, f.EndColumn = start.Line, start.Column, end.Line, end.Column
			f.Excerpt = excerpt(file.Source, f.at.Start, f.at.End)
			if file.Sensitive {
				f.Excerpt = markedAlone(f.Excerpt)
			}
		}
		positioned = append(positioned, f.Finding)
	}
	return positioned
}

func excerpt(source string, start, end int) result.Excerpt {
	from, until := srcmap.LineAround(source, start, excerptReach)
	end = min(end, until)
	e := result.Excerpt{Before: source[from:start], Marked: source[start:end], After: source[end:until]}
	if from > 0 && source[from-1] != '\n' {
		e.Before = "…" + e.Before
	}
	if until < len(source) && source[until] != '\n' && source[until] != '\r' {
		e.After += "…"
	}
	return e
}

// markedAlone keeps only the offending text of a line. That is never a secret, and its neighbours may be.
func markedAlone(e result.Excerpt) result.Excerpt {
	if strings.TrimSpace(e.Before) != "" {
		e.Before = "…"
	}
	if strings.Trim(e.After, ", \t") != "" {
		e.After = "…"
	}
	return e
}
