// Package provider holds the rules about what clusterctl asks of a Cluster API provider's release.
package provider

import (
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules lists the rules of this package.
var Rules = []*rule.Rule{
	componentsMissing, metadataMissing, metadataInvalid, metadataType, seriesMissing,
	contract, twoNamespaces, noNamespace, crdName, templateEmpty,
}

const (
	source         = "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/"
	metadataSource = source + "repository/metadata_client.go"
)

// eachProvider makes a check that runs for every provider, if the run involves clusterctl.
func eachProvider(check func(*rule.Pass, *capi.Provider, *matrix.Client)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if clusterctl := p.Set.Client(capi.Clusterctl); clusterctl != nil {
			for _, provider := range capi.Providers(p.Set) {
				check(p, provider, clusterctl)
			}
		}
	}
}

// mustBeWhole reports whether a provider's folder must hold a complete release, with components and metadata.
// A folder that holds only templates need not, if another folder holds the release.
func mustBeWhole(p *rule.Pass, provider *capi.Provider, what string) bool {
	if !p.Whole {
		return false
	}
	if !provider.Whole {
		p.NotChecked(provider.Folder, "that the release has "+what, "only one file was given, and not its folder")
		return false
	}
	for _, other := range capi.Providers(p.Set) {
		if other.Metadata != nil || len(other.Components) > 0 {
			return provider.Metadata != nil || len(provider.Components) > 0
		}
	}
	return true
}
