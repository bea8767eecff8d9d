package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

// ValueReset is exported because the search for working versions must ignore it: only a value fixes it.
var ValueReset = &rule.Rule{
	ID:      "variable-resets-value",
	Summary: "An upgrade in which an unset variable's default replaces what the cluster has",
	Breaks: "clusterctl does not remember the variables of the first install. Run in another shell, the upgrade succeeds, " +
		"empties the provider's credentials and turns its feature gates back. It is an error if it empties a value in a Secret, and otherwise a warning.",
	Fix: "Set the variable as it was for the first install, in the environment or in clusterctl's config file. " +
		"To accept the default, set the variable to it; to accept an empty one, set it to nothing.",
	Limitations: "It needs the cluster, and the right to read the objects. It cannot tell a value that was set from an earlier release's default. " +
		"It misses a variable that stands for whole lines. " + onlyCheck,
	Evidence: source + "cluster/upgrader.go",
	Check: eachStep(func(p pass, _ *capi.Installed, target *capi.Target) {
		for _, f := range target.Provider.Components {
			for _, reset := range capi.Resets(p.Set, f) {
				object := reset.Object.Kind + " " + reset.Object.Show("metadata", "name")
				finding := rule.Finding{
					At: reset.At, Possible: true, Message: fmt.Sprintf("%s is not set, and its default would replace another value in %s", reset.Variable, object),
					Detail: "clusterctl expands the components anew, and does not remember the variables of the first install.",
					Fix:    "set it as it was for the first install, or to its default if you want that",
				}
				if reset.EmptiesSecret {
					finding.Possible = false
					finding.Message = fmt.Sprintf("%s is not set, so the upgrade would empty a value in %s", reset.Variable, object)
					finding.Fix = "set it as it was for the first install, or to nothing if the value should go"
				}
				p.Report(finding)
			}
		}
	}),
}
