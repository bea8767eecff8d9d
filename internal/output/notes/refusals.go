package notes

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/kube/immutable"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// instructions holds, by remedy, what to do about some objects, and a sentence to go after the cause.
var instructions = map[immutable.Remedy]struct{ action, after string }{
	immutable.Recreate: {action: "Delete %s before you apply this release over an earlier one."},
	immutable.Rename:   {action: "Delete %s before you apply this release over an earlier one."},
	immutable.Orphan:   {"Delete %s with `--cascade=orphan` before you upgrade.", " The pods and their volumes stay, and keep their old settings."},
	immutable.Migrate:  {"Keep your settings for %s, or move the data to a new volume.", " Deleting the object may delete the data."},
	immutable.Backup:   {"Save the objects of %s, delete it, and restore them after the upgrade.", " Deleting a CRD deletes its objects."},
}

// refusalActions says how to get past the updates that the API server refuses.
func (w *writer) refusalActions() []string {
	refusals := w.changes.Of(diff.SelectorChanged, diff.ImmutableChanged, diff.TransitionRefused)
	refusals = slices.DeleteFunc(refusals, func(c diff.Change) bool { return c.Immutable.OnlyIfAsked })
	var actions []string
	for _, group := range refusals.GroupBy(func(c diff.Change) string { return instructionFor(c) + circumstances(c) }) {
		objects := distinct(group, bySubject)
		cause := codes(distinct(group, func(c diff.Change) string { return c.Field })) + " changed"
		if len(group.Of(diff.SelectorChanged)) == len(group) {
			cause = phrase.ByNumber(len(objects), "Its selector has", "Their selectors have") + " changed"
		}
		instruction := instructions[group[0].Immutable.Remedy]
		actions = append(actions, fmt.Sprintf("**"+instruction.action+"** %s, which the API server refuses in an update%s.%s",
			codes(objects), cause, circumstances(group[0]), instruction.after))
	}
	return actions
}

func instructionFor(c diff.Change) string { return instructions[c.Immutable.Remedy].action }

// circumstances returns the end of a sentence that says when a refusal happens, or "" if it always does.
func circumstances(c diff.Change) string {
	text := ""
	if c.Kind != diff.TransitionRefused && !c.Immutable.Versions.IsEmpty() {
		text = " on Kubernetes " + code(c.Immutable.Versions.Finals().String())
	}
	if !slices.ContainsFunc(c.Scope.Variants, func(v *artifact.Variant) bool { return v.Use == artifact.Required }) {
		text += " with settings like " + code(c.Scope.Variants[0].Label)
	}
	if c.Unless != "" {
		text += ", unless " + markdown.Text(c.Unless)
	}
	return text
}
