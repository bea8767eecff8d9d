package github

import (
	"context"
	"errors"
	"fmt"

	gogithub "github.com/google/go-github/v60/github"

	"github.com/compatctl/compatctl/internal/source/fetch"
)

// AddedFiles returns the paths of the files that a pull request adds. GitHub lists only the first 3,000 files that it changes.
func (c *Client) AddedFiles(ctx context.Context, repo Repo, number int) ([]string, error) {
	s, err := c.session(repo, forReading)
	if err != nil {
		return nil, err
	}
	files, err := everyPage(func(page gogithub.ListOptions) ([]*gogithub.CommitFile, *gogithub.Response, error) {
		return s.rest.PullRequests.ListFiles(ctx, repo.Owner, repo.Name, number, &page)
	})
	if errors.Is(err, fetch.ErrNotFound) {
		err = s.notFound("no such pull request", `a private one needs a token with the permission "pull-requests: read"`)
	}
	if err != nil {
		return nil, s.explain(fmt.Sprintf("%s#%d", repo, number), err)
	}
	var added []string
	for _, file := range files {
		if file.GetStatus() == "added" {
			added = append(added, file.GetFilename())
		}
	}
	return added, nil
}
