package github

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/matrix"
)

// ErrNoVersions is the cause when a repository has releases, and none of their tags is a version.
var ErrNoVersions = errors.New("no release has a version for its tag")

// Release is a release as GitHub describes it.
type Release struct {
	Repo       Repo
	Tag        string
	Version    matrix.Version // zero if the tag is not a version
	Draft      bool
	Prerelease bool // the checkbox, which clusterctl ignores; Version.IsPrerelease goes by the tag
	Body       string
	URL        string // of its web page

	id     int64
	assets []*gogithub.ReleaseAsset
}

func newRelease(repo Repo, r *gogithub.RepositoryRelease) *Release {
	version, _ := matrix.ParseVersion(r.GetTagName()) // a tag need not be a version
	return &Release{
		Repo: repo, Tag: r.GetTagName(), Version: version, Draft: r.GetDraft(), Prerelease: r.GetPrerelease(),
		Body: r.GetBody(), URL: r.GetHTMLURL(), id: r.GetID(), assets: r.Assets,
	}
}

type listing struct {
	mu       sync.Mutex
	done     bool
	isCut    bool
	releases []*Release
}

// Releases lists every release that GitHub will list (see IsCut), one for each tag, from the lowest version to the highest, after the tags
// that are no versions. Drafts are there if the token may push. The caller must not change the releases.
func (c *Client) Releases(ctx context.Context, repo Repo) ([]*Release, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, err
	}
	known, _ := c.listings.LoadOrStore(repo, &listing{})
	l := known.(*listing)
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.done {
		l.releases, err = s.list(ctx)
		l.isCut = errors.Is(err, errListCut)
		if err != nil && !l.isCut {
			return nil, s.explain(repo.String(), err)
		}
		l.done = true
	}
	return slices.Clone(l.releases), nil
}

// IsCut reports whether Releases has returned only the newest releases, since GitHub lists no more than 1,000.
func (c *Client) IsCut(repo Repo) bool {
	known, found := c.listings.Load(repo)
	if !found {
		return false
	}
	l := known.(*listing)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.isCut
}

func (s *session) list(ctx context.Context) ([]*Release, error) {
	listed, err := everyPage(func(page gogithub.ListOptions) ([]*gogithub.RepositoryRelease, *gogithub.Response, error) {
		return s.rest.Repositories.ListReleases(ctx, s.repo.Owner, s.repo.Name, &page)
	})
	if errors.Is(err, fetch.ErrNotFound) {
		return nil, s.notFound("no such repository on "+s.web.Host, "a private one needs a token that may read it")
	}
	var releases []*Release
	for _, r := range listed {
		if r.GetTagName() != "" {
			releases = append(releases, newRelease(s.repo, r))
		}
	}
	// Drafts may share a tag with each other and with a published release. That one wins, and else the newest.
	slices.SortFunc(releases, func(a, b *Release) int {
		return cmp.Or(a.Version.Compare(b.Version), strings.Compare(a.Tag, b.Tag), cmp.Compare(a.draftRank(), b.draftRank()), cmp.Compare(b.id, a.id))
	})
	return slices.CompactFunc(releases, func(a, b *Release) bool { return a.Tag == b.Tag }), err
}

func (r *Release) draftRank() int {
	if r.Draft {
		return 1
	}
	return 0
}

// Release returns the release of a tag, which may be a draft.
func (c *Client) Release(ctx context.Context, repo Repo, tag string) (*Release, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, err
	}
	release, err := s.find(ctx, tag)
	if err != nil {
		return nil, s.explain(repo.At(tag), err)
	}
	return release, nil
}

// Latest returns the tag that GitHub shows as the latest release, which need not be the highest version.
// It uses no API quota. For a private repository, or one without a final release, the error is fetch.ErrNotFound.
func (c *Client) Latest(ctx context.Context, repo Repo) (string, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return "", err
	}
	response, err := c.web.Do(ctx, fetch.Request{
		URL:    s.web.JoinPath(repo.Owner, repo.Name, "releases", "latest").String(),
		StopAt: func(next *url.URL) bool { return !strings.HasSuffix(next.Path, "/releases/latest") }, // a rename comes first
	})
	if err != nil {
		return "", s.explain(repo.String(), err)
	}
	if _, tag, _ := strings.Cut(string(response.Body), "/releases/tag/"); isTag(tag) {
		return tag, nil
	}
	return "", s.explain(repo.String(), missing("no release is marked as the latest"))
}

// find asks by tag, and then looks through the list: drafts are only there, and offline it may be all that is cached.
func (s *session) find(ctx context.Context, tag string) (*Release, error) {
	found, _, err := s.rest.Repositories.GetReleaseByTag(ctx, s.repo.Owner, s.repo.Name, url.PathEscape(tag))
	switch {
	case err == nil && found.GetTagName() == tag:
		return newRelease(s.repo, found), nil
	case err == nil:
		return nil, errNotAPI
	case !errors.Is(err, fetch.ErrNotFound) && !errors.Is(err, fetch.ErrOffline):
		return nil, err
	}
	releases, listErr := s.list(ctx)
	if i := slices.IndexFunc(releases, func(r *Release) bool { return r.Tag == tag }); i >= 0 {
		return releases[i], nil
	}
	switch {
	case errors.Is(err, fetch.ErrOffline):
		return nil, err
	case listErr != nil && !errors.Is(listErr, errListCut):
		return nil, listErr
	}
	return nil, s.notFound("no release has that tag"+nearestTag(releases, tag), "a draft shows only to a token that may push")
}

// nearestTag offers the same version in another spelling, such as with a v.
func nearestTag(releases []*Release, tag string) string {
	if wanted, err := matrix.ParseVersion(tag); err == nil {
		for _, r := range releases {
			if !r.Version.IsZero() && r.Version.Compare(wanted) == 0 {
				return " (did you mean " + r.Tag + "?)"
			}
		}
	}
	return ""
}
