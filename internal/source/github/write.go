package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"unicode/utf8"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/source/fetch"
)

// The most characters that GitHub takes.
const (
	BodyLimit    = 125_000
	CommentLimit = 65_536
)

// writer returns a session for a change.
func (c *Client) writer(repo Repo) (*session, error) {
	if c.web.Offline() {
		return nil, fmt.Errorf("%s: writing needs the network, and --offline is set", repo)
	}
	return c.session(repo, forWriting)
}

// mayWrite refuses what the server would refuse.
func (s *session) mayWrite(text string, limit int) error {
	if s.token == "" {
		return errors.New("writing needs a token: " + s.advice)
	}
	if length := utf8.RuneCountInString(text); length > limit {
		return fmt.Errorf("the text has %d characters, and GitHub's limit is %d", length, limit)
	}
	return nil
}

// needs names the permission behind a refused write, for which GitHub answers 403 or 404.
func needs(permission string, err error) error {
	if fetch.HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		return fmt.Errorf("%w\nThe token needs the permission %q, which a pull request from a fork never has", fetch.Cause(err), permission)
	}
	return err
}

// EditBody replaces the body of a release, which may be a draft, with what edit makes of it, and changes no other field.
// It writes nothing if the body stays the same. It returns the release as it is afterwards.
func (c *Client) EditBody(ctx context.Context, repo Repo, tag string, edit func(body string) (string, error)) (release *Release, changed bool, err error) {
	s, err := c.writer(repo)
	if err != nil {
		return nil, false, err
	}
	if release, err = s.find(ctx, tag); err != nil {
		return nil, false, s.explain(repo.At(tag), err)
	}
	body, err := edit(release.Body)
	if err == nil && body == release.Body {
		return release, false, nil
	}
	if err == nil {
		release, err = s.setBody(ctx, release, body)
	}
	if err != nil {
		return nil, false, s.explain(repo.At(tag), err)
	}
	return release, true, nil
}

func (s *session) setBody(ctx context.Context, release *Release, body string) (*Release, error) {
	if err := s.mayWrite(body, BodyLimit); err != nil {
		return nil, err
	}
	edited, _, err := s.rest.Repositories.EditRelease(ctx, s.repo.Owner, s.repo.Name, release.id, &gogithub.RepositoryRelease{Body: &body})
	if err != nil {
		return nil, needs("contents: write", err)
	}
	// GitHub may take the tag off a draft when an edit does not repeat it.
	if release.Draft && edited.TagName != nil && *edited.TagName != release.Tag {
		edited, _, err = s.rest.Repositories.EditRelease(ctx, s.repo.Owner, s.repo.Name, release.id, &gogithub.RepositoryRelease{TagName: &release.Tag})
		if err != nil {
			return nil, fmt.Errorf("the body is written, but GitHub took the tag off the draft; set it again by hand: %w", fetch.Cause(err))
		}
	}
	return newRelease(s.repo, edited), nil
}

// Comment keeps one comment on a pull request up to date, and returns its URL. The comment starts with marker,
// such as "<!-- compatctl -->", which is put on a line before text unless text starts with it.
// A comment by a person other than the token's owner is never changed, even if it has the marker.
func (c *Client) Comment(ctx context.Context, repo Repo, number int, marker, text string) (string, error) {
	s, err := c.writer(repo)
	if err != nil {
		return "", err
	}
	if !strings.HasPrefix(text, marker) {
		text = marker + "\n" + text
	}
	comment, err := s.comment(ctx, number, marker, text)
	if err != nil {
		return "", s.explain(fmt.Sprintf("%s#%d", repo, number), needs("pull-requests: write", err))
	}
	return comment.GetHTMLURL(), nil
}

func (s *session) comment(ctx context.Context, number int, marker, text string) (*gogithub.IssueComment, error) {
	if err := s.mayWrite(text, CommentLimit); err != nil {
		return nil, err
	}
	comment, err := s.ownComment(ctx, number, marker)
	if err != nil || comment.GetBody() == text {
		return comment, err
	}
	if comment != nil {
		comment, _, err = s.rest.Issues.EditComment(ctx, s.repo.Owner, s.repo.Name, comment.GetID(), &gogithub.IssueComment{Body: &text})
		if !errors.Is(err, fetch.ErrNotFound) { // else it was deleted just now
			return comment, err
		}
	}
	comment, _, err = s.rest.Issues.CreateComment(ctx, s.repo.Owner, s.repo.Name, number, &gogithub.IssueComment{Body: &text})
	return comment, err
}

// ownComment returns the first marked comment of a bot or of the token's owner, or nil.
func (s *session) ownComment(ctx context.Context, number int, marker string) (*gogithub.IssueComment, error) {
	comments, err := everyPage(func(page gogithub.ListOptions) ([]*gogithub.IssueComment, *gogithub.Response, error) {
		return s.rest.Issues.ListComments(ctx, s.repo.Owner, s.repo.Name, number, &gogithub.IssueListCommentsOptions{ListOptions: page})
	})
	owner := sync.OnceValue(func() string {
		user, _, _ := s.rest.Users.Get(ctx, "") // the token of a job or an app has no user, and is refused
		return user.GetLogin()
	})
	for _, comment := range comments {
		if !strings.HasPrefix(comment.GetBody(), marker) {
			continue
		}
		if author := comment.GetUser(); author.GetType() == "Bot" || strings.HasSuffix(author.GetLogin(), "[bot]") || author.GetLogin() == owner() {
			return comment, nil
		}
	}
	return nil, err
}
