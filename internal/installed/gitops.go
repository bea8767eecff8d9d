package installed

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// fluxGroups ends the name of each of Flux's API groups.
const fluxGroups = ".toolkit.fluxcd.io"

// Flux is what a cluster shows of its Flux.
type Flux struct {
	Installed bool
	Version   matrix.Version // zero if its CRDs do not say
	// Folder is where the repository keeps Flux's own manifests, if flux bootstrap installed it.
	Folder string
}

// FluxRelease is the HelmRelease that manages a Helm release.
type FluxRelease struct {
	Source                    string // of its chart, as helm:URL/CHART or oci://HOST/PATH; empty if it comes from Git or a bucket
	Release, ReleaseNamespace string // the HelmRelease itself
	// The object that holds the chart's version, and the path of that field.
	Resource, Namespace, Name string
	Field                     []string
	Owner                     string // as in Applied
	// Pin names what decides the chart in place of that field, such as a digest or a Git repository. It is usually empty.
	Pin string
	// CreatesCRDs says that an upgrade installs the chart's crds/, which by default it does not.
	CreatesCRDs bool
}

// reference is a Flux object's pointer to another.
type reference struct{ Kind, Name, Namespace string }

// gitOpsObject has the fields that are needed of any object of Flux or Argo CD.
type gitOpsObject struct {
	Metadata cluster.Metadata
	Spec     struct {
		URL, Path                                      string
		ReleaseName, TargetNamespace, StorageNamespace string
		KubeConfig                                     *struct{}
		Chart                                          struct {
			Spec struct {
				Chart     string
				SourceRef reference
			}
		}
		ChartRef    reference
		Upgrade     struct{ CRDs string }
		Ref         struct{ Digest string }
		Destination struct{ Server, Name string }
	}
	Status struct {
		Resources []struct{ Kind, Namespace, Name string }
	}
}

// gitOpsObjects holds objects by kind, and then by NAMESPACE/NAME.
type gitOpsObjects map[string]map[string]*gitOpsObject

// readGitOps reads a resource in full if it says where releases and objects come from, and reports whether it does.
func (r *reader) readGitOps(ctx context.Context, resource cluster.Resource) bool {
	switch resource.String() {
	case "helmreleases.helm" + fluxGroups, "kustomizations.kustomize" + fluxGroups, "applications.argoproj.io",
		"helmrepositories.source" + fluxGroups, "ocirepositories.source" + fluxGroups:
	default:
		return false
	}
	gap := gapOf(resource)
	gap.Essential = true
	list(ctx, r, resource, cluster.Query{PageSize: 50}, gap, func(o *gitOpsObject) {
		r.addApplied(resource, &o.Metadata)
		if r.gitOps == nil {
			r.gitOps = gitOpsObjects{}
		}
		if r.gitOps[resource.Kind] == nil {
			r.gitOps[resource.Kind] = map[string]*gitOpsObject{}
		}
		r.gitOps[resource.Kind][o.key()] = o
	})
	return true
}

func (o *gitOpsObject) key() string { return o.Metadata.Namespace + "/" + o.Metadata.Name }

// fluxOwner names the Kustomization that has labelled an object, or returns "".
func fluxOwner(m *cluster.Metadata) string {
	const labels = "kustomize" + fluxGroups
	if name := m.Labels[labels+"/name"]; name != "" {
		return "the Flux Kustomization " + m.Labels[labels+"/namespace"] + "/" + name
	}
	return ""
}

// link tells releases and objects what manages them.
func (g gitOpsObjects) link(inventory *Inventory) {
	if own := g["Kustomization"]["flux-system/flux-system"]; own != nil {
		// Flux takes any path as one below the repository's root, and a step writes to this folder.
		inventory.Flux.Folder = strings.TrimPrefix(path.Join("/", own.Spec.Path, "flux-system"), "/")
	}
	releases := map[string]*Release{}
	for _, release := range inventory.Releases {
		releases[release.String()] = release
	}
	for _, o := range g["HelmRelease"] {
		name := cmp.Or(o.Spec.ReleaseName, strings.TrimPrefix(o.Spec.TargetNamespace+"-"+o.Metadata.Name, "-"))
		if release := releases[cmp.Or(o.Spec.StorageNamespace, o.Metadata.Namespace)+"/"+name]; release != nil && o.Spec.KubeConfig == nil {
			release.Flux = g.fluxRelease(o)
		}
	}
	owners := map[string]string{} // by path
	for key, application := range g["Application"] {
		if to := application.Spec.Destination; to.Name != "in-cluster" && !strings.HasPrefix(to.Server, "https://kubernetes.default.svc") {
			continue
		}
		for _, o := range application.Status.Resources {
			at := path.Join(Scheme, o.Namespace, o.Kind, o.Name)
			owners[at] = max(owners[at], "the Argo CD Application "+key)
		}
	}
	for _, a := range inventory.Applied {
		a.Owner = cmp.Or(a.Owner, owners[a.Path()])
	}
}

func (g gitOpsObjects) fluxRelease(o *gitOpsObject) *FluxRelease {
	find := func(ref reference) *gitOpsObject {
		return g[ref.Kind][cmp.Or(ref.Namespace, o.Metadata.Namespace)+"/"+ref.Name]
	}
	release := &FluxRelease{Resource: "helmreleases.helm" + fluxGroups, Field: []string{"spec", "chart", "spec", "version"}}
	holder := o
	chart := o.Spec.Chart.Spec
	if repository := find(o.Spec.ChartRef); repository != nil && o.Spec.ChartRef.Kind == "OCIRepository" {
		holder = repository
		release = &FluxRelease{Source: repository.Spec.URL, Resource: "ocirepositories.source" + fluxGroups, Field: []string{"spec", "ref", "semver"}}
		if repository.Spec.Ref.Digest != "" {
			release.Pin = "the digest in the OCIRepository " + repository.key()
		}
	} else if repository := find(chart.SourceRef); repository != nil && chart.SourceRef.Kind == "HelmRepository" {
		release.Source = strings.TrimSuffix(repository.Spec.URL, "/") + "/" + chart.Chart
		if sourcename.Scheme(release.Source) != sourcename.OCI {
			release.Source = sourcename.Helm + release.Source
		}
	} else if ref := cmp.Or(o.Spec.ChartRef, chart.SourceRef); ref.Kind != "" && ref.Kind != "HelmRepository" {
		release.Pin = "the " + ref.Kind + " " + cmp.Or(ref.Namespace, o.Metadata.Namespace) + "/" + ref.Name
	}
	if scheme := sourcename.Scheme(release.Source); scheme != sourcename.OCI && scheme != sourcename.Helm {
		release.Source = "" // an object in the cluster must not name a path on this machine
	}
	release.Namespace, release.Name = holder.Metadata.Namespace, holder.Metadata.Name
	release.ReleaseNamespace, release.Release = o.Metadata.Namespace, o.Metadata.Name
	release.CreatesCRDs = strings.HasPrefix(o.Spec.Upgrade.CRDs, "Create")
	release.Owner = fluxOwner(&holder.Metadata)
	return release
}
