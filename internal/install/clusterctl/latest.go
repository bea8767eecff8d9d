package clusterctl

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/compatctl/compatctl/internal/format/capi"
)

// choice is what clusterctl makes of "latest". If it would stop, the obstacle says why, and tag is how far it got.
type choice struct {
	tag      string
	obstacle *capi.Obstacle
}

func (r *resolver) latest(ctx context.Context, repo *repository) (choice, error) {
	tags, err := repo.versions(ctx)
	if err != nil {
		return choice{}, err
	}
	if len(tags) == 0 {
		return choice{}, fmt.Errorf("%s has no release that is named like v1.2.3", repo)
	}
	return r.latestAmong(ctx, repo, tags, true)
}

// latestAmong applies the client's rule to tags, highest first. If they are not complete, every series is taken to have a first release.
func (r *resolver) latestAmong(ctx context.Context, repo *repository, tags []string, complete bool) (choice, error) {
	if r.client.has("latest.prefers-finals") {
		tags = slices.Concat(finals(tags), slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !isPrerelease(tag) }))
	}
	if !r.client.has("latest.follows-contract") {
		return choice{tag: tags[0]}, nil
	}
	newest, metadata, err := r.firstWithMetadata(ctx, repo, tags)
	if err != nil || metadata == nil {
		return newest, err
	}
	series, listed := r.ownSeries(capi.SeriesIn(metadata.data))
	if !listed || inSeries(newest.tag, series) {
		return newest, nil
	}
	if !complete {
		tags = append(tags, fmt.Sprintf("v%d.%d.0", series.Major, series.Minor))
	}
	if tags = slices.DeleteFunc(tags, func(tag string) bool { return !inSeries(tag, series) }); len(tags) == 0 {
		return choice{newest.tag, &capi.Obstacle{Path: metadata.path, Certain: true, Cause: fmt.Sprintf(
			"the newest release sends %s to the series %d.%d for the contract %s, and that series has no release", r.client, series.Major, series.Minor, series.Contract),
		}}, nil
	}
	chosen, _, err := r.firstWithMetadata(ctx, repo, tags)
	chosen.obstacle = cmp.Or(chosen.obstacle, newest.obstacle)
	return chosen, err
}

// obstacleToPin returns what stops clusterctl as it resolves "latest" for a provider that is pinned, or nil.
// It lists the releases, which costs API quota, only if the newest release looks broken.
func (r *resolver) obstacleToPin(ctx context.Context, repo *repository, pinned string) (*capi.Obstacle, error) {
	if !r.client.has("latest.follows-contract") {
		return nil, nil
	}
	if newest := repo.gitHubLatest(ctx); newest != "" {
		if chosen, err := r.latestAmong(ctx, repo, descending([]string{newest, pinned}), false); err != nil || chosen.obstacle == nil {
			return nil, err
		}
	}
	chosen, err := r.latest(ctx, repo)
	return chosen.obstacle, err
}

func finals(tags []string) []string { return slices.DeleteFunc(slices.Clone(tags), isPrerelease) }

func inSeries(tag string, series capi.Series) bool {
	v := semantic(tag)
	return v != nil && v.Major() == series.Major && v.Minor() == series.Minor
}

// firstWithMetadata returns the first tag, or for a client that skips releases without metadata, the first that has it.
func (r *resolver) firstWithMetadata(ctx context.Context, repo *repository, tags []string) (choice, *file, error) {
	fact, _ := r.client.Data.Fact(r.client.Version, "latest.candidates")
	tries, _ := strconv.Atoi(fact)
	lacking := &capi.Obstacle{Path: filepath.Join(repo.folder(tags[0]), metadataName), Cause: "the release " + tags[0] + " has no metadata.yaml"}
	for i, tag := range tags[:min(len(tags), max(tries, 1))] {
		metadata, err := repo.fetch(ctx, tag, metadataName)
		if err != nil {
			return choice{}, nil, err
		}
		if metadata == nil {
			continue
		}
		// Only GitHub's 404 is sure to be passed over.
		if _, isLocal := repo.host.(localHost); i == 0 || !isLocal {
			lacking = nil
		}
		return choice{tag, lacking}, metadata, nil
	}
	if r.knowsSeries(repo, tags[0]) {
		lacking = nil
	}
	return choice{tags[0], lacking}, nil, nil
}

// knowsSeries reports whether the client has a release's series built in, and so needs no metadata for it.
func (r *resolver) knowsSeries(repo *repository, tag string) bool {
	v := semantic(tag)
	return r.client.has(fmt.Sprintf("builtin.%s.%d.%d", repo.label, v.Major(), v.Minor()))
}

// ownSeries returns the series that a metadata file gives for the client's contract.
func (r *resolver) ownSeries(all []capi.Series) (capi.Series, bool) {
	contract := r.client.contract()
	all = slices.DeleteFunc(all, func(s capi.Series) bool { return s.Contract != contract })
	switch {
	case len(all) == 0:
		return capi.Series{}, false
	case !r.client.has("latest.newest-series"):
		return all[0], true
	}
	return slices.MaxFunc(all, func(a, b capi.Series) int {
		return cmp.Or(cmp.Compare(a.Major, b.Major), cmp.Compare(a.Minor, b.Minor))
	}), true
}

// contractOf returns the contract that a list of series gives a tag, or "".
func contractOf(series []capi.Series, tag string) string {
	if i := slices.IndexFunc(series, func(s capi.Series) bool { return inSeries(tag, s) }); i >= 0 {
		return series[i].Contract
	}
	return ""
}
