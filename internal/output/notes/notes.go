// Package notes writes the Compatibility section of a release's notes. The text depends only on the
// files and the policy: it holds no path of the machine, line number or date, so that it can be checked in.
package notes

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/output/markdown"
)

// Marker is the name of the markers that the section is kept between.
const Marker = "notes"

// writer builds the section.
type writer struct {
	strings.Builder

	set      *artifact.Set
	report   *result.Report
	clients  []result.Client
	changes  diff.List
	promises promises
	compared bool                     // there is a previous release
	previous string                   // its name, for the middle of a sentence
	files    map[string]artifact.File // by path
}

// Markdown returns the section for a run and the report that its Judge gave, whatever the verdict.
func Markdown(run *engine.Run, report *result.Report) string {
	w := &writer{
		set: run.Set, report: report, clients: clientsOf(run, report), changes: run.Changes, promises: promisesOf(run),
		compared: run.Previous != nil, previous: "the previous release", files: map[string]artifact.File{},
	}
	if !w.compared {
		w.changes = diff.Between(nil, run.Set)
	}
	if report.Previous != "" {
		w.previous = markdown.Text(report.Previous)
	}
	for _, f := range run.Set.Files {
		if !f.IsGenerated() {
			w.files[f.Path] = *f
		}
	}
	w.WriteString("## Compatibility\n")
	if run.Set.HasConfidential() || run.Previous.HasConfidential() {
		w.WriteString("\nThe changes are not listed, since a symbolic link leads to a file outside the repository.\n")
		w.section("Versions", w.clientTable())
		return w.String()
	}
	actions := w.actions()
	w.section("Action required", bullets(actions))
	if len(actions) == 0 && w.fullyCompared() {
		w.WriteString("\nNo action is required to upgrade from " + w.previous + ", as far as the release files show.\n")
	}
	w.section("Versions", w.clientTable(), w.caption(), bullets(w.limits()), w.componentTable(), w.upgradeLimit())
	w.section("Variables", w.variableTable())
	w.section("Values", w.valueTable())
	w.section("Feature gates", bullets(w.gateDefaults()))
	w.section("Templates", bullets(w.newTemplates()))
	w.section("Addons", w.addonTable())
	w.section("API versions", bullets(w.apiVersions()), w.fields())
	w.section("Applying with kubectl", bullets(w.plainApply()))
	return w.String()
}

// fullyCompared is false if the previous release was so broken that a change could go unseen.
func (w *writer) fullyCompared() bool {
	return w.compared && !w.promises.unknown && len(w.changes.Of(diff.NotCompared)) == 0 &&
		!slices.ContainsFunc(w.clients, func(c result.Client) bool { return c.Previous != "" && versions(c.Previous).IsEmpty() })
}

// section writes the blocks that are not empty, under a heading if there are any.
func (w *writer) section(title string, blocks ...string) {
	heading := "\n### " + title + "\n"
	for _, block := range blocks {
		if block != "" {
			w.WriteString(heading + "\n" + block)
			heading = ""
		}
	}
}

// filesOf returns the names of the files that hold the changes.
func (w *writer) filesOf(list diff.List) []string {
	return distinct(list, func(c diff.Change) string { return w.files[c.At.Path].Name })
}
