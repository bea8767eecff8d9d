package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/releases"
)

// loadCRDs loads the extra CRDs of the request, of its policy file and of the cluster, which may be nil.
// It returns nil if there are none.
func loadCRDs(ctx context.Context, loader *artifact.Loader, request Request, live *releases.Release) (*artifact.Set, error) {
	sources := slices.Clone(request.CRDs)
	origin := "--crds"
	for _, name := range request.Policy.CRDs() {
		origin = request.Policy.Path() + ": crds"
		source, err := cmp.Or(request.Opener, &releases.Opener{}).Open(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", origin, err)
		}
		sources = append(sources, source)
	}
	if live != nil {
		sources = append(sources, live)
	}
	if len(sources) == 0 {
		return nil, nil
	}
	if len(request.CRDs) > 0 {
		origin = "--crds"
	}
	set, err := loadSet(ctx, loader, artifact.Input{Sources: sources})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return set, nil
}
