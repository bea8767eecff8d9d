package installing

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var kindNotServed = &rule.Rule{
	ID:      "kind-not-in-cluster",
	Summary: "An object of a kind that the cluster does not serve",
	Breaks: "The command fails with \"no matches for kind\". kubectl applies the other objects first, and Helm none. " +
		"Usually a CRD is missing, or an API is switched off.",
	Fix: "Install the CRD first, or leave the object out.",
	Limitations: "It needs the cluster. It only warns of a hook, whose kind an earlier step may add, and of a `kubectl apply` that brings " +
		"the CRD itself, which works when it is run again. " + onlyCheck,
	Evidence: "https://kubernetes.io/docs/concepts/overview/kubernetes-api/#discovery-api",
	Check:    checkKindsServed,
}

func checkKindsServed(p *rule.Pass) {
	if p.Set.Install == nil {
		return
	}
	for _, unserved := range p.Set.Install.Unserved {
		o := unserved.Object
		if isBeyondVersion(p, o) {
			continue
		}
		finding := rule.Finding{
			At: o.At("kind"), Message: fmt.Sprintf("the cluster does not serve %s %s", o.Show("apiVersion"), o.Show("kind")),
			Detail: `The command fails with "no matches for kind".`, Fix: "install its CRD first, or leave the object out",
			Variants: []*artifact.Variant{{Unit: o.Document.Variants[0].Unit}}, // the cluster is the reason, and no client's version
		}
		switch {
		case !unserved.Pending && o.Document.Variants[0].Unit.IsIncomplete():
			finding.Possible = true
			finding.Detail = `The command fails with "no matches for kind", unless a part that was not read brings the CRD.`
		case unserved.Late:
			finding.Possible = true
			finding.Detail = `The command fails with "no matches for kind", unless one of its earlier steps adds the kind.`
		case unserved.Pending && p.Set.Client(manifest.Kubectl) != nil:
			finding.Possible = true
			finding.Detail = `kubectl looks up all kinds before it applies the CRD, so it fails with "no matches for kind". A second run works.`
			finding.Fix = "apply the CRDs first"
		case unserved.Pending:
			finding.Detail = `The command looks up all kinds before it installs the CRD, so it fails with "no matches for kind".`
			finding.Fix = "install the CRDs first"
		}
		p.Report(finding)
	}
}

// isBeyondVersion reports whether the server's version alone rules the kind out, which api-not-served reports.
func isBeyondVersion(p *rule.Pass, o *artifact.Object) bool {
	server := p.Set.Client(kube.Client)
	if server == nil {
		return false
	}
	api, isBuiltin := server.Capability("api." + o.APIVersion + "." + o.Kind)
	return isBuiltin && slices.ContainsFunc(p.Asked[kube.Client], func(v matrix.Version) bool { return !api.Versions.Contains(server.JudgedAs(v)) })
}
