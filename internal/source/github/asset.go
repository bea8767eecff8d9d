package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/fetch"
)

// assetPageSize is the length from which the list of assets inside a release may have been cut to one page.
const assetPageSize = 30

var (
	errWebPage   = errors.New("the answer is a web page, not the file; is a proxy or a sign-in page in the way?")
	errWrongSize = errors.New("the download is cut short, or the file was just replaced")
)

// Asset is a file of a release.
type Asset struct {
	Name string
	Size int64 // negative if the server did not say

	release    *Release
	id         int64
	unfinished bool
}

// Assets lists the files of a release by name. For most releases it needs no request.
func (c *Client) Assets(ctx context.Context, release *Release) ([]Asset, error) {
	s, err := c.session(release.Repo, forReading)
	if err != nil {
		return nil, err
	}
	assets, err := s.assets(ctx, release, len(release.assets) >= assetPageSize || release.assets == nil)
	if err != nil {
		return nil, s.explain(release.Repo.At(release.Tag), err)
	}
	return assets, nil
}

func (s *session) assets(ctx context.Context, release *Release, paged bool) (assets []Asset, err error) {
	listed := release.assets
	if paged {
		listed, err = everyPage(func(page gogithub.ListOptions) ([]*gogithub.ReleaseAsset, *gogithub.Response, error) {
			return s.rest.Repositories.ListReleaseAssets(ctx, s.repo.Owner, s.repo.Name, release.id, &page)
		})
	}
	for _, a := range listed {
		if name := a.GetName(); strings.Trim(name, ".") == "" || strings.ContainsAny(name, `/\`) {
			return nil, fmt.Errorf("the server lists a file with the impossible name %q", name)
		}
		asset := Asset{Name: a.GetName(), Size: -1, release: release, id: a.GetID(), unfinished: a.State != nil && *a.State != "uploaded"}
		if a.Size != nil {
			asset.Size = int64(*a.Size)
		}
		assets = append(assets, asset)
	}
	slices.SortStableFunc(assets, func(a, b Asset) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(assets, func(a, b Asset) bool { return a.Name == b.Name }), err
}

// Read downloads a listed asset. Its error does not name the asset's release.
func (c *Client) Read(ctx context.Context, asset Asset) ([]byte, error) {
	s, err := c.session(asset.release.Repo, forReading)
	if err != nil {
		return nil, err
	}
	if err := asset.readable(); err != nil {
		return nil, err
	}
	if asset.release.Draft {
		data, err := s.throughAPI(ctx, asset)
		return data, s.advise(err)
	}
	data, err := s.direct(ctx, asset.release.Tag, asset)
	if apiMayServe(err) {
		if second, secondErr := s.throughAPI(ctx, asset); !errors.Is(err, fetch.ErrOffline) || secondErr == nil {
			data, err = second, secondErr
		}
	}
	return data, s.advise(err)
}

// Download returns one file of a release. For a published release of a public repository it uses no API quota,
// nor, without a token, for a file that is absent. If the release or the file is absent, the error is fetch.ErrNotFound.
func (c *Client) Download(ctx context.Context, repo Repo, tag, name string) ([]byte, error) {
	return c.download(ctx, repo, tag, name, true)
}

// DownloadOptional is Download for a file that most releases lack. Its absence costs no API quota even with a token,
// unless an earlier Download has shown that the release is a draft or private.
func (c *Client) DownloadOptional(ctx context.Context, repo Repo, tag, name string) ([]byte, error) {
	_, hidden := c.hidden.Load(repo.At(tag))
	return c.download(ctx, repo, tag, name, hidden)
}

func (c *Client) download(ctx context.Context, repo Repo, tag, name string, mayBeHidden bool) ([]byte, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, err
	}
	data, err := s.direct(ctx, tag, Asset{Name: name, Size: -1})
	// Only a token shows more than the web does. Offline, the cache may have been filled with one.
	mayBeHidden = mayBeHidden && (s.token != "" || s.client.Offline())
	if apiMayServe(err) && (mayBeHidden || !errors.Is(err, fetch.ErrNotFound)) {
		second, secondErr := s.findAndRead(ctx, tag, name)
		if secondErr == nil {
			c.hidden.Store(repo.At(tag), true)
		}
		if !errors.Is(secondErr, fetch.ErrOffline) {
			data, err = second, secondErr
		}
	}
	if errors.Is(err, fetch.ErrNotFound) {
		err = s.notFound("no such release or file on "+s.web.Host, "a draft or a private repository needs a token that may see it")
	}
	if err != nil {
		return nil, s.explain(repo.At(tag)+"/"+name, err)
	}
	return data, nil
}

func (s *session) findAndRead(ctx context.Context, tag, name string) ([]byte, error) {
	release, err := s.find(ctx, tag)
	if err != nil {
		return nil, err
	}
	for _, paged := range []bool{false, true} {
		assets, err := s.assets(ctx, release, paged)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(assets, func(a Asset) bool { return a.Name == name }); i >= 0 {
			return s.throughAPI(ctx, assets[i])
		}
	}
	return nil, fetch.ErrNotFound
}

// apiMayServe reports whether a direct download failed in a way that the API need not.
func apiMayServe(err error) bool {
	_, limited := errors.AsType[*fetch.RateLimitError](err)
	return limited || errors.Is(err, fetch.ErrNotFound) || errors.Is(err, fetch.ErrOffline) || errors.Is(err, errWebPage) ||
		errors.Is(err, errWrongSize) || fetch.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden)
}

// direct downloads from the web host, which takes no token and counts against no quota.
func (s *session) direct(ctx context.Context, tag string, asset Asset) ([]byte, error) {
	segments := slices.Concat([]string{s.repo.Owner, s.repo.Name, "releases", "download"}, strings.Split(tag, "/"), []string{asset.Name})
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return s.download(ctx, asset, fetch.Request{URL: s.web.String() + strings.Join(segments, "/")})
}

// throughAPI does without go-github's download, which loses the Accept header at a renamed repository's redirect.
func (s *session) throughAPI(ctx context.Context, asset Asset) ([]byte, error) {
	if err := asset.readable(); err != nil {
		return nil, err
	}
	return s.download(ctx, asset, fetch.Request{
		URL:    fmt.Sprintf("%srepos/%s/%s/releases/assets/%d", s.api, s.repo.Owner, s.repo.Name, asset.id),
		Header: http.Header{"Accept": {"application/octet-stream"}}, Secret: s.secret(),
	})
}

func (s *session) download(ctx context.Context, asset Asset, request fetch.Request) ([]byte, error) {
	request.Check = asset.matches
	response, err := s.client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func (a Asset) readable() error {
	switch {
	case a.unfinished:
		return errors.New("its upload has not finished; wait, or upload it again")
	case a.Size > limits.FileBytes:
		return limits.ErrFileBytes
	}
	return nil
}

func (a Asset) matches(response *fetch.Response) error {
	switch size := int64(len(response.Body)); {
	case size == a.Size:
		return nil
	case (response.HTML || strings.HasSuffix(a.Name, ".yaml")) && !strings.HasPrefix(path.Ext(a.Name), ".htm") && bytes.HasPrefix(bytes.TrimSpace(response.Body), []byte("<")):
		return errWebPage
	case a.Size >= 0:
		return fmt.Errorf("%w: it has %d bytes, and the release lists %d", errWrongSize, size, a.Size)
	}
	return nil
}
