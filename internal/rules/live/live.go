// Package live holds the rules about what only a cluster's own bookkeeping shows: the API versions in which objects
// were applied, and those in which they are stored.
package live

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{AppliedRemoved, storedRemoved}

// Facts is the setting that the rules read.
type Facts struct {
	Applied []API // one for each object of which the cluster keeps no manifest
	Stored  []API // one for each entry in a CRD's status.storedVersions
}

// API is a use of one version of a kind.
type API struct {
	Path, APIVersion, Kind string
}

// Applies reports whether a set comes from a cluster.
func Applies(set *artifact.Set) bool { return artifact.Setting[*Facts](set) != nil }

const onlyCluster = "Only `scan cluster:` and `plan` run it."

// AppliedRemoved is exported for the planner, which answers its findings with steps.
var AppliedRemoved = &rule.Rule{
	ID:      "applied-api-removed",
	Summary: "An object that was last applied server-side in an API version which Kubernetes or Flux drops",
	Breaks:  "The object stays, and the next apply of its manifest fails with `no matches for kind`. With Flux or Argo CD, that stops all else in the same Kustomization or Application.",
	Fix:     "Change the `apiVersion` in the manifest that the object comes from, and apply it.",
	Limitations: "A server-side apply leaves only the API version in the cluster, so no other rule sees such an object. " +
		"Objects that were created and never applied leave nothing. " + onlyCluster,
	Evidence: "https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management",
	Check: eachAPI(func(f *Facts) []API { return f.Applied }, func(p *rule.Pass, api API, need *rule.Need) {
		p.Report(rule.Finding{
			At: artifact.AtPath(api.Path), Need: need, Message: fmt.Sprintf("does not serve %s %s", api.APIVersion, api.Kind),
			Detail: "The object was last applied in that version, so the next apply fails.",
			Fix:    "change the apiVersion in the manifest that the object comes from, and apply it",
		})
	}),
}

var storedRemoved = &rule.Rule{
	ID:          "stored-api-removed",
	Summary:     "A CRD that may still hold objects in an API version which Flux drops",
	Breaks:      "The API server refuses a CRD that lacks a version in `status.storedVersions`, so the upgrade stops halfway.",
	Fix:         "Rewrite the objects in the current version, and then shorten `status.storedVersions`. `flux migrate` does both.",
	Limitations: "It knows the CRDs of Flux. For providers and charts, `check` and `plan` read the new release's own CRDs. " + onlyCluster,
	Evidence:    "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/#upgrade-existing-objects-to-a-new-stored-version",
	Check: eachAPI(func(f *Facts) []API { return f.Stored }, func(p *rule.Pass, api API, need *rule.Need) {
		p.Report(rule.Finding{
			At: artifact.AtPath(api.Path), Need: need, Message: fmt.Sprintf("lacks %s %s, in which objects may still be stored", api.APIVersion, api.Kind),
			Detail: "The API server refuses the new CRD.", Fix: "migrate the stored objects first",
		})
	}),
}

// Served returns what a client's data says of one version of a kind, and whether it says anything.
func Served(client *matrix.Client, apiVersion, kind string) (matrix.Capability, bool) {
	if api, known := client.Capability("api." + apiVersion + "." + kind); known {
		return api, true
	}
	return client.Capability("serves." + apiVersion + "/" + kind)
}

// eachAPI makes a check that runs for each API which the newest version of some client of the run no longer has.
func eachAPI(of func(*Facts) []API, check func(p *rule.Pass, api API, need *rule.Need)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if !Applies(p.Set) {
			return
		}
		for _, api := range of(artifact.Setting[*Facts](p.Set)) {
			for _, client := range p.Set.Clients {
				if served, known := Served(client, api.APIVersion, api.Kind); known && !served.Versions.Contains(client.Newest()) {
					check(p, api, &rule.Need{Client: client, Works: served.Versions})
				}
			}
		}
	}
}
