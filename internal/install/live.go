package install

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// liveCRDs reads each CRD of a cluster once. It is nil without a cluster.
type liveCRDs struct {
	cluster *cluster.Cluster
	asked   map[string]bool
	found   map[string]artifact.LiveCRD
}

func newLiveCRDs(live *cluster.Cluster) *liveCRDs {
	if live == nil {
		return nil
	}
	return &liveCRDs{live, map[string]bool{}, map[string]artifact.LiveCRD{}}
}

// read returns what the cluster has of the set's CRDs and of the named ones. It is nil without a cluster.
func (l *liveCRDs) read(ctx context.Context, set *artifact.Set, names ...string) (map[string]artifact.LiveCRD, error) {
	if l == nil {
		return nil, nil
	}
	for o := range set.Objects() {
		// An error quotes the name, so it must hold no variable's value.
		if o.Kind == "CustomResourceDefinition" && len(validation.IsDNS1123Subdomain(o.Name)) == 0 &&
			o.Document.Origins(o.Node.Get("metadata", "name"))&(srcmap.Supplied|srcmap.StandIn) == 0 {
			names = append(names, o.Name)
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return l.asked[name] })
	crds, err := l.cluster.CRDs(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		l.asked[name] = true
		if crd, found := crds[name]; found {
			l.found[name] = artifact.LiveCRD(crd)
		}
	}
	return l.found, nil
}
