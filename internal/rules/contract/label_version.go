package contract

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

var labelVersion = &rule.Rule{
	ID:      "contract-label-version",
	Summary: "A contract label whose highest version the CRD does not serve",
	Breaks: "A label such as `cluster.x-k8s.io/v1beta1: v1alpha1_v1beta1` tells Cluster API in which version to read the kind, and it uses only the highest. " +
		"If the CRD lacks that one, the install succeeds and no cluster that refers to the kind is reconciled.",
	Fix: "List only versions that the CRD serves. Where kustomize gives every CRD the same label, label them one by one.",
	Limitations: "It reads only the label of the contract that `metadata.yaml` declares for the release. " +
		"It guesses from a kind's name whether Cluster API refers to it. All other kinds share one warning.",
	Evidence: labelSource,
	Check: func(p *rule.Pass) {
		for _, provider := range capi.Providers(p.Set) {
			if provider.Contract.Name != "" {
				checkLabels(p, provider)
			}
		}
	},
}

// referencedSuffixes are the conventional endings of the kinds that Cluster API objects refer to.
var referencedSuffixes = []string{"Cluster", "Machine", "MachinePool", "ControlPlane", "Config", "Template"}

func checkLabels(p *rule.Pass, provider *capi.Provider) {
	name := labelPrefix + provider.Contract.Name
	var others []rule.Finding
	var otherKinds []string
	for _, crd := range installed(provider, "CustomResourceDefinition") {
		label := crd.Node.Get("metadata", "labels", name)
		kind := crd.Show("spec", "names", "kind")
		if label.Text() == "" || crd.Document.Origins(label)&(srcmap.StandIn|srcmap.Supplied) != 0 {
			continue
		}
		highest := slices.MaxFunc(strings.Split(label.Value, "_"), version.CompareKubeAwareVersionStrings)
		if serves(crd, highest) {
			continue
		}
		finding := rule.Finding{
			At: crd.Document.At(label), Possible: true, Fix: "list only versions that the CRD serves",
			Message: fmt.Sprintf("the label %s names %s, which %s does not serve", name, highest, kind),
			Detail:  "Cluster API asks for the highest version in the label, and fails on every reference to the kind.",
		}
		if slices.ContainsFunc(referencedSuffixes, func(suffix string) bool { return strings.HasSuffix(kind, suffix) }) {
			p.Report(finding)
		} else {
			others = append(others, finding)
			otherKinds = append(otherKinds, kind)
		}
	}
	if len(others) == 0 {
		return
	}
	first := others[0]
	first.Detail = "The label is wrong. It does harm only where a Cluster API object refers to the kind."
	if len(others) > 1 {
		first.Message += " (likewise " + strings.Join(otherKinds[1:], ", ") + ")"
	}
	p.Report(first)
}

func serves(crd *artifact.Object, wanted string) bool {
	return slices.ContainsFunc(crds.Versions(crd.Node), func(v crds.Version) bool {
		return v.Served && (v.Name.Text() == wanted || crd.Document.HasDummyValue(v.Name))
	})
}
