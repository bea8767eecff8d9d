package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var transitionRefused = &rule.Rule{
	ID:      "crd-transition-refused",
	Summary: "A custom resource whose change a rule of its CRD forbids",
	Breaks:  "A CEL rule with `oldSelf`, such as `self == oldSelf`, makes a field immutable. A new install works, and every upgrade fails. " + refusalSeverity,
	Fix:     "Restore the field, or give the object a new name. Otherwise users must delete the object first.",
	Limitations: "It needs the CRD: in the release, from `--crds`, or in `check` from the cluster. It skips an object that moves to another API version, " +
		"and cannot know what an admission webhook forbids.",
	Evidence: "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/#transition-rules",
	Compares: true,
	Check: func(p *rule.Pass) {
		for _, c := range p.Changes.Of(diff.TransitionRefused) {
			reportRefusal(p, c, fmt.Sprintf("%s cannot be updated: its CRD forbids the change of %s: %s", c.Subject, c.Field, c.To))
		}
	},
}
