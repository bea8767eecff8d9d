package git

import (
	"context"
	"strings"
)

// RemoteURLs returns the URL of each remote. They may hold credentials.
func (r *Repo) RemoteURLs(ctx context.Context) []string {
	var urls []string
	for line := range strings.Lines(r.config(ctx, "--get-regexp", `^remote\..*\.url$`)) {
		if _, url, found := strings.Cut(strings.TrimSpace(line), " "); found {
			urls = append(urls, url)
		}
	}
	return urls
}
