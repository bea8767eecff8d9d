package notes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

const (
	nestedShown = 8
	filesShown  = 3
)

// causes explains why the given versions of a client reject the files.
func (w *writer) causes(client string, among matrix.Set) []string {
	return w.explain(func(f result.Finding) bool {
		return f.Certain && f.Client == client && !versions(f.Affects).Intersect(among).Finals().IsEmpty()
	})
}

// defects says what is wrong for every version of every client.
func (w *writer) defects() []string {
	return w.explain(func(f result.Finding) bool { return f.Certain && f.Client == "" })
}

// explain describes the matching findings, one item for each rule and range. A waiver lets a release
// through, but users still hit the problem, so waived findings are included.
func (w *writer) explain(matches func(result.Finding) bool) []string {
	findings := w.findings()
	groups := map[string][]result.Finding{}
	cause := func(f result.Finding) string { return f.Rule + " " + f.Affects }
	findings = slices.DeleteFunc(findings, func(f result.Finding) bool { return !matches(f) })
	for _, f := range findings {
		groups[cause(f)] = append(groups[cause(f)], f)
	}
	var items []string
	for _, key := range distinct(findings, cause) {
		items = append(items, w.describeGroup(groups[key]))
	}
	return items
}

// describeGroup describes one finding of a group in full, preferably one in the components, and counts the other messages.
func (w *writer) describeGroup(group []result.Finding) string {
	first := group[max(0, slices.IndexFunc(group, func(f result.Finding) bool { return w.files[f.File].Role == capi.Components }))]
	text := markdown.Prose(first.Message)
	if first.Client != "" {
		text = subject(first) + markdown.Prose(strings.TrimPrefix(strings.TrimPrefix(first.Message, first.Client), " "+first.Affects))
	}
	where := phrase.Series(distinct(group, func(f result.Finding) string { return cmp.Or(w.files[f.File].Name, filepath.Base(f.File)) }), filesShown, code)
	if others := len(distinct(group, func(f result.Finding) string { return f.Message })) - 1; others > 0 {
		where = fmt.Sprintf("in %s, with %d more like it", where, others)
	}
	if first.Line == 0 {
		return strings.TrimSpace(text + ". " + markdown.Prose(first.Detail))
	}
	return strings.TrimSpace(text + " (" + where + "). " + markdown.Prose(first.Detail))
}

// subject names the versions that a finding affects.
func subject(f result.Finding) string {
	name := displayName(f.Client)
	if bound, below := strings.CutPrefix(f.Affects, "<"); below && !strings.ContainsAny(bound, " =") {
		return name + " older than v" + bound
	}
	if bound, from := strings.CutPrefix(f.Affects, ">="); from && !strings.Contains(bound, " ") {
		return name + " v" + bound + " or newer"
	}
	if f.Affects == matrix.All().String() {
		return name
	}
	if rest := versions(f.Affects).Complement().Finals().String(); strings.Contains(f.Affects, "||") && !strings.Contains(rest, "||") {
		return name + " other than " + code(rest)
	}
	return name + " " + code(f.Affects)
}

// nested returns items as a list inside a list item.
func nested(items []string) string {
	var b strings.Builder
	for _, item := range items[:min(len(items), nestedShown)] {
		b.WriteString("\n  - " + item)
	}
	if len(items) > nestedShown {
		fmt.Fprintf(&b, "\n  - and %d more", len(items)-nestedShown)
	}
	return b.String()
}

// brokenParts names the optional files, such as flavors, that have a defect. The release can be installed without them.
func (w *writer) brokenParts() []string {
	isOptional := func(v *artifact.Variant) bool { return v.Use == artifact.Optional }
	inOptionalFile := func(f result.Finding) bool {
		return f.Severity == result.Error && f.Client == "" && !f.Certain && slices.ContainsFunc(w.files[f.File].Variants, isOptional)
	}
	causes := w.explain(inOptionalFile)
	if len(causes) == 0 {
		return nil
	}
	broken := slices.DeleteFunc(w.findings(), func(f result.Finding) bool { return !inOptionalFile(f) })
	names := distinct(broken, func(f result.Finding) string { return w.files[f.File].Name })
	return []string{"**" + codes(names) + " cannot be used as released.**" + nested(causes)}
}

// findings returns the report's findings, and those that were waived.
func (w *writer) findings() []result.Finding {
	findings := slices.Clone(w.report.Findings)
	for _, waived := range w.report.Waived {
		findings = append(findings, waived.Finding)
	}
	return findings
}
