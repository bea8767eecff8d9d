package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/kube/immutable"
	"github.com/compatctl/compatctl/internal/rule"
)

const refusalSeverity = "It is an error, and a warning in a major step: when the major version rises, or the minor one below 1.0."

var immutableChanged = &rule.Rule{
	ID:      "immutable-field-changed",
	Summary: "An object that changes a field which the API server does not let an update change",
	Breaks: "A new install works, and every upgrade fails part-way. The usual causes are a version label in a StatefulSet's claim templates, " +
		"a Job that keeps its name, and a binding that points to another role. " + refusalSeverity,
	Fix: "Restore the field, or give the object a new name. Otherwise users must delete the object first; " +
		"`compatctl notes` tells them how.",
	Limitations: "It skips hooks and objects that are deleted and created again. It only warns of a Job that deletes itself, of a claim that grows, " +
		"and of a provider's components, which `clusterctl upgrade` deletes first. A value that is not known counts as unchanged.",
	Evidence: "https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/apps/validation/validation.go",
	Compares: true,
	Check: func(p *rule.Pass) {
		for _, c := range p.Changes.Of(diff.ImmutableChanged) {
			reportRefusal(p, c, fmt.Sprintf("%s cannot be updated: %s", c.Subject, c.To))
		}
	},
}

var selectorChanged = &rule.Rule{
	ID:      "selector-changed",
	Summary: "A workload whose selector, which cannot be changed, differs from the previous release's or the cluster's",
	Breaks: "The API server refuses the update with \"field is immutable\", so upgrades with kubectl, Helm and GitOps tools fail. " +
		"A version label, or one added through kustomize's `commonLabels`, is the usual cause. " + refusalSeverity,
	Fix: "Restore the selector and put new labels elsewhere. Or tell users to delete the workload before they upgrade.",
	Limitations: "It compares Deployments, DaemonSets, StatefulSets and ReplicaSets that keep their name and namespace. " +
		"It only warns of a provider's components, which `clusterctl upgrade` deletes first.",
	Evidence: "https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#label-selector-updates",
	Compares: true,
	Check: func(p *rule.Pass) {
		for _, c := range p.Changes.Of(diff.SelectorChanged) {
			reportRefusal(p, c, fmt.Sprintf("the selector of %s %s", c.Subject, c.To))
		}
	},
}

// The advice for each remedy: to the maintainer of a release, and to the operator of a cluster.
var remedies = map[immutable.Remedy]struct{ maintainer, operator string }{
	immutable.Recreate: {
		"restore the field or give the object a new name, or tell users to delete it before they upgrade",
		"delete the object, so that the command creates it again",
	},
	immutable.Orphan: {
		"restore the field, or tell users to run kubectl delete --cascade=orphan on the StatefulSet first, which keeps its pods and volumes",
		"run kubectl delete --cascade=orphan on the StatefulSet, which keeps its pods and volumes, so that the command creates it again",
	},
	immutable.Rename: {
		"give the object a new name whenever it changes, or tell users to delete it before they upgrade",
		"delete the object, so that the command creates it again, or give the new one another name",
	},
	immutable.Migrate: {
		"restore the field, or use a new name and tell users to move their data; deleting the old object may delete the volume",
		"keep the value that the cluster has, or move the data to an object with a new name; deleting this one may delete the volume",
	},
	immutable.Backup: {
		"restore the field, or define a new kind; deleting the CRD deletes all of its objects",
		"keep the value that the cluster has, or save the custom resources and delete the CRD, which deletes them too",
	},
}

// reportRefusal reports an update that the API server will refuse.
func reportRefusal(p *rule.Pass, c diff.Change, message string) {
	advice := remedies[c.Immutable.Remedy]
	finding := rule.Finding{Message: message, Possible: c.Doubtful || isMajor(p), Fix: advice.operator}
	finding.Detail = "The API server refuses the update, and the command fails part-way"
	if p.Previous != nil {
		finding.Detail = "The API server refuses the update, so the upgrade from " + previousName(p) + " fails"
		finding.Fix = advice.maintainer
	}
	if c.Unless != "" {
		finding.Detail += ", unless " + c.Unless
	}
	finding.Detail += "."
	if isMajor(p) {
		finding.Detail += " A major release may do that, if its notes say so."
	}
	report(p, c, finding)
}
