package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var selectorChanged = &rule.Rule{
	ID:      "selector-changed",
	Summary: "A workload whose selector, which cannot be changed, differs from the previous release's",
	Breaks: "The API server refuses the update with \"field is immutable\", so `kubectl apply` and GitOps upgrades fail. " +
		"`clusterctl upgrade` deletes the workload first, and is not affected. A label added through kustomize's `commonLabels` is the usual cause.",
	Fix:         "Restore the selector and put new labels elsewhere. Or tell users to delete the workload before they upgrade.",
	Limitations: "It compares Deployments, DaemonSets, StatefulSets and ReplicaSets that keep their name and namespace, and no other immutable field.",
	Evidence:    "https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#label-selector-updates",
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: fmt.Sprintf("the selector of %s changes from %s to %s", c.Subject, c.From, c.To),
			Detail:  fmt.Sprintf(`Applying this over %s fails with "field is immutable".`, previous),
			Fix:     "restore the selector, or say in the notes that the workload must be deleted first",
		}
	}, diff.SelectorChanged),
}
