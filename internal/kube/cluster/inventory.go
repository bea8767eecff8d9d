package cluster

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
)

const (
	inventoryPath = "/apis/clusterctl.cluster.x-k8s.io/v1alpha3/providers"
	crdPath       = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"
	parallelReads = 8
)

// Provider is an entry of clusterctl's inventory.
type Provider struct {
	Metadata     struct{ Namespace string }
	ProviderName string
	Type         string
	Version      string
}

// Providers returns the inventory, which is empty if clusterctl has never run here.
func (c *Cluster) Providers(ctx context.Context) ([]Provider, error) {
	var list struct{ Items []Provider }
	if err := c.get(ctx, inventoryPath, &list); err != nil && !errors.Is(err, errNotFound) {
		return nil, err
	}
	return list.Items, nil
}

// CRD is what the cluster says of a CustomResourceDefinition.
type CRD struct {
	Storage string   // the version in which objects are written now
	Stored  []string // status.storedVersions: every version in which objects may still be stored
}

// CRDs returns, by name, those of the named CRDs that the cluster has.
func (c *Cluster) CRDs(ctx context.Context, names []string) (map[string]CRD, error) {
	found := map[string]CRD{}
	var lock sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, name := range names {
		group.Go(func() error {
			crd, err := c.crd(ctx, name)
			if errors.Is(err, errNotFound) {
				return nil
			}
			lock.Lock()
			defer lock.Unlock()
			found[name] = crd
			return err
		})
	}
	return found, group.Wait()
}

func (c *Cluster) crd(ctx context.Context, name string) (CRD, error) {
	var object struct {
		Spec struct {
			Versions []struct {
				Name    string
				Storage bool
			}
		}
		Status struct{ StoredVersions []string }
	}
	err := c.get(ctx, crdPath+name, &object)
	crd := CRD{Stored: object.Status.StoredVersions}
	for _, version := range object.Spec.Versions {
		if version.Storage {
			crd.Storage = version.Name
		}
	}
	return crd, err
}
