// Package contract holds the rules about what Cluster API asks of a provider's CRDs and images.
package contract

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

// Rules lists the rules of this package.
var Rules = []*rule.Rule{labelVersion, labelMissing, imageName}

const (
	labelPrefix = "cluster.x-k8s.io/"
	labelSource = "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/internal/contract/version.go"
)

// installed returns the objects of one kind that clusterctl installs for a provider.
func installed(provider *capi.Provider, kind string) []*artifact.Object {
	var objects []*artifact.Object
	for _, f := range provider.Components {
		if !capi.IsBundle(f) {
			objects = append(objects, f.Objects(kind)...)
		}
	}
	return objects
}
