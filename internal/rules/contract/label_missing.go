package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var labelMissing = &rule.Rule{
	ID:      "contract-label-missing",
	Summary: "A declared contract for which no CRD is labelled",
	Breaks: "clusterctl trusts `metadata.yaml`, and the controllers trust the labels of the CRDs. Where the two disagree, " +
		"clusterctl either refuses the provider on clusters where it would work, or installs it where Cluster API cannot find a usable version of its kinds.",
	Fix: "Declare the contract that the CRDs implement, or give them the label `cluster.x-k8s.io/CONTRACT`.",
	Limitations: "One labelled CRD is enough, since it cannot tell which kinds Cluster API refers to. " +
		"The label of an older contract that Cluster API falls back to counts too, except in the series that first leaves that contract. " +
		"Core, addon, IPAM and runtime extension providers need no label.",
	Evidence: "https://github.com/kubernetes-sigs/cluster-api-provider-openstack/commit/1cd90cdcc257",
	Check: func(p *rule.Pass) {
		for _, provider := range capi.Providers(p.Set) {
			if provider.Contract.Name != "" && provider.Label != coreLabel {
				checkLabelled(p, provider)
			}
		}
	},
}

func checkLabelled(p *rule.Pass, provider *capi.Provider) {
	crds, declared := installed(provider, "CustomResourceDefinition"), provider.Contract.Name
	isLabelled := func(contract string) bool {
		return slices.ContainsFunc(crds, func(crd *artifact.Object) bool {
			return crd.Node.Text("metadata", "labels", labelPrefix+contract) != ""
		})
	}
	if isLabelled(declared) || slices.ContainsFunc(crds, isCore) || !isReferredTo(provider, crds) {
		return
	}
	finding := rule.Finding{
		At: provider.Contract.At, Possible: true,
		Message: fmt.Sprintf("the contract is %s, but no CRD has the label %s", declared, labelPrefix+declared),
		Detail:  "clusterctl goes by the declared contract and the controllers go by the labels, so one of them is misled.",
		Fix:     "declare the contract that the CRDs implement, or label them",
	}
	if slices.ContainsFunc(acceptedContracts(p.Set.Client(capi.Clusterctl), declared), isLabelled) {
		if earlier := contractBefore(provider); earlier == "" || !isLabelled(earlier) {
			return
		}
		finding.Detail = "Cluster API falls back to the older label. But users of the series before cannot upgrade without a newer " +
			"Cluster API, although the CRDs still have their contract."
	}
	p.Report(finding)
}

// contractBefore returns the contract of the highest series below the release's own, or "".
func contractBefore(provider *capi.Provider) string {
	order := func(a, b capi.Series) int {
		return cmp.Or(cmp.Compare(a.Major, b.Major), cmp.Compare(a.Minor, b.Minor))
	}
	own, _ := provider.SeriesOf(provider.Version)
	earlier := slices.DeleteFunc(slices.Clone(provider.Series), func(s capi.Series) bool { return order(s, own) >= 0 })
	if len(earlier) == 0 {
		return ""
	}
	return slices.MaxFunc(earlier, order).Contract
}

const coreLabel = "cluster-api"

func isCore(crd *artifact.Object) bool { return crd.Node.Text("spec", "group")+"/" == labelPrefix }

// isReferredTo reports whether Cluster API looks up the version of any of a provider's kinds.
func isReferredTo(provider *capi.Provider, crds []*artifact.Object) bool {
	isExempt := func(name string) bool {
		return slices.ContainsFunc([]string{"addon", "ipam", "runtime"}, func(kind string) bool { return strings.HasPrefix(name, kind) })
	}
	if isExempt(provider.Label) || slices.ContainsFunc(provider.Components, func(f *artifact.File) bool { return isExempt(f.Stem()) }) {
		return false
	}
	return slices.ContainsFunc(crds, func(crd *artifact.Object) bool { return !isExempt(crd.Node.Text("spec", "group")) })
}

// acceptedContracts returns the contracts whose labels the controllers of a contract read: those that every
// clusterctl which was made for it installs. clusterctl may be nil.
func acceptedContracts(clusterctl *matrix.Client, contract string) []string {
	accepted := []string{contract}
	if clusterctl == nil {
		return accepted
	}
	native := clusterctl.With("native." + contract)
	for _, name := range clusterctl.Capabilities("contract.") {
		if !native.IsEmpty() && native.Minus(clusterctl.With(name)).IsEmpty() {
			accepted = append(accepted, strings.TrimPrefix(name, "contract."))
		}
	}
	return accepted
}
