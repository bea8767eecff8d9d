package installed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

// Scheme is the prefix of the source. A kubeconfig context may follow it.
const Scheme = "cluster:"

// Inventory is what is installed in a cluster. Its lists are sorted.
type Inventory struct {
	Context    string // as the user named it; empty for the current one
	Kubernetes matrix.Version
	Kubelet    matrix.Version // of the oldest node; zero if there is none
	Flux       Flux
	Served     []cluster.Resource // in the order of the cluster's discovery

	Releases  []*Release
	Applied   []*Applied
	CRDs      []*CRD
	Providers []cluster.Provider
	Gaps      []Gap

	// ArgoCharts are the published charts of the Argo CD Applications for this cluster.
	ArgoCharts []*Release
	// Operated holds, by label, those of Providers that the Cluster API Operator manages.
	Operated map[string]*OperatedProvider

	crdsByKind map[string]*CRD // by GROUP/KIND
}

// Gap is a part of the cluster that could not be read.
type Gap struct {
	What, Why string
	// Group and Kind are set if the gap hides only how objects of one kind, or of one API, were applied.
	Group, Kind string
	// Essential says that the gap hides releases, CRDs, providers or nodes.
	Essential bool
}

// essentialGroups are the API groups, beside the core one, with a resource whose gap is Essential.
var essentialGroups = []string{
	"apiextensions.k8s.io", "clusterctl.cluster.x-k8s.io", operatorGroup, "argoproj.io",
	"helm" + fluxGroups, "kustomize" + fluxGroups, "source" + fluxGroups,
}

// reader takes one inventory. The callbacks of its lists run one at a time.
type reader struct {
	*Inventory

	live         *cluster.Cluster
	lock         sync.Mutex
	listed       int             // how many lists were answered
	seen         map[string]bool // the UIDs of Applied
	flux         fluxObjects
	applications []*application // those for this cluster
}

// Read takes the inventory of the cluster that a source such as cluster:prod names. progress may be called from several goroutines.
func Read(ctx context.Context, source string, progress func(string)) (*Inventory, error) {
	var options cluster.Options
	options.Overrides.CurrentContext = strings.TrimPrefix(source, Scheme)
	live, err := cluster.Connect(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("%s %w", withColon(source), err)
	}
	discovery, err := live.Discover(ctx)
	if err != nil {
		return nil, err
	}
	resources := discovery.Stored
	r := &reader{
		Inventory: &Inventory{
			Context: options.Overrides.CurrentContext, Kubernetes: live.Version, Served: discovery.Served,
			Operated: map[string]*OperatedProvider{}, crdsByKind: map[string]*CRD{},
		},
		live: live, seen: map[string]bool{},
	}
	for apiVersion, err := range discovery.Silent {
		group, _, _ := strings.Cut(apiVersion, "/")
		isListed := slices.ContainsFunc(resources, func(other cluster.Resource) bool { return other.Group() == group })
		r.Gaps = append(r.Gaps, Gap{
			What: "the objects of " + apiVersion, Why: "the API does not answer: " + err.Error(), Group: group,
			Essential: !isListed && slices.Contains(essentialGroups, group),
		})
	}
	var readers errgroup.Group
	readers.SetLimit(cluster.ParallelReads)
	for i, resource := range resources {
		readers.Go(func() error {
			progress(fmt.Sprintf("reading the cluster: %d of %d kinds", i+1, len(resources)))
			r.read(ctx, resource)
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	if r.listed == 0 {
		return nil, fmt.Errorf("%s nothing could be listed; the manual's page on plan has the role that is needed", withColon(source))
	}
	r.finish()
	return r.Inventory, nil
}

func withColon(source string) string { return strings.TrimSuffix(source, ":") + ":" }

// read lists one resource, for all that the inventory takes from it.
func (r *reader) read(ctx context.Context, resource cluster.Resource) {
	switch resource.String() {
	case "events", "events.events.k8s.io":
		return
	case "secrets":
		r.readReleases(ctx, resource)
		return // no other Secret is read
	case "configmaps":
		r.readReleases(ctx, resource)
	case "nodes":
		r.readNodes(ctx, resource)
		return
	case cluster.CRDs.String():
		r.readCRDs(ctx, resource)
		return
	case "providers.clusterctl.cluster.x-k8s.io":
		list(ctx, r, resource, cluster.Query{}, Gap{What: "Cluster API's providers", Essential: true}, func(p *cluster.Provider) {
			r.Providers = append(r.Providers, *p)
		})
		return
	case "applications.argoproj.io":
		r.readApplications(ctx, resource)
		return
	}
	if !r.readFlux(ctx, resource) && !r.readOperated(ctx, resource) {
		list(ctx, r, resource, cluster.Query{OnlyMetadata: true}, gapOf(resource), func(o *struct{ Metadata cluster.Metadata }) {
			r.addApplied(resource, &o.Metadata)
		})
	}
}

func gapOf(resource cluster.Resource) Gap {
	return Gap{What: resource.String(), Group: resource.Group(), Kind: resource.Kind}
}

// list calls each, with the reader locked, for the objects of a resource.
func list[T any](ctx context.Context, r *reader, resource cluster.Resource, query cluster.Query, gap Gap, each func(*T)) {
	r.attempt(resource, gap, func(namespace string) error {
		query.Namespace = namespace
		return cluster.List(ctx, r.live, resource, query, func(object *T) {
			r.lock.Lock()
			defer r.lock.Unlock()
			each(object)
		})
	})
}

// attempt reads a resource in all namespaces, and notes the gap if that fails. A user who may not do so may still
// read their own namespace.
func (r *reader) attempt(resource cluster.Resource, gap Gap, read func(namespace string) error) {
	err := read("")
	answered := err == nil
	switch {
	case errors.Is(err, cluster.ErrForbidden):
		gap.Why = "RBAC forbids listing them"
		if resource.Namespaced && read(r.live.Namespace) == nil {
			gap.Why += " outside the namespace " + r.live.Namespace
			answered = true
		}
	case err != nil:
		gap.Why = "listing them failed: " + err.Error()
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	if answered {
		r.listed++
	}
	if err != nil {
		r.Gaps = append(r.Gaps, gap)
	}
}

func (r *reader) readNodes(ctx context.Context, resource cluster.Resource) {
	type node struct {
		Status struct {
			NodeInfo struct{ KubeletVersion string }
		}
	}
	list(ctx, r, resource, cluster.Query{}, Gap{What: "the versions of nodes", Essential: true}, func(n *node) {
		if v, err := matrix.ParseVersion(n.Status.NodeInfo.KubeletVersion); err == nil && (r.Kubelet.IsZero() || v.Compare(r.Kubelet) < 0) {
			r.Kubelet = v
		}
	})
}

// finish links and sorts what was read in parallel.
func (r *reader) finish() {
	slices.SortFunc(r.Releases, func(a, b *Release) int { return strings.Compare(a.Path(), b.Path()) })
	slices.SortFunc(r.Applied, func(a, b *Applied) int {
		return cmp.Or(strings.Compare(a.Path(), b.Path()), strings.Compare(a.APIVersion, b.APIVersion))
	})
	slices.SortFunc(r.CRDs, func(a, b *CRD) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(r.Gaps, func(a, b Gap) int { return strings.Compare(a.What, b.What) })
	r.flux.link(r.Inventory)
	r.linkApplications()
	r.addOperated()
}
