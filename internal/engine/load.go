package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Load reads and parses the files of a request.
func Load(ctx context.Context, request Request) (*Run, error) {
	if len(request.Sources) == 0 {
		return nil, fmt.Errorf("%w: no files were given", ErrNothingToCheck)
	}
	run, loader, err := loadSources(ctx, request, cmp.Or(request.Version, request.Sources[0].Version))
	if err != nil {
		return nil, err
	}
	if err := requireFiles(run.Set, request.Sources); err != nil {
		return nil, err
	}
	if request.Gate {
		if err := requireVersion(run.Set); err != nil {
			return nil, err
		}
	}
	if len(request.CRDs) > 0 {
		if run.Set.CRDs, err = loader.Load(ctx, request.CRDs, matrix.Version{}); err == nil {
			err = requireFiles(run.Set.CRDs, request.CRDs)
		}
		if err != nil {
			return nil, fmt.Errorf("--crds: %w", err)
		}
	}
	if request.Previous != nil {
		previous := []*releases.Release{request.Previous}
		if run.Previous, err = loader.Load(ctx, previous, request.PreviousVersion); err == nil {
			err = requireFiles(run.Previous, previous)
		}
		if err != nil {
			return nil, fmt.Errorf("the previous release: %w", err)
		}
	}
	return run, nil
}

// loadSources loads the files under the promises for a release, since a promised client may read them differently.
// If the files then name another version, as a chart does, it starts again with that one's promises.
func loadSources(ctx context.Context, request Request, release matrix.Version) (*Run, *artifact.Loader, error) {
	run, loader, err := start(request)
	if err == nil && request.Gate {
		err = run.askPolicy(loader, release)
	}
	if err == nil {
		run.Set, err = loader.Load(ctx, request.Sources, request.Version)
	}
	if err != nil {
		return nil, nil, err
	}
	before, _ := request.Policy.Supports(release)
	if after, _ := request.Policy.Supports(run.Set.Version); request.Gate && !slices.EqualFunc(before, after, sameRequirement) {
		return loadSources(ctx, request, run.Set.Version)
	}
	return run, loader, nil
}

func sameRequirement(a, b matrix.Requirement) bool {
	return a.Client == b.Client && a.Versions.Equal(b.Versions)
}

// requireFiles refuses a folder or archive of which nothing was checked, and a run that checks nothing at all.
func requireFiles(set *artifact.Set, sources []*releases.Release) error {
	checked := map[string]bool{}
	for _, f := range set.Files {
		checked[f.Path] = true
	}
	for _, source := range sources {
		found := source.Single && len(set.Files) > 0 || set.HasChartFrom(source)
		for _, file := range source.Files {
			found = found || checked[file.Path]
		}
		switch {
		case found:
		case len(source.Files) == 0:
			return fmt.Errorf("%s: %w: it holds no files", source.Source, ErrNothingToCheck)
		case source.Single:
			return fmt.Errorf("%s: %w: it holds no Kubernetes objects", source.Source, ErrNothingToCheck)
		default:
			return fmt.Errorf("%s: %w: none of its files holds Kubernetes objects", source.Source, ErrNothingToCheck)
		}
	}
	return nil
}

// requireVersion refuses to gate a provider whose version is unknown: its series decides the contract.
func requireVersion(set *artifact.Set) error {
	for _, provider := range set.Providers {
		if provider.Version.IsZero() {
			return fmt.Errorf("%s: the release's version is unknown; give it with --release", set.Source)
		}
	}
	return nil
}
