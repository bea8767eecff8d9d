package installed

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/compatctl/compatctl/internal/format/flux"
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
	Namespace string         // of its controllers; empty unless the flux program made its manifests
	// Folder is where the repository keeps Flux's own manifests, if flux bootstrap installed it.
	Folder string
	// Instance is the FluxInstance from which the Flux Operator installs it, if that does.
	Instance struct{ Namespace, Name string }
	// Owner is whatever else would undo a flux install, such as "the Helm release flux-system/flux". It may be empty.
	Owner string

	kustomization string // NAMESPACE/NAME of the one that applies Flux's CRDs
}

// noteFlux takes the version of Flux, and what installed it, from the labels on its CRDs.
func (r *reader) noteFlux(crd *CRD, m *cluster.Metadata) {
	if !strings.HasSuffix(crd.Group, fluxGroups) {
		return
	}
	r.Flux.Installed = true
	if v, err := matrix.ParseVersion(m.Labels["app.kubernetes.io/version"]); err == nil && v.Compare(r.Flux.Version) > 0 {
		r.Flux.Version = v
	}
	const operator = "fluxcd.controlplane.io/"
	if name := m.Labels[operator+"name"]; name != "" {
		r.Flux.Instance.Namespace, r.Flux.Instance.Name = m.Labels[operator+"namespace"], name
	}
	if m.Labels["app.kubernetes.io/part-of"] == "flux" {
		r.Flux.Namespace = cmp.Or(r.Flux.Namespace, m.Labels["app.kubernetes.io/instance"])
	}
	r.Flux.Owner = cmp.Or(r.Flux.Owner, ownerOf(m))
	r.Flux.kustomization = cmp.Or(r.Flux.kustomization, kustomizationOf(m))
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

// fluxObject has the fields that are needed of any object of Flux.
type fluxObject struct {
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
		ChartRef  reference
		Upgrade   struct{ CRDs string }
		Ref       struct{ Digest string }
		SourceRef reference
	}
}

// fluxObjects holds objects by kind, and then by NAMESPACE/NAME.
type fluxObjects map[string]map[string]*fluxObject

// readFlux reads a resource in full if it says where releases and objects come from, and reports whether it does.
func (r *reader) readFlux(ctx context.Context, resource cluster.Resource) bool {
	switch resource.String() {
	case "helmreleases.helm" + fluxGroups, "kustomizations.kustomize" + fluxGroups,
		"helmrepositories.source" + fluxGroups, "ocirepositories.source" + fluxGroups:
	default:
		return false
	}
	gap := gapOf(resource)
	gap.Essential = true
	list(ctx, r, resource, cluster.Query{PageSize: 50}, gap, func(o *fluxObject) {
		r.addApplied(resource, &o.Metadata)
		if r.flux == nil {
			r.flux = fluxObjects{}
		}
		if r.flux[resource.Kind] == nil {
			r.flux[resource.Kind] = map[string]*fluxObject{}
		}
		r.flux[resource.Kind][o.key()] = o
	})
	return true
}

func (o *fluxObject) key() string { return o.Metadata.Namespace + "/" + o.Metadata.Name }

// link tells releases, and Flux itself, what manages them.
func (g fluxObjects) link(inventory *Inventory) {
	inventory.Flux.Folder = g.bootstrapFolder(inventory.Flux.kustomization)
	releases := map[string]*Release{}
	for _, release := range inventory.Releases {
		releases[release.String()] = release
	}
	for _, o := range g["HelmRelease"] {
		name := flux.ReleaseName(o.Metadata.Name, o.Spec.TargetNamespace, o.Spec.ReleaseName)
		if release := releases[cmp.Or(o.Spec.StorageNamespace, o.Metadata.Namespace)+"/"+name]; release != nil && o.Spec.KubeConfig == nil {
			release.Flux = g.fluxRelease(o)
		}
	}
}

// bootstrapFolder returns where Git has Flux's manifests, if the Kustomization that applies them is one of flux bootstrap.
// That and its GitRepository are named after their namespace.
func (g fluxObjects) bootstrapFolder(key string) string {
	own := g["Kustomization"][key]
	if own == nil {
		return ""
	}
	namespace, source := own.Metadata.Namespace, own.Spec.SourceRef
	if own.Metadata.Name != namespace || source.Kind != "GitRepository" || source.Name != namespace {
		return ""
	}
	// Flux takes any path as one below the repository's root, and a step writes to this folder.
	return strings.TrimPrefix(path.Join("/", own.Spec.Path, namespace), "/")
}

func (g fluxObjects) fluxRelease(o *fluxObject) *FluxRelease {
	find := func(ref reference) *fluxObject {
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
	release.Owner = ownerOf(&holder.Metadata)
	return release
}
