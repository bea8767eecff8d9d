package notes

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// apiOf splits a CRD's name, and returns the apiVersion that users write and the resource.
func apiOf(c diff.Change) (apiVersion, resource string) {
	resource, group, _ := strings.Cut(c.Subject, ".")
	return group + "/" + c.Version, resource
}

// apis returns the end of a list item: each API version, with the resources that the changes concern.
func apis(list diff.List) string {
	var parts []string
	for _, group := range list.GroupBy(func(c diff.Change) string { name, _ := apiOf(c); return name }) {
		name, _ := apiOf(group[0])
		resources := distinct(group, func(c diff.Change) string { _, resource := apiOf(c); return resource })
		parts = append(parts, code(name)+" ("+phrase.Series(resources, namesShown, func(text string) string { return markdown.Text(phrase.Shorten(text, codeRunes)) })+")")
	}
	if len(parts) == 1 {
		return " " + parts[0] + "."
	}
	return nested(parts)
}

func (w *writer) apiVersions() []string {
	newCRDs := "New CRDs"
	if !w.compared {
		newCRDs = "Served"
	}
	var items []string
	for _, topic := range []struct {
		title string
		kinds []diff.Kind
	}{
		{newCRDs, []diff.Kind{diff.CRDAdded}},
		{"Newly served", []diff.Kind{diff.VersionAdded}},
		{"New storage version", []diff.Kind{diff.StorageMoved}},
		{"Deprecated", []diff.Kind{diff.VersionDeprecated}},
		{"No longer served", []diff.Kind{diff.VersionUnserved}},
		{"Removed", []diff.Kind{diff.StorageDropped, diff.VersionRemoved, diff.VersionRetired}},
	} {
		if list := w.changes.Of(topic.kinds...); len(list) > 0 {
			items = append(items, topic.title+":"+apis(list))
		}
	}
	for _, c := range w.changes.Of(diff.SeriesContractChanged) {
		items = append(items, fmt.Sprintf("The series %s now states the contract %s, in place of %s.", c.Subject, code(c.To), code(c.From)))
	}
	return items
}

func (w *writer) schemaChanges() diff.List {
	return append(w.changes.Fields(), w.changes.Of(diff.BehaviourChanged, diff.NotUnderstood)...)
}

// fields returns the changes within served versions, folded away: a release that adds validation has hundreds.
func (w *writer) fields() string {
	all := w.schemaChanges()
	if len(all) == 0 {
		return ""
	}
	var items []string
	for _, group := range all.GroupBy(func(c diff.Change) string { return c.Subject + " " + c.Version }) {
		var fields []string
		for _, c := range group {
			fields = append(fields, code(c.Field)+" "+markdown.Text(c.FieldPredicate()))
		}
		items = append(items, strings.TrimSpace(code(group[0].Subject)+" "+code(group[0].Version))+nested(fields))
	}
	summary := fmt.Sprintf("%d %s what a served version accepts", len(all), phrase.ByNumber(len(all), "change narrows", "changes narrow"))
	if len(all) > len(w.changes.Fields()) {
		summary = phrase.Count(len(all), "change") + " to what the CRDs accept and do"
	}
	return "<details>\n<summary>" + summary + "</summary>\n\n" + bullets(items) + "\n</details>\n"
}
