package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var variableRenamed = &rule.Rule{
	ID:      "variable-renamed",
	Summary: "A variable with a default that has taken the place of another",
	Breaks:  "Nothing fails: a value under the old name is ignored, and the default applies. A user's SSH key or feature gate is silently dropped.",
	Fix:     "Keep reading the old name, with `${NEW:=${OLD}}`, or announce the new one.",
	Limitations: "It detects a rename by the field that both names fill. If the field changes too, the old name is reported as removed. " +
		"A new name without a default is reported as newly required.",
	Evidence: "https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/v0.4.8/templates/cluster-template.yaml",
	Compares: true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: fmt.Sprintf("%s has taken the place of %s", c.Subject, c.From),
			Detail:  fmt.Sprintf("A value under the name that %s read is silently ignored, and the default applies.", previous),
			Fix:     "fall back on the old name, as in ${NEW:=${OLD}}, or announce the new one in the notes",
		}
	}, diff.VariableRenamed),
}
