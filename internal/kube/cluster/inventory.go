package cluster

import (
	"context"
	"errors"
)

const inventoryPath = "/apis/clusterctl.cluster.x-k8s.io/v1alpha3/providers"

// Provider is an entry of clusterctl's inventory.
type Provider struct {
	Metadata     struct{ Namespace string }
	ProviderName string
	Type         string
	Version      string
	// URL is where the Cluster API Operator is told to find its releases. The inventory has none.
	URL string `json:"-"`
}

// Providers returns the inventory, which is empty if clusterctl has never run here.
func (c *Cluster) Providers(ctx context.Context) ([]Provider, error) {
	var list struct{ Items []Provider }
	if err := c.get(ctx, inventoryPath, &list); err != nil && !errors.Is(err, errNotFound) {
		return nil, err
	}
	return list.Items, nil
}
