package releases

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/matrix"
)

func (o *Opener) listGitHub(ctx context.Context, source, name string) ([]Listed, error) {
	repo, tag, err := github.ParseSource(source)
	if err != nil {
		return nil, err
	}
	client := o.session.github
	if tag != "" {
		release, err := client.Release(ctx, repo, tag)
		if err != nil {
			return nil, err
		}
		return []Listed{gitHubRelease{client, release, release.Version, ""}.listed()}, nil
	}
	if name != "" {
		// A repository of charts can have thousands of releases, and its tags take one request.
		if tagged, err := listTagged(ctx, client, repo, name); len(tagged) > 0 || err != nil {
			return tagged, err
		}
	}
	all, err := client.Releases(ctx, repo)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(r *github.Release) bool { return r.Draft })
	if name != "" {
		return listArchives(client, all, name), nil
	}
	var listed []Listed
	for _, r := range all {
		if !r.Version.IsZero() {
			listed = append(listed, gitHubRelease{client, r, r.Version, ""}.listed())
		}
	}
	if client.IsCut(repo) {
		tagged, err := listTagged(ctx, client, repo, "")
		if err != nil {
			return nil, err
		}
		listed = append(listed, slices.DeleteFunc(tagged, func(l Listed) bool {
			return slices.ContainsFunc(all, func(r *github.Release) bool { return repo.At(r.Tag) == l.Source })
		})...)
		sortListed(listed)
	}
	if len(listed) == 0 && len(all) > 0 {
		return nil, fmt.Errorf("%s: %w; name one, as in %s", repo, github.ErrNoVersions, repo.At(all[len(all)-1].Tag))
	}
	return listed, nil
}

// listTagged goes by the tags of a product, such as NAME-1.2.3, or for no name by those that are only a version.
// Opening one that has no release, or none with a chart, fails with github.ErrOnlyTag.
func listTagged(ctx context.Context, client *github.Client, repo github.Repo, name string) ([]Listed, error) {
	names, err := client.Tags(ctx, repo, name)
	if errors.Is(err, fetch.ErrNotFound) || errors.Is(err, fetch.ErrOffline) {
		return nil, nil // the list of releases may serve, or says what is wrong
	}
	var listed []Listed
	for _, tag := range git.IndexTags(names).Of(name, "") {
		listed = append(listed, newListed(repo.At(tag.Name), tag.Version, func(ctx context.Context) (*Release, error) {
			release, err := client.Published(ctx, repo, tag.Name)
			if err != nil {
				return nil, err
			}
			if name == "" {
				return gitHubRelease{client, release, tag.Version, ""}.open(ctx)
			}
			archives := listArchives(client, []*github.Release{release}, name)
			if len(archives) == 0 {
				return nil, named(repo.At(tag.Name), github.ErrOnlyTag)
			}
			return archives[0].Open(ctx)
		}))
	}
	sortListed(listed)
	return listed, err
}

// listArchives goes by the attached NAME-VERSION.tgz, whatever the release's tag.
func listArchives(client *github.Client, published []*github.Release, name string) []Listed {
	var listed []Listed
	for _, r := range published {
		for _, asset := range r.AssetNames() {
			rest, hasName := strings.CutPrefix(asset, name+"-")
			text, isArchive := strings.CutSuffix(rest, ".tgz")
			if version, err := matrix.ParseVersion(text); hasName && isArchive && err == nil {
				listed = append(listed, gitHubRelease{client, r, version, asset}.listed())
			}
		}
	}
	sortListed(listed)
	return listed
}

func (o *Opener) openGitHub(ctx context.Context, source string) (*Release, error) {
	repo, tag, err := github.ParseSource(source)
	if err != nil {
		return nil, err
	}
	if tag == "" {
		return nil, fmt.Errorf("%s: name a release, as in %s", source, repo.At("v1.2.3"))
	}
	listed, err := o.listGitHub(ctx, source, "")
	if err != nil {
		return nil, err
	}
	return listed[0].Open(ctx)
}

// gitHubRelease is a release on GitHub whose files have not been downloaded.
type gitHubRelease struct {
	client  *github.Client
	release *github.Release
	version matrix.Version
	only    string // the name of the one asset that counts, or "" for all
}

func (l gitHubRelease) source() string { return l.release.Repo.At(l.release.Tag) }

func (l gitHubRelease) listed() Listed { return newListed(l.source(), l.version, l.open) }

// open seldom needs the API again.
func (l gitHubRelease) open(ctx context.Context) (*Release, error) {
	assets, err := l.client.Assets(ctx, l.release)
	if err != nil {
		return nil, err
	}
	if l.only != "" {
		assets = slices.DeleteFunc(assets, func(a github.Asset) bool { return a.Name != l.only })
	}
	if len(assets) > limits.ArchiveEntries {
		return nil, named(l.source(), limits.ErrArchiveEntries)
	}
	release := &Release{Source: l.source(), Version: l.version, Files: make([]File, len(assets))}
	var manifests []int
	var size int64
	for i, asset := range assets {
		release.Files[i] = File{l.source() + "/" + asset.Name, asset.Name, sync.OnceValues(func() ([]byte, error) { return l.client.Read(ctx, asset) })}
		if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(asset.Name))) {
			manifests = append(manifests, i)
			size += min(asset.Size, limits.FileBytes)
		}
	}
	if size > limits.ArchiveBytes {
		return nil, named(l.source(), errReleaseBytes)
	}
	if err := l.download(ctx, release.Files, assets, manifests); err != nil {
		return nil, err
	}
	return release, nil
}

var errReleaseBytes = limits.Error(fmt.Sprintf("its YAML and JSON files are larger than the limit of %d MiB for a release", limits.ArchiveBytes>>20))

// download fetches the chosen files in parallel. It stops at the first failure, except that offline it names every absent file.
func (l gitHubRelease) download(ctx context.Context, files []File, assets []github.Asset, chosen []int) error {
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
