package installed

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

const (
	lastAppliedKey = "kubectl.kubernetes.io/last-applied-configuration"
	helmReleaseKey = "meta.helm.sh/release-name"
)

// Applied is an object that a client has applied from a manifest.
type Applied struct {
	Resource        cluster.Resource // as it was listed
	Namespace, Name string
	APIVersion      string // in which it was applied

	// Manifest is what was applied, as JSON. It is empty after a server-side apply, of which a cluster keeps only the API version.
	Manifest string
	Manager  string // the client of a server-side apply
	Owner    string // what applies it again and again, such as "the Flux Kustomization flux-system/apps"; may be empty
}

// Path is where findings about the object point.
func (a *Applied) Path() string { return path.Join(Scheme, a.Namespace, a.Resource.Kind, a.Name) }

// addApplied takes an object if its metadata tells how it was applied.
func (r *reader) addApplied(resource cluster.Resource, m *cluster.Metadata) {
	if m.UID != "" && r.seen[m.UID] { // two API groups may serve one object
		return
	}
	a := &Applied{Resource: resource, Namespace: m.Namespace, Name: m.Name, Owner: fluxOwner(m)}
	var last struct {
		APIVersion, Kind string
		Metadata         struct{ Name string }
	}
	// Controllers copy the annotation to the objects that they make.
	if text := m.Annotations[lastAppliedKey]; json.Unmarshal([]byte(text), &last) == nil && last.Kind == resource.Kind && last.Metadata.Name == m.Name {
		a.APIVersion, a.Manifest = last.APIVersion, text
	}
	hasManifestApplier := false
	for _, entry := range m.ManagedFields {
		// Helm's objects are judged in its release. An annotation that a later server-side apply has left behind is stale.
		if entry.Operation != "Apply" || entry.Subresource != "" || m.Annotations[helmReleaseKey] != "" || !isApplier(entry.Manager) {
			continue
		}
		// A controller that applies a few fields says nothing of the API version in the manifest.
		appliesManifests := slices.Contains(manifestAppliers, entry.Manager)
		if hasManifestApplier && !appliesManifests {
			continue
		}
		hasManifestApplier = appliesManifests
		if entry.APIVersion != a.APIVersion {
			a.APIVersion, a.Manager = entry.APIVersion, entry.Manager
			a.Manifest = ""
		}
	}
	if a.APIVersion != "" {
		r.seen[m.UID] = true
		r.Applied = append(r.Applied, a)
	}
}

// manifestAppliers are the field managers that are known to apply whole manifests.
var manifestAppliers = []string{"kubectl", "kustomize-controller", "argocd-controller"}

// isApplier leaves out the field managers that are parts of Kubernetes itself, which change their API versions with it,
// and the one under which kubectl keeps its annotation.
func isApplier(manager string) bool {
	return !strings.HasPrefix(manager, "kube-") && !strings.HasPrefix(manager, "api-priority-and-fairness") && manager != "kubectl-last-applied"
}

// CRD is a CustomResourceDefinition of the cluster.
type CRD struct {
	artifact.LiveCRD

	Name, Group, Kind string
	Served            []string

	manifest []byte // JSON, without status
}

// Path is where findings about the CRD point.
func (c *CRD) Path() string { return path.Join(Scheme, cluster.CRDs.Kind, c.Name) }

func (r *reader) readCRDs(ctx context.Context, resource cluster.Resource) {
	type object struct {
		Metadata cluster.Metadata
		Spec     json.RawMessage
		Status   struct{ StoredVersions []string }
	}
	list(ctx, r, resource, cluster.Query{PageSize: 20}, Gap{What: "CRDs", Essential: true}, func(o *object) {
		r.addApplied(resource, &o.Metadata)
		var spec struct {
			Group    string
			Names    struct{ Kind string }
			Versions []struct {
				Name            string
				Served, Storage bool
			}
		}
		if json.Unmarshal(o.Spec, &spec) != nil {
			return
		}
		crd := &CRD{Name: o.Metadata.Name, Group: spec.Group, Kind: spec.Names.Kind, LiveCRD: artifact.LiveCRD{Stored: o.Status.StoredVersions}}
		for _, version := range spec.Versions {
			if version.Storage {
				crd.Storage = version.Name
			}
			if version.Served {
				crd.Served = append(crd.Served, version.Name)
			}
		}
		head, _ := json.Marshal(map[string]any{"apiVersion": resource.APIVersion, "kind": resource.Kind, "metadata": map[string]string{"name": crd.Name}})
		crd.manifest = slices.Concat(head[:len(head)-1], []byte(`,"spec":`), o.Spec, []byte("}"))
		r.CRDs = append(r.CRDs, crd)
		r.crdsByKind[crd.Group+"/"+crd.Kind] = crd
		r.noteFlux(crd, o.Metadata.Labels)
	})
}

// noteFlux takes the version of Flux from the labels that its installer puts on its CRDs.
func (r *reader) noteFlux(crd *CRD, labels map[string]string) {
	if !strings.HasSuffix(crd.Group, fluxGroups) {
		return
	}
	r.Flux.Installed = true
	if v, err := matrix.ParseVersion(labels["app.kubernetes.io/version"]); err == nil && v.Compare(r.Flux.Version) > 0 {
		r.Flux.Version = v
	}
}

// CustomAPIs returns the kinds that CRDs and aggregated servers add to those of Kubernetes, as sorted GROUP/VERSION/KIND.
func (i *Inventory) CustomAPIs() []string {
	var apis []string
	for _, crd := range i.CRDs {
		for _, version := range crd.Served {
			apis = append(apis, crd.Group+"/"+version+"/"+crd.Kind)
		}
	}
	server, _ := matrix.Builtin().Client(kube.Client) // it is built in
	for _, r := range i.Served {
		if group := r.Group(); group != "" && len(server.Capabilities("api."+group+"/")) == 0 {
			apis = append(apis, r.APIVersion+"/"+r.Kind)
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}
