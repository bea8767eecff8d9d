package provider

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var twoNamespaces = &rule.Rule{
	ID:          "namespace-multiple",
	Summary:     "Components with more than one Namespace",
	Breaks:      "clusterctl takes the target namespace from the one Namespace object and refuses a second. The earliest versions do not count `capi-webhook-system`.",
	Fix:         "Put all of the provider's objects in one namespace.",
	Limitations: "A file that joins several providers for kubectl is checked for each provider label on its own.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/issues/2425",
	Check: eachProvider(func(p *rule.Pass, provider *capi.Provider, clusterctl *matrix.Client) {
		for _, f := range provider.Components {
			checkNamespaces(p, f, clusterctl)
		}
	}),
}

func checkNamespaces(p *rule.Pass, f *artifact.File, clusterctl *matrix.Client) {
	namespaces := f.Objects("Namespace")
	bundle := capi.IsBundle(f)
	ignoredBy := func(o *artifact.Object) matrix.Set { return clusterctl.With("namespace.uncounted." + o.Name) }
	// The target namespace is the first one that no clusterctl version ignores.
	target := map[string]*artifact.Object{}
	group := func(o *artifact.Object) string {
		if bundle {
			return capi.LabelOf(o)
		}
		return ""
	}
	for _, o := range namespaces {
		if first := target[group(o)]; first == nil || !ignoredBy(first).IsEmpty() && ignoredBy(o).IsEmpty() {
			target[group(o)] = o
		}
	}
	for _, o := range namespaces {
		first := target[group(o)]
		if o == first {
			continue
		}
		both := fmt.Sprintf("a second Namespace, %s, beside %s", o.Show("metadata", "name"), first.Show("metadata", "name"))
		finding := rule.Finding{
			At: o.At("metadata", "name"), Message: "the components have " + both,
			Detail: `clusterctl init stops with "there should be no more than one resource with Kind Namespace".`,
			Fix:    "keep one Namespace",
		}
		if works := ignoredBy(o); !works.IsEmpty() {
			finding.Need = &rule.Need{Client: clusterctl, Works: works}
			finding.Message = "refuses " + both
		}
		p.Report(finding)
	}
}
