package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var variableRemoved = &rule.Rule{
	ID:          "variable-removed",
	Summary:     "A variable that a file no longer reads",
	Breaks:      "Nothing fails: users who set the variable no longer get what it did for them.",
	Fix:         "Keep the variable, or say in the notes what replaces it.",
	Limitations: "It cannot tell whether the setting still mattered. It skips names that appeared only in comments, or belonged to a script.",
	Evidence:    providerContract,
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: c.Subject + " is no longer read",
			Detail:  fmt.Sprintf("A value that had an effect in %s is now silently ignored.", previous),
			Fix:     "keep the variable, or announce its removal in the notes",
		}
	}, diff.VariableRemoved),
}
