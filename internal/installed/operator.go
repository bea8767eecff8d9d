package installed

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube/cluster"
)

// operatorGroup is the API group of the Cluster API Operator, which has one kind for each type of provider.
const operatorGroup = "operator.cluster.x-k8s.io"

// OperatedProvider is the object from which the Cluster API Operator installs a provider.
type OperatedProvider struct {
	Resource string // as kubectl names it
	Owner    string // what manages the object; may be empty
	// IsMirrored says that the operator takes releases from ConfigMaps, a registry or a server that was not read.
	IsMirrored bool

	entry cluster.Provider
}

// readOperated reads a resource in full if it holds the operator's providers, and reports whether it does.
func (r *reader) readOperated(ctx context.Context, resource cluster.Resource) bool {
	if resource.Group() != operatorGroup || !strings.HasSuffix(resource.Kind, "Provider") {
		return false
	}
	type object struct {
		Metadata cluster.Metadata
		Spec     struct {
			Version     string
			FetchConfig *struct{ URL string }
		}
		Status struct{ InstalledVersion string }
	}
	gap := gapOf(resource)
	gap.Essential = true
	list(ctx, r, resource, cluster.Query{}, gap, func(o *object) {
		r.addApplied(resource, &o.Metadata)
		p := &OperatedProvider{Resource: resource.String(), Owner: ownerOf(&o.Metadata)}
		p.entry = cluster.Provider{ProviderName: o.Metadata.Name, Type: resource.Kind, Version: cmp.Or(o.Status.InstalledVersion, o.Spec.Version)}
		p.entry.Metadata.Namespace = o.Metadata.Namespace
		// An object in the cluster must name neither a path on this machine, nor a host that would get the user's token.
		switch from := o.Spec.FetchConfig; {
		case from == nil:
		case strings.HasPrefix(from.URL, "https://github.com/") && !strings.Contains(from.URL, "$"):
			p.entry.URL = from.URL
		default:
			p.IsMirrored = true
		}
		if p.entry.Version == "" {
			r.Gaps = append(r.Gaps, Gap{What: "the provider " + clusterctl.Label(p.entry), Why: "the operator has not yet chosen its version", Essential: true})
			return
		}
		r.Operated[clusterctl.Label(p.entry)] = p
	})
	return true
}

// addOperated adds the operator's providers. It keeps no inventory, so an entry for one of them is left over from clusterctl.
func (r *reader) addOperated() {
	r.Providers = slices.DeleteFunc(r.Providers, func(p cluster.Provider) bool { return r.Operated[clusterctl.Label(p)] != nil })
	for _, label := range slices.Sorted(maps.Keys(r.Operated)) {
		r.Providers = append(r.Providers, r.Operated[label].entry)
	}
}
