package clusterctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/github"
)

// Store downloads for one run. It asks for nothing twice, however many plans are made. It is safe for concurrent use.
type Store struct {
	web     *fetch.Client
	hub     *github.Client
	hubOnce sync.Once
	answers sync.Map // by key, a func() ([]byte, error)
}

// NewStore returns a store that downloads with web.
func NewStore(web *fetch.Client) *Store { return &Store{web: web} }

func (s *Store) once(key string, get func() ([]byte, error)) ([]byte, error) {
	answer, _ := s.answers.LoadOrStore(key, sync.OnceValues(get))
	data, err := answer.(func() ([]byte, error))()
	if errors.Is(err, fetch.ErrNotFound) {
		return nil, absentError{err}
	}
	return data, err
}

// absentError makes a 404 count as a file that does not exist.
type absentError struct{ error }

func (absentError) Is(target error) bool { return target == fs.ErrNotExist }

func (s *Store) download(ctx context.Context, address string) ([]byte, error) {
	return s.once(address, func() ([]byte, error) {
		// A config file holds credentials, which must not end up in the cache.
		response, err := s.web.Do(ctx, fetch.Request{URL: address, NoCache: true})
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	})
}

func (s *Store) github(c *config) *github.Client {
	s.hubOnce.Do(func() {
		s.hub = github.New(s.web, func(name string) string {
			if name == "GITHUB_TOKEN" {
				return cmp.Or(os.Getenv(name), c.variables["github-token"], c.variables["github_token"])
			}
			return os.Getenv(name)
		})
	})
	return s.hub
}

// gitHubHost is a repository's releases.
type gitHubHost struct {
	store *Store
	hub   *github.Client
	repo  github.Repo
}

func (r *resolver) locateGitHub(repo *repository, u *url.URL) error {
	parts := strings.Split(strings.TrimPrefix(u.Path, "/"), "/")
	if len(parts) >= 5 {
		repo.defaultTag, repo.components = parts[3], parts[len(parts)-1]
	}
	if len(parts) < 5 || parts[2] != "releases" || !repo.hasValidDefault() && repo.defaultTag != downloadTag {
		return errors.New("clusterctl needs https://github.com/OWNER/REPO/releases/VERSION/FILE, where VERSION may be latest")
	}
	// clusterctl takes what stands between the version and the file for a folder. Its direct download ignores
	// that folder, and its download through the API looks for it in vain.
	if len(parts) > 5 {
		if err := r.client.require("repository.github-direct", "a URL with download/ in it"); err != nil {
			return err
		}
		if first, _, _ := strings.Cut(os.Getenv("GOPROXY"), ","); first == "off" || first == "direct" {
			return fmt.Errorf("with GOPROXY=%s, clusterctl does not take a URL with download/ in it; write releases/VERSION/FILE", first)
		}
	}
	repo.host = gitHubHost{r.store, r.store.github(r.config), github.Repo{Host: github.PublicHost, Owner: parts[0], Name: parts[1]}}
	return nil
}

func (h gitHubHost) String() string { return h.repo.String() }

func (h gitHubHost) tags(ctx context.Context) ([]string, error) {
	releases, err := h.hub.Releases(ctx, h.repo)
	var tags []string
	for _, release := range releases {
		if !release.Draft {
			tags = append(tags, release.Tag)
		}
	}
	return tags, err
}

func (h gitHubHost) read(ctx context.Context, tag, name string) ([]byte, error) {
	return h.store.once(h.repo.At(tag)+"/"+name, func() ([]byte, error) {
		if name == record.FileName {
			return h.hub.DownloadOptional(ctx, h.repo, tag, name)
		}
		return h.hub.Download(ctx, h.repo, tag, name)
	})
}

// gitHubLatest returns the release that GitHub itself calls the latest, which costs no API quota, or "".
func (r *repository) gitHubLatest(ctx context.Context) string {
	h, isGitHub := r.host.(gitHubHost)
	if !isGitHub {
		return ""
	}
	tag, err := h.store.once(h.repo.At(latestTag), func() ([]byte, error) {
		tag, err := h.hub.Latest(ctx, h.repo)
		return []byte(tag), err
	})
	if err != nil || semantic(string(tag)) == nil {
		return ""
	}
	return string(tag)
}

// gitLabHost is a generic package, whose versions clusterctl cannot list: it knows only the one in the URL.
type gitLabHost struct {
	store  *Store
	base   string
	tag    string
	secret http.Header
}

func (r *resolver) locateGitLab(repo *repository, u *url.URL) error {
	if err := r.client.require("repository.gitlab", "a GitLab URL"); err != nil {
		return err
	}
	parts := strings.Split(strings.TrimPrefix(u.EscapedPath(), "/"), "/")
	if len(parts) != 9 || !slices.Equal(parts[:3], []string{"api", "v4", "projects"}) || !slices.Equal(parts[4:6], []string{"packages", "generic"}) || semantic(parts[7]) == nil {
		return errors.New("clusterctl needs https://gitlab.DOMAIN/api/v4/projects/PROJECT/packages/generic/PACKAGE/VERSION/FILE")
	}
	h := gitLabHost{store: r.store, base: fmt.Sprintf("https://%s/%s", u.Host, strings.Join(parts[:7], "/")), tag: parts[7]}
	if token, _ := r.config.lookup("gitlab-access-token"); token != "" && r.client.has("repository.gitlab-token") {
		h.secret = http.Header{"Authorization": {"Bearer " + token}}
	}
	repo.host, repo.defaultTag, repo.components = h, parts[7], parts[8]
	return nil
}

func (h gitLabHost) String() string { return h.base }

func (h gitLabHost) tags(context.Context) ([]string, error) { return []string{h.tag}, nil }

func (h gitLabHost) read(ctx context.Context, tag, name string) ([]byte, error) {
	address := h.base + "/" + tag + "/" + name
	return h.store.once(address, func() ([]byte, error) { return h.store.web.Get(ctx, address, h.secret) })
}
