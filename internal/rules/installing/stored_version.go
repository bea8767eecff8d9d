package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/rule"
)

var storedVersion = &rule.Rule{
	ID:      "crd-drops-stored-version",
	Summary: "A CRD without a version in which the cluster has stored objects",
	Breaks: "The API server refuses a CRD that lacks one of its `status.storedVersions`. In an upgrade that comes after the old controllers are gone. " +
		"Some clusterctl versions first migrate the objects, which works unless the dropped version is the one in use.",
	Fix:         "Go through a release that has both versions, rewrite the objects, and remove the old version from `status.storedVersions`.",
	Limitations: "It needs the cluster. " + onlyCheck,
	Evidence:    "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/",
	Check: func(p *rule.Pass) {
		if p.Set.Install == nil {
			return
		}
		for o := range p.Set.Objects() {
			if live, found := p.Set.Install.CRDs[o.Name]; found && o.Kind == "CustomResourceDefinition" {
				checkStored(p, o, live)
			}
		}
	},
}

func checkStored(p *rule.Pass, crd *artifact.Object, live artifact.LiveCRD) {
	kept := map[string]bool{}
	for _, version := range crds.Versions(crd.Node) {
		kept[version.Name.Text()] = true
		if crd.Document.HasDummyValue(version.Name) {
			return
		}
	}
	where := crd.At("metadata", "name")
	if key, _ := crd.Node.Get("spec").Entry("versions"); key != nil {
		where = crd.Document.At(key)
	}
	for _, stored := range live.Stored {
		finding := rule.Finding{
			At: where, Message: fmt.Sprintf("%s drops %s, which is among the cluster's stored versions", crd.Show("metadata", "name"), stored),
			Detail: "The API server refuses the CRD, and the command fails part-way.",
			Fix:    "migrate the objects, and remove the version from the CRD's status.storedVersions",
		}
		if stored == live.Storage {
			finding.Fix = "first install a release that has this version and stores a later one"
		}
		migrates := capi.InstallOf(p.Set) != nil && capi.InstallOf(p.Set).MigratesCRDs
		if !kept[stored] && (!migrates || stored == live.Storage) {
			p.Report(finding)
		}
	}
}
