package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/fetch"
	"github.com/compatctl/compatctl/internal/history"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// namedPrevious opens the source that --previous gives. In a repository, version picks the release, unless it is zero.
func namedPrevious(ctx context.Context, opener *releases.Opener, source string, version, current matrix.Version) (*releases.Release, error) {
	if version.IsZero() || !releases.IsRemote(source) || strings.Contains(source, "@") {
		return opener.OpenPrevious(ctx, source, current)
	}
	listed, err := opener.List(ctx, source)
	if err != nil {
		return nil, err
	}
	for _, release := range listed {
		if release.Version.Compare(version) == 0 {
			return release.Open(ctx)
		}
	}
	return nil, fmt.Errorf("%s has published no release %s", source, version.Text())
}

// previousInRepository opens the release before this one in the policy's repository. Where nobody can expect one,
// it says why not. Any other failure is an error: a gate must not pass because the network was down.
func previousInRepository(ctx context.Context, opener *releases.Opener, policy *matrix.Policy, current matrix.Version) (previous *releases.Release, whyNot string, err error) {
	if current.IsZero() {
		return nil, "the release's version is unknown; give it with --release", nil
	}
	repository := policy.Repository()
	switch previous, err = history.Previous(ctx, opener, policy, current); {
	case errors.Is(err, releases.ErrNoPrevious):
		return nil, fmt.Sprintf("%s has no release below %s", repository, current.Text()), nil
	case errors.Is(err, fetch.ErrOffline):
		return nil, fmt.Sprintf("--offline, and the cache does not hold it from %s; give its files with --previous", repository), nil
	case err != nil:
		return nil, "", fmt.Errorf("the previous release, from `repository` in %s: %w", policy.Path(), err)
	}
	return previous, "", nil
}
