package provider

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/plural"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

const skipNameCheck = "clusterctl.cluster.x-k8s.io/skip-crd-name-preflight-check"

var crdName = &rule.Rule{
	ID:      "crd-name",
	Summary: "A CRD that is not named after the English plural of its kind",
	Breaks: "Cluster API finds a CRD by working out its name from the kind, so later clients refuse to install one with another name. " +
		"The plural comes from a library and can be surprising: for the kind `Demo` it is `demoes`.",
	Fix:         "Rename the CRD. If Cluster API never refers to the kind, add the annotation `" + skipNameCheck + "`.",
	Limitations: "It uses one version of the pluralising library, and clients may differ on rare words.",
	Evidence:    source + "cluster/installer.go",
	Check: eachProvider(func(p *rule.Pass, provider *capi.Provider, clusterctl *matrix.Client) {
		for _, f := range provider.Components {
			for _, crd := range f.Objects("CustomResourceDefinition") {
				checkCRDName(p, crd, clusterctl)
			}
		}
	}),
}

func checkCRDName(p *rule.Pass, crd *artifact.Object, clusterctl *matrix.Client) {
	kind, group := crd.Node.Get("spec", "names", "kind"), crd.Node.Get("spec", "group")
	for _, n := range []*yamldoc.Node{kind, group, crd.Node.Get("metadata", "name")} {
		if n == nil || crd.Document.Origins(n)&(srcmap.StandIn|srcmap.Supplied) != 0 {
			return
		}
	}
	want := plural.Of(strings.ToLower(kind.Value)) + "." + group.Value
	if crd.Name == want || crd.Node.Get("metadata", "annotations", skipNameCheck) != nil {
		return
	}
	need := rule.Needs(clusterctl, "crd.any-name")
	need.WarnIfUnrequested = true
	p.Report(rule.Finding{
		At: crd.At("metadata", "name"), Need: need, Message: fmt.Sprintf("refuses the CRD %s: the kind %s wants %s", crd.Name, kind.Value, want),
		Detail: "clusterctl init stops before it installs anything.",
		Fix:    "rename the CRD, or add the annotation " + skipNameCheck,
	})
}
