package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/cluster"
)

// crdVersions is what a release's CRD says of its versions.
type crdVersions struct {
	group, kind string
	all, served []string
	storage     string
}

// storageVersions reads the CRDs among objects, by name.
func storageVersions(objects []*artifact.Object) map[string]crdVersions {
	found := map[string]crdVersions{}
	for _, o := range objects {
		if o.Kind != cluster.CRDs.Kind {
			continue
		}
		crd := crdVersions{group: o.Node.Text("spec", "group"), kind: o.Node.Text("spec", "names", "kind")}
		for _, entry := range o.Node.Get("spec", "versions").Items() {
			crd.all = append(crd.all, entry.Text("name"))
			if entry.Get("served").IsTrue() {
				crd.served = append(crd.served, entry.Text("name"))
			}
			if entry.Get("storage").IsTrue() {
				crd.storage = entry.Text("name")
			}
		}
		if only := o.Node.Text("spec", "version"); only != "" && len(crd.all) == 0 { // the short form of v1beta1
			crd.all, crd.served = []string{only}, []string{only}
			crd.storage = only
		}
		if crd.storage != "" {
			found[o.Name] = crd
		}
	}
	return found
}

// storageChanges returns the CRDs whose objects must be rewritten before an upgrade installs some objects.
// dropped is why the upgrade cannot be made at all, or "".
func (p *planner) storageChanges(objects []*artifact.Object) (migrations []string, dropped string) {
	crds := storageVersions(objects)
	for _, name := range slices.Sorted(maps.Keys(crds)) {
		present, isInstalled := p.crds[name]
		isGone := func(version string) bool { return !slices.Contains(crds[name].all, version) }
		switch {
		case !isInstalled:
		case isGone(present.Storage):
			return nil, fmt.Sprintf("its CRD %s lacks %s, in which the cluster stores the objects", name, present.Storage)
		case slices.ContainsFunc(present.Stored, isGone):
			migrations = append(migrations, name)
		}
	}
	return migrations, ""
}

// updateCRDs notes in the model that some CRDs have been created or updated.
func (p *planner) updateCRDs(crds map[string]crdVersions) {
	for name, crd := range crds {
		stored := slices.DeleteFunc(slices.Clone(p.crds[name].Stored), func(version string) bool { return !slices.Contains(crd.all, version) })
		p.crds[name] = artifact.LiveCRD{Storage: crd.storage, Stored: distinct(append(stored, crd.storage))}
	}
	p.apis = p.apis.with(crds)
}

// migrate adds the step that rewrites the objects of some CRDs in their storage version.
func (p *planner) migrate(names []string) {
	if len(names) == 0 {
		return
	}
	step := Step{Kind: Change, Title: "Migrate stored objects to their current API version"}
	for _, name := range names {
		status := fmt.Sprintf(`{"status":{"storedVersions":[%q]}}`, p.crds[name].Storage)
		step.Reasons = append(step.Reasons, p.markMigrated(name))
		// Any write stores an object anew. Unlike replace, annotate takes a kind that has no objects.
		step.Commands = append(step.Commands, strings.Join([]string{
			p.command("--context", "kubectl", "annotate", name, "--all", "--all-namespaces", "--overwrite", "storage-migrated-to="+p.crds[name].Storage),
			p.command("--context", "kubectl", "patch", "crd", name, "--subresource", "status", "--type", "merge", "--patch", status),
		}, " && "))
	}
	p.plan.add(step)
}

// markMigrated notes in the model that a CRD's objects are all in its storage version, and says why they must be.
func (p *planner) markMigrated(name string) string {
	crd := p.crds[name]
	old := slices.DeleteFunc(slices.Clone(crd.Stored), func(version string) bool { return version == crd.Storage })
	p.crds[name] = artifact.LiveCRD{Storage: crd.Storage, Stored: []string{crd.Storage}}
	return fmt.Sprintf("%s may hold objects in %s, and the API server refuses a CRD that drops a stored version", name, strings.Join(old, " and "))
}
