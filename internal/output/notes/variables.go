package notes

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// sameVariableChange is the key of changes that differ only in their file.
func sameVariableChange(c diff.Change) string {
	return fmt.Sprintf("%d %q %q %q", c.Kind, c.Subject, c.From, c.To)
}

// variableTable lists what changed; without a previous release, every variable of the components.
func (w *writer) variableTable() string {
	header := []string{"Variable", "Change", "Default", "In"}
	if !w.compared {
		header[1] = "Use"
	}
	var rows [][]string
	for _, kind := range []diff.Kind{
		diff.VariableRequired, diff.VariableOfNewFile, diff.VariableRenamed, diff.VariableNewDefault,
		diff.VariableAdded, diff.VariableOptional, diff.VariableRemoved,
	} {
		for _, group := range w.changes.Of(kind).GroupBy(sameVariableChange) {
			c := group[0]
			rows = append(rows, []string{cell(c.Subject), w.describeVariable(c), cell(c.To), phrase.Series(w.filesOf(group), filesShown, cell)})
		}
	}
	return table(header, rows)
}

// gateDefaults lists the feature gates that a plain install now turns on or off.
func (w *writer) gateDefaults() []string {
	var items []string
	for _, c := range w.changes.Of(diff.GateNewDefault) {
		state := "off"
		if c.To == "true" {
			state = "on"
		}
		items = append(items, code(c.Subject)+" is now "+state+" by default.")
	}
	return items
}

func (w *writer) describeVariable(c diff.Change) string {
	switch {
	case c.Kind == diff.VariableRequired && c.From != "" && c.From != c.Subject:
		return "required; replaces " + cell(c.From)
	case c.Kind == diff.VariableRequired:
		return "now required"
	case c.Kind == diff.VariableRenamed:
		return "replaces " + cell(c.From)
	case c.Kind == diff.VariableNewDefault:
		return "the default was " + cell(c.From)
	case c.Kind == diff.VariableOptional:
		return "now optional"
	case c.Kind == diff.VariableRemoved:
		return "no longer read"
	}
	use := "optional"
	if c.Kind == diff.VariableOfNewFile {
		use = "required"
	}
	if w.compared {
		return "new, " + use
	}
	return use
}
