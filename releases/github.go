package releases

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/matrix"
)

// Listed is a release on GitHub whose files have not been downloaded.
type Listed struct {
	Source  string // github:OWNER/REPO@TAG
	Version matrix.Version

	client  *github.Client
	release *github.Release
}

func (o *Opener) client() *github.Client {
	return github.New(fetch.New(fetch.Options{Offline: o.Offline, Progress: o.Progress}), os.Getenv)
}

// List returns the published releases of github:[HOST/]OWNER/REPO from the lowest version to the highest.
// Pre-releases are among them; drafts, and tags that are not versions, are not.
// For a source with a tag it returns that release alone, whatever it is.
func (o *Opener) List(ctx context.Context, source string) ([]Listed, error) {
	repo, tag, err := github.ParseSource(source)
	if err != nil {
		return nil, err
	}
	client := o.client()
	if tag != "" {
		release, err := client.Release(ctx, repo, tag)
		if err != nil {
			return nil, err
		}
		return []Listed{{repo.At(tag), release.Version, client, release}}, nil
	}
	all, err := client.Releases(ctx, repo)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(r *github.Release) bool { return r.Draft })
	var listed []Listed
	for _, r := range all {
		if !r.Version.IsZero() {
			listed = append(listed, Listed{repo.At(r.Tag), r.Version, client, r})
		}
	}
	if len(listed) == 0 && len(all) > 0 {
		return nil, fmt.Errorf("%s: no release has a version for its tag; name one, as in %s", repo, repo.At(all[len(all)-1].Tag))
	}
	return listed, nil
}

func (o *Opener) openTag(ctx context.Context, source string) (*Release, error) {
	repo, tag, err := github.ParseSource(source)
	if err != nil {
		return nil, err
	}
	if tag == "" {
		return nil, fmt.Errorf("%s: name a release, as in %s", source, repo.At("v1.2.3"))
	}
	listed, err := o.List(ctx, source)
	if err != nil {
		return nil, err
	}
	return listed[0].Open(ctx)
}

// Open downloads the release as Opener.Open would, but seldom needs the API again.
func (l Listed) Open(ctx context.Context) (*Release, error) {
	if l.release == nil {
		return nil, errors.New("the release does not come from Opener.List")
	}
	assets, err := l.client.Assets(ctx, l.release)
	if err != nil {
		return nil, err
	}
	if len(assets) > limits.ArchiveEntries {
		return nil, named(l.Source, limits.ErrArchiveEntries)
	}
	release := &Release{Source: l.Source, Version: l.Version, Files: make([]File, len(assets))}
	var manifests []int
	var size int64
	for i, asset := range assets {
		release.Files[i] = File{l.Source + "/" + asset.Name, asset.Name, sync.OnceValues(func() ([]byte, error) { return l.client.Read(ctx, asset) })}
		if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(asset.Name))) {
			manifests, size = append(manifests, i), size+min(asset.Size, limits.FileBytes)
		}
	}
	if size > limits.ArchiveBytes {
		return nil, named(l.Source, errReleaseBytes)
	}
	if err := l.download(ctx, release.Files, assets, manifests); err != nil {
		return nil, err
	}
	return release, nil
}

var errReleaseBytes = limits.Error(fmt.Sprintf("its YAML and JSON files are larger than the limit of %d MiB for a release", limits.ArchiveBytes>>20))

// download fetches the chosen files in parallel. It stops at the first failure, except that offline it names every absent file.
func (l Listed) download(ctx context.Context, files []File, assets []github.Asset, chosen []int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	absent := make([]error, len(files))
	for _, i := range chosen {
		group.Go(func() error {
			data, err := l.client.Read(ctx, assets[i])
			switch {
			case errors.Is(err, fetch.ErrOffline):
				absent[i] = named(files[i].Path, fetch.ErrOffline)
			case err != nil:
				return named(files[i].Path, err)
			}
			files[i] = NewFile(files[i].Path, files[i].Name, data)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return errors.Join(absent...)
}
