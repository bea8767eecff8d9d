package clusterctl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

const (
	latestTag    = "latest"
	downloadTag  = "download" // what clusterctl takes for the version in releases/download/TAG/FILE
	metadataName = "metadata.yaml"
)

// host is where a provider's releases are kept.
type host interface {
	// tags lists the releases, in any order.
	tags(ctx context.Context) ([]string, error)
	// read returns a file of a release, or fs.ErrNotExist.
	read(ctx context.Context, tag, name string) ([]byte, error)
	String() string
}

// repository is a provider's URL, taken apart.
type repository struct {
	host

	label      string
	defaultTag string // latestTag, or a version
	components string // the name of the components file
	overrides  string // the provider's folder of overrides
}

// file is a file of a release. path is for people.
type file struct {
	path string
	data []byte
}

// fetch returns a file from the repository itself, or nil if the release does not have it.
func (r *repository) fetch(ctx context.Context, tag, name string) (*file, error) {
	data, err := r.read(ctx, tag, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return &file{filepath.Join(r.folder(tag), name), data}, nil
}

// file is fetch, unless the overrides folder has the file.
func (r *repository) file(ctx context.Context, tag, name string) (*file, error) {
	if path := filepath.Join(r.overrides, tag, name); exists(path) {
		data, err := limits.ReadFile(path)
		return &file{path, data}, err
	}
	return r.fetch(ctx, tag, name)
}

// folder returns the name under which a release's files are shown.
func (r *repository) folder(tag string) string {
	if folder, isLocal := r.host.(localHost); isLocal {
		return filepath.Join(string(folder), tag)
	}
	return filepath.Join(r.label, tag)
}

// versions returns the tags that are versions, highest first.
func (r *repository) versions(ctx context.Context) ([]string, error) {
	tags, err := r.tags(ctx)
	return descending(tags), err
}

func descending(tags []string) []string {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return semantic(tag) == nil })
	slices.SortStableFunc(tags, func(a, b string) int { return semantic(b).Compare(semantic(a)) })
	return slices.Compact(tags)
}

// localHost is a folder of version folders.
type localHost string

func (h localHost) String() string { return string(h) }

func (h localHost) tags(context.Context) ([]string, error) {
	entries, err := os.ReadDir(string(h))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", h, errors.Unwrap(err))
	}
	var tags []string
	for _, entry := range entries {
		if entry.IsDir() { // clusterctl does not list a symbolic link
			tags = append(tags, entry.Name())
		}
	}
	return tags, nil
}

func (h localHost) read(_ context.Context, tag, name string) ([]byte, error) {
	return limits.ReadFile(filepath.Join(string(h), tag, name))
}

// repository finds a provider in the config file, else in the client's own list.
func (r *resolver) repository(p provider) (*repository, error) {
	e, configured := r.config.providers[p.label()]
	if !configured {
		builtIn, known := r.client.Data.Fact(r.client.Version, "provider."+p.label())
		if !known {
			return nil, r.unknown(p)
		}
		e = entry{url: builtIn, place: "the built-in list"}
	}
	repo := &repository{label: p.label(), overrides: filepath.Join(r.overrides, p.label())}
	address, err := expandPath(e.url, r.client)
	if err == nil {
		err = r.locate(repo, address)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the url of %s: %w", e.place, p.name, err)
	}
	return repo, nil
}

func (r *resolver) unknown(p provider) error {
	problem := fmt.Sprintf("%s knows no %s provider %q", r.client, p.kind.flag, p.name)
	if facts := r.client.Data.Facts("provider." + p.label()); len(facts) > 0 {
		versions := facts[0].Versions
		for _, fact := range facts {
			versions = versions.Union(fact.Versions)
		}
		return fmt.Errorf("%s: clusterctl %s has it built in, and others need it under providers in their config file", problem, versions.Finals())
	}
	labels := r.client.Data.FactNames("provider.")
	for label := range r.config.providers {
		labels = append(labels, "provider."+label)
	}
	var names []string
	for _, label := range slices.Sorted(slices.Values(labels)) {
		if name, found := strings.CutPrefix(label, "provider."+provider{kind: p.kind}.label()); found {
			names = append(names, name)
		}
	}
	return fmt.Errorf("%s%s\nA provider that is not built in goes under providers in clusterctl's config file", problem, suggest.Hint(p.name, names))
}

// locate fills in a repository from its URL. Its errors do not quote the URL, which may hold a password.
func (r *resolver) locate(repo *repository, address string) error {
	u, err := url.Parse(address)
	switch {
	case filepath.IsAbs(address) && (err != nil || len(u.Scheme) == 1):
		return locateFolder(repo, address)
	case err != nil:
		return errors.New("it is neither a URL nor an absolute path")
	case u.Scheme == "file" && runtime.GOOS == "windows":
		return locateFolder(repo, strings.TrimPrefix(u.Path, "/"))
	case u.Scheme == "" || u.Scheme == "file":
		return locateFolder(repo, u.Path)
	case u.Scheme == "https" && u.Host == "github.com":
		return r.locateGitHub(repo, u)
	case u.Scheme == "https" && strings.HasPrefix(u.Host, "gitlab."):
		return r.locateGitLab(repo, u)
	}
	return errors.New("clusterctl reads only from https://github.com, https://gitlab.DOMAIN and local folders")
}

func locateFolder(repo *repository, path string) error {
	release := filepath.Dir(path)
	folder := filepath.Dir(release)
	repo.host, repo.defaultTag, repo.components = localHost(folder), filepath.Base(release), filepath.Base(path)
	if !filepath.IsAbs(path) || filepath.Base(folder) != repo.label || !repo.hasValidDefault() {
		return fmt.Errorf("clusterctl needs an absolute path that ends in %s/VERSION/FILE, where VERSION may be latest", repo.label)
	}
	return nil
}

func (r *repository) hasValidDefault() bool {
	return r.defaultTag == latestTag || semantic(r.defaultTag) != nil
}
