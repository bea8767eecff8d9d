package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/fetch"
	"github.com/compatctl/compatctl/internal/history"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// versionOf returns the version under judgement, or the zero Version. A chart's is in its files.
func versionOf(ctx context.Context, release *releases.Release, options compat.Options) (matrix.Version, error) {
	if known := cmp.Or(options.Release, release.Version); !known.IsZero() {
		return known, nil
	}
	run, err := engine.Load(ctx, engine.Request{Sources: []*releases.Release{release}, Policy: options.Policy})
	if err != nil {
		return matrix.Version{}, err
	}
	return run.Set.Version, nil
}

// previousInRepository opens the release before this one in the policy's repository. Where nobody can expect one,
// it says why not. Any other failure is an error: a gate must not pass because the network was down.
func previousInRepository(ctx context.Context, opener *releases.Opener, release *releases.Release, options compat.Options) (previous *releases.Release, whyNot string, err error) {
	current, err := versionOf(ctx, release, options)
	if err != nil {
		return nil, "", err
	}
	if current.IsZero() {
		return nil, "the release's version is unknown; give it with --release", nil
	}
	repository := options.Policy.Repository()
	switch previous, err = history.Previous(ctx, opener, options.Policy, current); {
	case errors.Is(err, releases.ErrNoPrevious):
		return nil, fmt.Sprintf("%s has no release below %s", repository, current.Text()), nil
	case errors.Is(err, fetch.ErrOffline):
		return nil, fmt.Sprintf("--offline, and the cache does not hold it from %s; give its files with --previous", repository), nil
	case err != nil:
		return nil, "", fmt.Errorf("the previous release, from `repository` in %s: %w", options.Policy.Path(), err)
	}
	return previous, "", nil
}
