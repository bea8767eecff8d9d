package github

import (
	"context"
	"errors"
	"fmt"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/source/fetch"
)

// PullFiles returns the paths of the files that a pull request adds and removes. A renamed file is among both.
// GitHub lists only the first 3,000 files that it changes.
func (c *Client) PullFiles(ctx context.Context, repo Repo, number int) (added, removed []string, err error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, nil, err
	}
	files, err := everyPage(func(page gogithub.ListOptions) ([]*gogithub.CommitFile, *gogithub.Response, error) {
		return s.rest.PullRequests.ListFiles(ctx, repo.Owner, repo.Name, number, &page)
	})
	if errors.Is(err, fetch.ErrNotFound) {
		err = s.notFound("no such pull request", `a private one needs a token with the permission "pull-requests: read"`)
	}
	if err != nil {
		return nil, nil, s.explain(fmt.Sprintf("%s#%d", repo, number), err)
	}
	for _, file := range files {
		switch file.GetStatus() {
		case "added", "copied":
			added = append(added, file.GetFilename())
		case "removed":
			removed = append(removed, file.GetFilename())
		case "renamed":
			added = append(added, file.GetFilename())
			removed = append(removed, file.GetPreviousFilename())
		}
	}
	return added, removed, nil
}
