package installed

import (
	"context"
	"encoding/json"
	"path"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

// CRD is a CustomResourceDefinition of the cluster.
type CRD struct {
	artifact.LiveCRD

	Name, Group, Kind string
	Served            []string
	Release           string // NAMESPACE/NAME of the Helm release that has it among its templates; may be empty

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
		crd.Release = releaseOf(&o.Metadata)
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
		r.noteFlux(crd, &o.Metadata)
	})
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
