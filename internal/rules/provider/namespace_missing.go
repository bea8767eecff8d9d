package provider

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var noNamespace = &rule.Rule{
	ID:          "namespace-missing",
	Summary:     "Components without a Namespace",
	Breaks:      "Users must pass `--target-namespace`. Older clients then add a Namespace without an `apiVersion`, and fail part-way.",
	Fix:         "Add the Namespace object to the components.",
	Limitations: "It does not know whether users pass the flag, so it is a warning. `scan` does not run it.",
	Evidence:    source + "repository/components.go",
	Check: eachProvider(func(p *rule.Pass, provider *capi.Provider, clusterctl *matrix.Client) {
		for _, f := range provider.Components {
			broken := slices.ContainsFunc(f.Documents, func(d *artifact.Document) bool { return d.Fault != nil })
			if p.Whole && p.Set.Install == nil && !broken && len(f.Objects("Namespace")) == 0 && len(f.Objects("Deployment")) > 0 {
				p.Report(rule.Finding{
					At: artifact.AtPath(f.Path), Possible: true, Message: "the components have no Namespace",
					Detail: fmt.Sprintf("clusterctl init fails without --target-namespace, and clusterctl %s fails with it too.",
						clusterctl.With("namespace.adds-missing").Complement().Finals()),
					Fix: "add the Namespace object",
				})
			}
		}
	}),
}
