package installing

import (
	"cmp"
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var providerConflict = &rule.Rule{
	ID:          "provider-conflict",
	Summary:     "An `init` of a provider that is installed, or an upgrade of one that is not",
	Breaks:      "clusterctl refuses both. Later versions skip a provider that is installed at the same version and in the same namespace.",
	Fix:         "Use `clusterctl upgrade apply` for an installed provider, and `clusterctl init` for a new one.",
	Limitations: "It needs the cluster. Early clusterctl versions allowed several instances that watch different namespaces, and get a warning. " + onlyCheck,
	Evidence:    source + "cluster/installer.go",
	Check: eachTarget(func(p pass, target *capi.Target) {
		current := p.Current(target.Label, target.Namespace)
		finding := rule.Finding{At: artifact.AtPath(artifact.ClusterPath), Detail: "clusterctl stops before it changes a provider."}
		switch {
		case p.Upgrade && current == nil && p.CRDs != nil:
			finding.Message, finding.Fix = target.Label+" is not installed", "add it with clusterctl init"
			if elsewhere := p.Current(target.Label, ""); elsewhere != nil {
				finding.Message, finding.Fix = finding.Message+" in "+target.Namespace, "name the namespace "+elsewhere.Namespace
			}
		case p.Upgrade, current == nil:
			return
		default:
			sameNamespace := cmp.Or(p.TargetNamespace, ownNamespace(target), current.Namespace) == current.Namespace
			if sameNamespace && current.Version.Text() == target.Tag && p.has("init.skips-installed") {
				return
			}
			finding.Possible = !sameNamespace && p.has("init.several-instances")
			finding.Message = fmt.Sprintf("%s %s is installed in %s, and init would add %s", target.Label, current.Version.Text(), current.Namespace, target.Tag)
			finding.Fix = "leave the provider out, or use clusterctl upgrade apply"
		}
		p.Report(finding)
	}),
}

// ownNamespace returns the namespace that the components bring, or "" unless there is exactly one.
func ownNamespace(target *capi.Target) string {
	for _, f := range target.Provider.Components {
		if namespaces := f.Objects("Namespace"); len(namespaces) == 1 {
			return namespaces[0].Name
		}
	}
	return ""
}
