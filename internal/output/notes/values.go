package notes

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// valueActions says what the users of a chart must change in their values, or in how they upgrade.
func (w *writer) valueActions() []string {
	var actions []string
	required := w.changes.Of(diff.ValueRequired)
	if names := distinct(required, bySubject); len(names) > 0 {
		actions = append(actions, fmt.Sprintf("**Set %s.** %s newly required.", codes(names), phrase.ByNumber(len(names), "That value is", "Those values are")))
	} else if len(required) > 0 {
		actions = append(actions, fmt.Sprintf("**Check your values.** The defaults are no longer enough for %s.", codes(w.filesOf(required))))
	}
	if names := distinct(w.changes.Of(diff.ValueRemoved), bySubject); len(names) > 0 {
		actions = append(actions, fmt.Sprintf("**If you set %s, update your values.** %s no longer read; see Values.", codes(names), phrase.ByNumber(len(names), "It is", "They are")))
	}
	if len(w.changes.Of(diff.ValueBreaksReuse)) > 0 {
		actions = append(actions, "**Do not upgrade with `--reuse-values`.** The chart needs its new defaults; use `--reset-then-reuse-values`, or pass your values again.")
	}
	return actions
}

func (w *writer) valueTable() string {
	var rows [][]string
	for _, kind := range []diff.Kind{diff.ValueRequired, diff.ValueRemoved, diff.ValueBreaksReuse} {
		for _, c := range w.changes.Of(kind) {
			change := "no longer read"
			switch {
			case c.Subject == "":
				continue
			case kind == diff.ValueRequired:
				change = "now required"
			case kind == diff.ValueBreaksReuse:
				change = "new; `--reuse-values` fails without it"
			case c.To != "":
				change += "; probably replaced by " + cell(c.To)
			}
			rows = append(rows, []string{cell(c.Subject), change})
		}
	}
	return table([]string{"Value", "Change"}, rows)
}
