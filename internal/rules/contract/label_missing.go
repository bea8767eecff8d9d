package contract

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var labelMissing = &rule.Rule{
	ID:      "contract-label-missing",
	Summary: "A declared contract for which no CRD is labelled",
	Breaks: "clusterctl trusts `metadata.yaml`, and the controllers trust the labels of the CRDs. Where the two disagree, " +
		"clusterctl either refuses the provider on clusters where it would work, or installs it where Cluster API cannot find a usable version of its kinds.",
	Fix:         "Declare the contract that the CRDs implement, or give them the label `cluster.x-k8s.io/CONTRACT`.",
	Limitations: "One labelled CRD is enough, since it cannot tell which kinds Cluster API refers to. The core provider, and a provider without CRDs, need no label.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api-provider-openstack/commit/1cd90cdcc257",
	Check: func(p *rule.Pass) {
		for _, provider := range capi.Providers(p.Set) {
			crds := installed(provider, "CustomResourceDefinition")
			label := labelPrefix + provider.Contract.Name
			satisfies := func(crd *artifact.Object) bool {
				return crd.Node.Text("metadata", "labels", label) != "" || isCore(crd)
			}
			if provider.Contract.Name == "" || provider.Label == coreLabel || len(crds) == 0 || slices.ContainsFunc(crds, satisfies) {
				continue
			}
			p.Report(rule.Finding{
				At: provider.Contract.At, Possible: true,
				Message: fmt.Sprintf("the contract is %s, but no CRD has the label %s", provider.Contract.Name, label),
				Detail:  "clusterctl goes by the declared contract and the controllers go by the labels, so one of them is misled.",
				Fix:     "declare the contract that the CRDs implement, or label them",
			})
		}
	},
}

const coreLabel = "cluster-api"

func isCore(crd *artifact.Object) bool { return crd.Node.Text("spec", "group")+"/" == labelPrefix }
