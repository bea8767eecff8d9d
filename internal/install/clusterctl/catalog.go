package clusterctl

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// Catalog is what a provider has published.
type Catalog struct {
	Versions []matrix.Version // its final releases, lowest first
	Record   *record.Record   // that of the newest final release; may be nil

	series []capi.Series
}

// Contract returns the contract of one of the provider's releases, or "".
func (c *Catalog) Contract(v matrix.Version) string { return contractOf(c.series, v.String()) }

// ReadCatalog looks up an installed provider where the request's clusterctl would. The request needs no command.
func ReadCatalog(ctx context.Context, request Request, installed cluster.Provider) (*Catalog, error) {
	var err error
	if request.Command, err = Parse([]string{"upgrade", "apply"}); err != nil {
		return nil, err
	}
	request.Inventory = []cluster.Provider{installed}
	r, err := newResolver(ctx, request)
	if err != nil {
		return nil, err
	}
	repo, err := r.repository(r.installed[0])
	if err != nil {
		return nil, err
	}
	h, err := repo.history(ctx)
	if err != nil {
		return nil, err
	}
	catalog := &Catalog{series: h.series}
	tags := finals(h.tags)
	for _, tag := range slices.Backward(tags) {
		catalog.Versions = append(catalog.Versions, versionOf(tag))
	}
	if len(tags) == 0 {
		return catalog, nil
	}
	f, err := repo.file(ctx, tags[0], record.FileName)
	if f != nil && err == nil {
		catalog.Record, err = record.Parse(f.path, f.data)
	}
	return catalog, err
}

// Label returns the label of an entry of the inventory, such as infrastructure-aws.
func Label(installed cluster.Provider) string {
	if k := kindNamed(installed.Type); k != nil {
		return provider{kind: k, name: installed.ProviderName}.label()
	}
	return installed.ProviderName
}

// IsReleasedWithCore reports whether a provider is the core provider, or one that has the same releases.
func IsReleasedWithCore(installed cluster.Provider) bool {
	k := kindNamed(installed.Type)
	return k != nil && k.implied == installed.ProviderName
}

// UpgradeArguments returns the arguments with which clusterctl upgrades providers to the versions that they name.
func UpgradeArguments(targets []cluster.Provider) []string {
	arguments := []string{"upgrade", "apply"}
	for _, k := range kinds {
		for _, target := range targets {
			if target.Type == k.name {
				arguments = append(arguments, "--"+k.flag, fmt.Sprint(provider{k, target.ProviderName, target.Version, target.Metadata.Namespace}))
			}
		}
	}
	return arguments
}

// Contract returns the contract of the core provider that has the client's version.
func (c Client) Contract() string { return c.contract() }
