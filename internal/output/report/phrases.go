package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

var severities = []result.Severity{result.Error, result.Warning, result.Note}

// fold groups the findings that have one cause, errors first and otherwise in the order of the report.
func fold(findings []result.Finding) [][]result.Finding {
	type cause struct {
		rule, client, affects, detail, fix string
		severity                           result.Severity
	}
	var groups [][]result.Finding
	index := map[cause]int{}
	for _, f := range findings {
		if f.Inherited {
			continue // inheritedLine sums them up
		}
		key := cause{f.Rule, f.Client, f.Affects, f.Detail, f.Fix, f.Severity}
		if f.Severity == result.Note {
			// A gate gives one warning for a cause that drops versions, and notes for its other places.
			key.severity = result.Warning
			if _, repeats := index[key]; !repeats {
				key.severity, key.detail = result.Note, "" // a note shows no detail
			}
		}
		i, seen := index[key]
		if !seen {
			i = len(groups)
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	slices.SortStableFunc(groups, func(a, b []result.Finding) int {
		return slices.Index(severities, a[0].Severity) - slices.Index(severities, b[0].Severity)
	})
	return groups
}

// inheritedLine sums up the warnings that the previous release had too. It is empty if there are none.
func inheritedLine(r *result.Report) string {
	total, byRule := 0, map[string]int{}
	for _, f := range r.Findings {
		if f.Inherited {
			total++
			byRule[f.Rule]++
		}
	}
	if total == 0 {
		return ""
	}
	var counts []string
	for _, id := range slices.Sorted(maps.Keys(byRule)) {
		counts = append(counts, fmt.Sprintf("%d %s", byRule[id], id))
	}
	return fmt.Sprintf("%s that %s had too (%s); -o json lists them",
		phrase.Count(total, "warning"), cmp.Or(r.Previous, "the previous release"), strings.Join(counts, ", "))
}

// waivedLines returns one line for each waiver that was used.
func waivedLines(waived []result.Waived) []string {
	type waiver struct{ rule, reason, until string }
	var order []waiver
	covered := map[waiver][]result.Finding{}
	for _, w := range waived {
		key := waiver{w.Finding.Rule, w.Reason, w.Until}
		if covered[key] == nil {
			order = append(order, key)
		}
		covered[key] = append(covered[key], w.Finding)
	}
	lines := make([]string, len(order))
	for i, w := range order {
		lines[i] = w.rule + " at " + place(covered[w][0])
		if more := len(covered[w]) - 1; more > 0 {
			lines[i] += fmt.Sprintf(" and %d more", more)
		}
		if w.until != "" {
			lines[i] += ", until " + w.until
		}
		lines[i] += ": " + w.reason
	}
	return lines
}

// place returns FILE:LINE:COLUMN, or the file alone.
func place(f result.Finding) string {
	if f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
}

// repositoryPath returns a path as GitHub wants it: from the top of the repository, with forward slashes.
func repositoryPath(root, path string) string {
	if absolute, err := filepath.Abs(path); err == nil && root != "" {
		if relative, err := filepath.Rel(root, absolute); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(path), "./")
}

// advice returns what a finding says beyond its message, a paragraph a line.
func advice(f result.Finding) []string {
	return slices.DeleteFunc([]string{f.Detail, f.Reason, "Fix: " + f.Fix + "."}, func(line string) bool { return line == "" })
}

func providerLine(p result.Provider) string {
	return fmt.Sprintf("%s %s (%s)", p.Label, p.Version, strings.Trim(p.Contract+"; "+p.Chosen, "; "))
}

func uncheckedLine(u result.Unchecked) string {
	if u.File == "" {
		return u.What + ": " + u.Reason
	}
	return u.What + ", for " + u.File + ": " + u.Reason
}

func tally(r *result.Report) string {
	return fmt.Sprintf("%s, %s; %s checked, %d skipped", phrase.Count(r.Count(result.Error), "error"), phrase.Count(r.Count(result.Warning), "warning"),
		phrase.Count(len(r.Files.Checked), "file"), len(r.Files.Skipped))
}

// Lines is Printable for a text of several lines, each of which gets a line end.
func Lines(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(Printable(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return b.String()
}

// Printable makes text from a file, or from a file's name, safe for a terminal and for a CI log. It replaces what
// could move the cursor or reorder the text, and what the log's reader would take for a command: "::" at the start
// of a line on GitHub, and "##[" or "##vso[" anywhere.
func Printable(text string) string {
	text = withoutControls(text)
	if rest, isCommand := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "::"); isCommand {
		text = text[:len(text)-len(rest)-2] + "\ufffd:" + rest
	}
	if strings.Contains(text, "##") {
		text = strings.NewReplacer("##[", "#\ufffd[", "##vso[", "#\ufffdvso[").Replace(text)
	}
	return text
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r), unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
