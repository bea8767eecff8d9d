package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// previousInRepository opens the release before this one in the policy's repository. Where nobody can expect one,
// it says why not. Any other failure is an error: a gate must not pass because the network was down.
func previousInRepository(ctx context.Context, opener *releases.Opener, policy *matrix.Policy, current, wanted matrix.Version) (previous *releases.Release, whyNot string, err error) {
	if current.IsZero() && wanted.IsZero() {
		return nil, "the release's version is unknown; give it with --release", nil
	}
	repository := policy.Repository()
	switch previous, err = history.Previous(ctx, opener, repository, current, wanted, policy); {
	case errors.Is(err, history.ErrNoPrevious):
		return nil, fmt.Sprintf("%s has no release below %s", repository, current.Text()), nil
	case errors.Is(err, fetch.ErrOffline):
		return nil, fmt.Sprintf("--offline, and the cache does not hold it from %s; give its files with --previous", repository), nil
	case err != nil:
		return nil, "", fmt.Errorf("the previous release, from `repository` in %s: %w", policy.Path(), err)
	}
	return previous, "", nil
}
