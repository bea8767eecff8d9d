package oci

import (
	"context"
	"sync"

	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/compatctl/compatctl/internal/source/helmhome"
)

// logins are the credentials that Helm and Docker have stored, each for one host. Nothing else is ever sent to a
// registry: in CI, a pull request chooses which registries are asked.
type logins struct {
	once   sync.Once
	stores []credentials.Store
}

// find is called only when a registry asks for a login. A store that cannot be read counts as empty, since most
// registries ask even for public charts, and then take an anonymous login.
func (l *logins) find(ctx context.Context, host string) (auth.Credential, error) {
	l.once.Do(func() {
		if path := helmhome.RegistryConfig(); path != "" {
			if store, err := credentials.NewStore(path, credentials.StoreOptions{}); err == nil {
				l.stores = append(l.stores, store)
			}
		}
		if store, err := credentials.NewStoreFromDocker(credentials.StoreOptions{}); err == nil {
			l.stores = append(l.stores, store)
		}
	})
	for _, store := range l.stores {
		if found, err := credentials.Credential(store)(ctx, host); err == nil && found != auth.EmptyCredential {
			return found, nil
		}
	}
	return auth.EmptyCredential, nil
}
