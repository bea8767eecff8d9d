package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// unitRow is a unit's line in the summary table.
type unitRow struct {
	path, kind, step, worksWith, outcome string
	severity                             result.Severity // of its worst finding, or empty
}

// unitRows puts the units that need attention first.
func unitRows(r *result.Report) []unitRow {
	rows := make([]unitRow, len(r.Units))
	for i, u := range r.Units {
		rows[i] = rowOf(u)
	}
	rank := map[result.Severity]int{result.Error: 2, result.Warning: 1}
	slices.SortStableFunc(rows, func(a, b unitRow) int { return rank[b.severity] - rank[a.severity] })
	return rows
}

func rowOf(u result.Unit) unitRow {
	row := unitRow{path: u.Path, kind: u.Kind, step: "-", worksWith: "-", outcome: "could not tell", severity: result.Error}
	r := u.Report
	if r == nil {
		return row
	}
	row.step = cmp.Or(r.Release, "-")
	if r.Previous != "" && r.Previous != r.Release {
		row.step = r.Previous + " -> " + cmp.Or(r.Release, "now")
	}
	var ranges []string
	for _, c := range r.Clients {
		ranges = append(ranges, c.Name+" "+c.Compatible)
	}
	row.worksWith = cmp.Or(strings.Join(ranges, ", "), "-")
	errors, warnings := r.Count(result.Error), r.Count(result.Warning)
	switch {
	case errors > 0 && warnings > 0:
		row.outcome = phrase.Count(errors, "error") + ", " + phrase.Count(warnings, "warning")
	case errors > 0:
		row.outcome = phrase.Count(errors, "error")
	case warnings > 0:
		row.outcome = phrase.Count(warnings, "warning")
		row.severity = result.Warning
	default:
		row.outcome = "ok"
		row.severity = ""
	}
	return row
}

func (t *terminal) units(r *result.Report) {
	rows := slices.Insert(unitRows(r), 0, unitRow{path: "UNIT", kind: "KIND", step: "RELEASE", outcome: "RESULT", worksWith: "WORKS WITH"})
	cells := func(row unitRow) []string { return []string{row.path, row.kind, row.step, row.outcome} }
	widths := make([]int, len(cells(rows[0])))
	for _, row := range rows {
		for i, cell := range cells(row) {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range cells(row) {
			fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
		}
		t.line(severityStyles[row.severity], "%s", line.String()+row.worksWith)
	}
	t.WriteByte('\n')
}

func unitTable(r *result.Report, root string) string {
	var lines []string
	for _, row := range unitRows(r) {
		outcome := row.outcome
		if row.severity == result.Error {
			outcome = "**" + outcome + "**"
		}
		lines = append(lines, fmt.Sprintf("| %s | %s | %s | %s | %s |\n",
			markdown.Cell(repositoryPath(root, row.path)), row.kind, markdown.Cell(row.step), outcome, markdown.Cell(row.worksWith)))
	}
	return "| Unit | Kind | Release | Result | Works with |\n|---|---|---|---|---|\n" + fit(lines, unitsBytes) + "\n"
}

// skippedLines returns a line for each skipped file. A repository has hundreds, so for one it is a line for each reason,
// and the reasons that may hide a manifest come first.
func skippedLines(r *result.Report) []string {
	var lines, reasons []string
	files := map[string][]string{}
	for _, s := range r.Files.Skipped {
		lines = append(lines, s.File+": "+s.Reason)
		if files[s.Reason] == nil {
			reasons = append(reasons, s.Reason)
		}
		files[s.Reason] = append(files[s.Reason], filepath.ToSlash(s.File))
	}
	if len(r.Units) == 0 && files["unchanged"] == nil {
		return lines
	}
	rank := func(reason string) int {
		return slices.IndexFunc([]string{"no Kubernetes", "hidden", "Git", "Helm", "helmignore", "YAML or JSON"}, func(words string) bool { return strings.Contains(reason, words) })
	}
	slices.SortStableFunc(reasons, func(a, b string) int { return rank(a) - rank(b) })
	lines = nil
	for _, reason := range reasons {
		lines = append(lines, phrase.List(files[reason], 2)+": "+reason)
	}
	return lines
}

// foldUnchecked makes one entry of the many checks that a repository's units leave out for the same reason.
func foldUnchecked(r *result.Report) []result.Unchecked {
	const mostApart = 3
	count := map[string]int{}
	for _, u := range r.NotChecked {
		count[u.Reason]++
	}
	var folded []result.Unchecked
	isSaid := map[string]bool{}
	for _, u := range r.NotChecked {
		switch n := count[u.Reason]; {
		case len(r.Units) < 2 || n <= mostApart:
			folded = append(folded, u)
		case !isSaid[u.Reason]:
			isSaid[u.Reason] = true
			first := strings.TrimSuffix(uncheckedLine(u), ": "+u.Reason)
			folded = append(folded, result.Unchecked{What: fmt.Sprintf("%s, and %d more like it", first, n-1), Reason: u.Reason})
		}
	}
	return folded
}
