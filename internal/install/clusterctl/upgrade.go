package clusterctl

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
)

// history is what an upgrade knows of a provider: its tags, and the metadata of the highest, which it uses for all.
type history struct {
	tags     []string // highest first
	metadata *file    // nil if the highest release lacks it
	series   []capi.Series
}

func (r *repository) history(ctx context.Context) (h history, err error) {
	if h.tags, err = r.versions(ctx); err != nil {
		return h, err
	}
	if len(h.tags) == 0 {
		return h, fmt.Errorf("%s has no release that is named like v1.2.3", r)
	}
	if h.metadata, err = r.file(ctx, h.tags[0], metadataName); h.metadata != nil {
		h.series = capi.SeriesIn(h.metadata.data)
	}
	return h, err
}

func (r *resolver) planUpgrade(ctx context.Context, plan *Plan, named []provider, clusterRead bool) error {
	switch contract := plan.Install.Contract; {
	case (contract == "") == (len(named) == 0):
		return errors.New("clusterctl upgrade apply takes either --contract or providers")
	case contract != "" && !clusterRead:
		return errors.New("what --contract upgrades depends on the cluster, which was not read; name each provider and its version instead")
	case !clusterRead:
		plan.Unchecked = append(plan.Unchecked, result.Unchecked{What: "the step from the installed versions", Reason: "the cluster was not read"})
	}
	all := slices.Clone(named)
	for _, p := range r.installed {
		if !slices.ContainsFunc(named, func(other provider) bool { return other.label() == p.label() }) {
			all = append(all, provider{kind: p.kind, name: p.name, namespace: p.namespace})
		}
	}
	sortByKind(all)
	return plan.gather(all, func(p provider, n *notes) (*Release, error) { return r.forUpgrade(ctx, plan.Install, p, n) })
}

// forUpgrade returns nil for a provider that stays as it is. p has a tag if the command names it.
func (r *resolver) forUpgrade(ctx context.Context, install *capi.Install, p provider, n *notes) (*Release, error) {
	repo, err := r.repository(p)
	var h history
	if err == nil {
		h, err = repo.history(ctx)
	}
	current, how := install.Current(p.label(), p.namespace), "pinned"
	switch {
	case err != nil && (install.Contract != "" || repo == nil && p.tag != ""):
		return nil, err
	case err != nil:
		n.notChecked("the newest release of "+p.label()+", whose metadata.yaml an upgrade reads", err)
	case current != nil:
		current.Contract = contractOf(h.series, current.Version.String())
		if obstacle := r.obstacleToUpgrade(repo, h, current); obstacle != nil {
			n.obstacles = append(n.obstacles, *obstacle)
		}
	}
	if install.Contract != "" {
		p.tag, how = r.highestFor(h, install.Contract, current), "latest for the contract"
	}
	if p.tag == "" {
		if err == nil && current != nil {
			repo.readInstalledRecord(ctx, current, n)
		}
		return nil, nil
	}
	release, err := r.fetch(ctx, repo, p, how, n)
	if err != nil {
		return nil, err
	}
	if h.metadata != nil {
		release.metadata = h.metadata
	}
	if current != nil {
		release.how = append(release.how, "from "+current.Version.Text())
	}
	return release, nil
}

// highestFor returns the highest final release above the installed one that fits a contract, or "".
func (r *resolver) highestFor(h history, contract string, current *capi.Installed) string {
	for _, tag := range finals(h.tags) {
		if versionOf(tag).Compare(current.Version) > 0 && capi.Admits(r.client.Data, r.client.Version, contract, contractOf(h.series, tag)) {
			return tag
		}
	}
	return ""
}

func (r *resolver) obstacleToUpgrade(repo *repository, h history, current *capi.Installed) *capi.Obstacle {
	if h.metadata == nil {
		if r.knowsSeries(repo, h.tags[0]) {
			return nil
		}
		return &capi.Obstacle{
			Path: filepath.Join(repo.folder(h.tags[0]), metadataName), Certain: true,
			Cause: fmt.Sprintf("an upgrade reads the metadata.yaml of the highest release, and %s has none", h.tags[0]),
		}
	}
	for _, tag := range append([]string{current.Version.String()}, h.tags...) {
		if versionOf(tag).Compare(current.Version) >= 0 && contractOf(h.series, tag) == "" {
			return &capi.Obstacle{
				Path: h.metadata.path, Certain: true,
				Cause: fmt.Sprintf("an upgrade needs the highest release's metadata to list every series from the installed one on, and it lacks that of %s", tag),
			}
		}
	}
	return nil
}
