package github

import (
	"fmt"
	"strings"
)

// Prefix starts a source that is on GitHub.
const Prefix = "github:"

// PublicHost is the Host of a repository on github.com, or on the mirror that replaces it.
const PublicHost = "github.com"

// Repo names a repository.
type Repo struct {
	Host  string // empty: the server of the Actions job, else github.com
	Owner string
	Name  string
}

// String returns the repository as a source, such as github:OWNER/REPO.
func (r Repo) String() string {
	return Prefix + strings.TrimPrefix(r.Host+"/"+r.Owner+"/"+r.Name, "/")
}

// At returns the source of one release.
func (r Repo) At(tag string) string { return r.String() + "@" + tag }

// ParseSource reads github:[HOST/]OWNER/REPO[@TAG]. The prefix may be left out. tag is empty if there is none.
func ParseSource(source string) (repo Repo, tag string, err error) {
	path, tag, hasTag := strings.Cut(strings.TrimPrefix(source, Prefix), "@")
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git"), "/")
	if len(parts) == 3 && isName(parts[0], ":") && (strings.ContainsAny(parts[0], ".:") || parts[0] == "localhost") {
		repo.Host, parts = strings.ToLower(parts[0]), parts[1:]
	}
	if len(parts) != 2 || !isName(parts[0], "") || !isName(parts[1], "") || hasTag && !isTag(tag) {
		return Repo{}, "", fmt.Errorf("%q is not a source such as github:OWNER/REPO@TAG or github:HOST/OWNER/REPO@TAG", source)
	}
	repo.Owner, repo.Name = parts[0], parts[1]
	return repo, tag, nil
}

func isName(text, alsoAllowed string) bool {
	return strings.Trim(text, ".") != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_."+alsoAllowed, r)
	})
}

// isTag checks those of Git's rules for a tag that keep it from changing the path of a URL.
func isTag(text string) bool {
	return text != "" && text != "." && !strings.Contains(text, "..") && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f })
}
