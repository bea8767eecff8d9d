package clusterctl

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/releases"
)

// ErrNoRelease is the cause when a repository lacks a version.
var ErrNoRelease = errors.New("no release")

// Release is a provider release of a plan, with the files that clusterctl would read.
type Release struct {
	*capi.Target

	provider   provider
	repo       *repository
	components *file // nil if the release lacks it
	metadata   *file // likewise
	how        []string
}

// fetch reads the release that p names.
func (r *resolver) fetch(ctx context.Context, repo *repository, p provider, how string, n *notes) (*Release, error) {
	release := &Release{provider: p, repo: repo, how: []string{how}, Target: &capi.Target{
		Label: p.label(), Tag: p.tag, Version: versionOf(p.tag), Namespace: p.namespace,
		Latest: how == latestTag, Prerelease: isPrerelease(p.tag), Digests: map[string]string{},
	}}
	var err error
	if release.components, err = repo.file(ctx, p.tag, repo.components); err != nil {
		return nil, err
	}
	if release.metadata, err = repo.file(ctx, p.tag, metadataName); err != nil {
		return nil, err
	}
	if release.components == nil && release.metadata == nil {
		return nil, fmt.Errorf("%s has %w %s with %s or %s", repo, ErrNoRelease, p.tag, repo.components, metadataName)
	}
	if err := release.readRecords(ctx, n); err != nil {
		return nil, err
	}
	for name, f := range map[string]*file{repo.components: release.components, metadataName: release.metadata} {
		if f != nil && release.Own != nil {
			release.Digests[name] = fmt.Sprintf("%x", sha256.Sum256(f.data))
		}
	}
	if slices.ContainsFunc([]*file{release.components, release.metadata}, func(f *file) bool { return f != nil && strings.HasPrefix(f.path, repo.overrides) }) {
		release.how = append(release.how, "overridden")
	}
	return release, nil
}

// readRecords reads the release's own compatibility.yaml, and that of the newest release, which alone can withdraw it.
func (r *Release) readRecords(ctx context.Context, n *notes) error {
	own, err := r.repo.file(ctx, r.Tag, record.FileName)
	if err != nil {
		n.notChecked(fmt.Sprintf("the %s of %s", record.FileName, r.Label), err)
	} else if r.Own, err = parseRecord(own); err != nil {
		return err
	}
	tags, err := r.newestTags(ctx)
	for _, tag := range tags {
		var f *file
		var newest *capi.Record
		if f, err = r.repo.file(ctx, tag, record.FileName); err == nil {
			newest, err = parseRecord(f)
		}
		if err != nil {
			break
		}
		if newest != nil {
			r.Newest = append(r.Newest, newest)
		}
	}
	if err != nil {
		n.notChecked(fmt.Sprintf("whether %s %s was withdrawn", r.Label, r.Tag), err)
	}
	return nil
}

// readInstalledRecord reads the record of a provider that stays, which says what it needs of those that are upgraded.
func (r *repository) readInstalledRecord(ctx context.Context, installed *capi.Installed, n *notes) {
	own, err := r.file(ctx, installed.Version.Text(), record.FileName)
	if err == nil {
		installed.Own, err = parseRecord(own)
	}
	if err != nil {
		n.notChecked(fmt.Sprintf("the %s of %s", record.FileName, installed.Label), err)
	}
}

// newestTags returns the highest release and the highest final one, but not the release itself.
// For a pinned release of a project that shows no sign of keeping a record, it spends no API quota.
func (r *Release) newestTags(ctx context.Context) (tags []string, err error) {
	if _, isGitHub := r.repo.host.(gitHubHost); isGitHub && !r.Latest && r.Own == nil {
		if tags = descending([]string{r.repo.gitHubLatest(ctx)}); len(tags) == 0 && r.repo.defaultTag != latestTag {
			return nil, errors.New("the newest release cannot be found without API quota")
		}
	}
	if len(tags) == 0 {
		if tags, err = r.repo.versions(ctx); len(tags) == 0 {
			return nil, err
		}
	}
	stable := finals(tags)
	return slices.DeleteFunc(slices.Compact(append(tags[:1], stable[:min(1, len(stable))]...)), func(tag string) bool { return tag == r.Tag }), nil
}

func parseRecord(f *file) (*capi.Record, error) {
	if f == nil {
		return nil, nil
	}
	parsed, err := record.Parse(f.path, f.data)
	if err != nil {
		return nil, err
	}
	return &capi.Record{Record: parsed, Path: f.path}, nil
}

func (r *Release) folder() string {
	if r.components != nil {
		return filepath.Dir(r.components.path)
	}
	return r.repo.folder(r.Tag)
}

// Source returns the files for the engine. It recognises a provider's files by their standard names in one folder,
// so they are given those names; the target keeps the real paths.
func (r *Release) Source() *releases.Release {
	r.Folder = r.folder()
	source := &releases.Release{Source: r.folder(), Version: r.Version}
	if r.components != nil {
		source.Files = append(source.Files, releases.NewFile(r.components.path, r.provider.kind.flag+"-components.yaml", r.components.data))
	}
	if r.metadata != nil {
		r.MetadataPath = r.metadata.path
		source.Files = append(source.Files, releases.NewFile(filepath.Join(r.folder(), metadataName), metadataName, r.metadata.data))
	}
	return source
}

// Holds reports whether a finding's path is one of the release's.
func (r *Release) Holds(path string) bool {
	for _, folder := range []string{r.folder(), r.repo.folder(r.Tag)} {
		if path == folder || filepath.Dir(path) == folder {
			return true
		}
	}
	return r.metadata != nil && path == r.metadata.path || slices.ContainsFunc(r.Newest, func(n *capi.Record) bool { return n.Path == path })
}

// Summary returns the release's line in a report. Its Source must have been loaded.
func (r *Release) Summary() result.Provider {
	return result.Provider{Label: r.Label, Version: r.Tag, Contract: r.Provider.Contract.Name, Chosen: strings.Join(r.how, ", ")}
}
