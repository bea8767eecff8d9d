package github

import (
	"context"
	"errors"
	"net/url"
	"strings"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/source/fetch"
)

// ErrOnlyTag is the cause when a tag has no published release with files. It matches fetch.ErrNotFound.
var ErrOnlyTag error = missing("the tag has no published release with its files")

// Tags returns the tags that start with a prefix.
func (c *Client) Tags(ctx context.Context, repo Repo, prefix string) ([]string, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, err
	}
	refs, err := everyPage(func(page gogithub.ListOptions) ([]*gogithub.Reference, *gogithub.Response, error) {
		return s.rest.Git.ListMatchingRefs(ctx, repo.Owner, repo.Name, &gogithub.ReferenceListOptions{Ref: "tags/" + prefix, ListOptions: page})
	})
	if err != nil {
		return nil, s.explain(repo.String(), err)
	}
	var tags []string
	for _, ref := range refs {
		if tag, is := strings.CutPrefix(ref.GetRef(), "refs/tags/"); is && isTag(tag) {
			tags = append(tags, tag)
		}
	}
	return tags, nil
}

// Published returns the release of a tag in one request. Unlike Release it does not look for a draft.
func (c *Client) Published(ctx context.Context, repo Repo, tag string) (*Release, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, err
	}
	found, _, err := s.rest.Repositories.GetReleaseByTag(ctx, repo.Owner, repo.Name, url.PathEscape(tag))
	switch {
	case errors.Is(err, fetch.ErrNotFound):
		err = ErrOnlyTag
	case err == nil && found.GetTagName() != tag:
		err = errNotAPI
	}
	if err != nil {
		return nil, s.explain(repo.At(tag), err)
	}
	return newRelease(repo, found), nil
}
