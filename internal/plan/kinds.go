package plan

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/rules/live"
)

// customAPIs holds the kinds that a cluster serves beside those of Kubernetes, as GROUP/VERSION/KIND.
type customAPIs []string

// with returns what is served once some CRDs have been created or updated.
func (apis customAPIs) with(crds map[string]crdVersions) customAPIs {
	after := slices.Clone(apis)
	for _, crd := range crds {
		after = slices.DeleteFunc(after, func(api string) bool { return groupOf(api) == crd.group && path.Base(api) == crd.kind })
		for _, version := range crd.served {
			after = append(after, crd.group+"/"+version+"/"+crd.kind)
		}
	}
	return after
}

func (apis customAPIs) serve(o *artifact.Object) bool {
	return slices.Contains(apis, o.APIVersion+"/"+o.Kind)
}

// unserved returns the objects whose kind the model lacks, given its custom APIs. Whether a version of Kubernetes
// has one of its own kinds is left to the rules.
func (p *planner) unserved(objects []*artifact.Object, apis customAPIs) []*artifact.Object {
	server := p.clients[kube.Client]
	return slices.DeleteFunc(slices.Clone(objects), func(o *artifact.Object) bool {
		if _, isBuiltin := live.Served(server, o.APIVersion, o.Kind); !isBuiltin {
			return apis.serve(o)
		}
		isOffByDefault := server.Has(p.now[kube.Client], "optional."+o.APIVersion+"."+o.Kind)
		return !isOffByDefault || slices.ContainsFunc(p.inventory.Served, func(r cluster.Resource) bool {
			return r.APIVersion == o.APIVersion && r.Kind == o.Kind
		})
	})
}

func kindOf(o *artifact.Object) string { return o.Show("apiVersion") + " " + o.Show("kind") }

// crdFile is a file in the crds/ folder of a chart or subchart.
type crdFile struct {
	name    string // below the top chart's folder; empty if no command can reach it, as in a subchart's own archive
	objects []*artifact.Object
}

// crdFilesOf returns the files in crds/ of a rendered chart, which helm upgrade leaves alone.
func crdFilesOf(set *artifact.Set) []crdFile {
	var files []crdFile
	for chart := range set.Units[0].Model.(*helm.Chart).All() {
		for _, f := range chart.CRDs {
			var file crdFile
			if !strings.Contains(f.Name, ".tgz") {
				file.name = f.Name
			}
			for _, d := range f.Documents {
				file.objects = append(file.objects, d.Objects...)
			}
			files = append(files, file)
		}
	}
	return files
}

func objectsOf(files []crdFile) []*artifact.Object {
	var objects []*artifact.Object
	for _, f := range files {
		objects = append(objects, f.objects...)
	}
	return objects
}

// definesAny reports whether the CRDs among some objects serve the kind of one of the others.
func definesAny(crds []*artifact.Object, others ...*artifact.Object) bool {
	return slices.ContainsFunc(others, customAPIs{}.with(storageVersions(crds)).serve)
}

// whyUnserved says why an object stops an upgrade that brings some CRDs among its objects, and others in files.
func whyUnserved(o *artifact.Object, objects []*artifact.Object, files []crdFile) string {
	why := fmt.Sprintf("it needs %s, which the cluster does not serve", kindOf(o))
	switch {
	case definesAny(objects, o):
		return why + "; Helm looks up every kind before it installs the chart's own CRD, so install that first"
	case definesAny(objectsOf(files), o):
		return why + "; helm upgrade does not install the CRD in crds/, so install that first"
	}
	return why
}

// foreignCRD says why Helm would refuse a CRD among the objects of an upgrade, or returns "". It takes over no object
// that is not the release's own yet. Flux and Argo CD do.
func (p *planner) foreignCRD(ctx context.Context, u chartUpgrade, objects []*artifact.Object) string {
	if u.Flux != nil || u.Argo != nil {
		return ""
	}
	own := sync.OnceValue(func() map[string]crdVersions {
		stored, _ := u.content.Objects(ctx) // whyNoUpgrade has parsed them
		return storageVersions(stored)
	})
	for _, name := range slices.Sorted(maps.Keys(storageVersions(objects))) {
		if _, exists := p.crds[name]; !exists || p.crdOwners[name] == u.String() {
			continue
		}
		if _, isOwn := own()[name]; !isOwn {
			return fmt.Sprintf("it has the CRD %s among its templates, which exists and is not the release's own; only --take-ownership makes Helm accept that", name)
		}
	}
	return ""
}

// hookWarnings returns a line for each hook of an upgrade whose kind nothing is known to bring. An earlier hook may.
func (p *planner) hookWarnings(r rendering, apis customAPIs) []string {
	var lines []string
	for _, o := range p.unserved(r.hooks, apis.with(storageVersions(slices.Concat(r.objects, r.hooks)))) {
		if slices.ContainsFunc(helm.HookEvents(o), func(event string) bool { return strings.HasSuffix(event, "-upgrade") }) {
			lines = append(lines, fmt.Sprintf("a hook needs %s, which the cluster does not serve", kindOf(o)))
		}
	}
	return lines
}
