package installing

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var targetNamespace = &rule.Rule{
	ID:          "target-namespace-missing",
	Summary:     "An install that has no namespace to go into",
	Breaks:      "Components without a Namespace need `--target-namespace`. Older clients then add a Namespace without an `apiVersion`, and fail part-way.",
	Fix:         "Give `--target-namespace`, with a client that can add the Namespace, or add the object in the overrides folder.",
	Limitations: "It skips a file that does not parse. " + onlyCheck,
	Evidence:    source + "repository/components.go",
	Check: eachTarget(func(p pass, target *capi.Target) {
		for _, f := range target.Provider.Components {
			broken := slices.ContainsFunc(f.Documents, func(d *artifact.Document) bool { return d.Fault != nil })
			empty := !slices.ContainsFunc(f.Documents, func(d *artifact.Document) bool { return !d.IsEmpty() })
			if broken || empty || len(f.Objects("Namespace")) > 0 {
				continue
			}
			finding := rule.Finding{
				At: artifact.AtPath(f.Path), Message: "the components have no Namespace, and the command names none",
				Detail: "clusterctl stops before it installs anything.", Fix: "give --target-namespace",
			}
			if p.Upgrade || p.TargetNamespace != "" {
				// In an upgrade the namespace exists, and only init was seen to fail.
				finding.Need, finding.Possible = rule.Needs(p.clusterctl, "namespace.adds-missing"), p.Upgrade
				finding.Message, finding.Detail = "cannot add the Namespace that the components lack", "clusterctl fails part-way."
				finding.Fix = "add the Namespace to the components, in the overrides folder"
			}
			p.Report(finding)
		}
	}),
}
