package gitops

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// Match says whether a URL is that of the repository at hand.
type Match uint8

// The answers.
const (
	Unknown Match = iota // there is no URL, or the files are in no Git repository with a remote
	Same
	Other
)

var gitURL = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^/@]*@)?(?:ssh\.)?([^/:]+)(?::\d+/|[:/])/*(.*?)(?:\.git)?/*$`)

// Canonical returns a Git URL as HOST/PATH, whichever protocol it has.
func Canonical(url string) string { return gitURL.ReplaceAllString(strings.ToLower(url), "$1/$2") }

// Is compares a URL with the remotes of the Git repository around a file.
func (r *Repository) Is(url, file string) Match {
	root := sourcename.Root(filepath.Dir(file))
	if sourcename.Scheme(file) == sourcename.Git {
		root = sourcename.Root(cmp.Or(cmp.Or(r.Load().Opener, &releases.Opener{}).GitFolder, "."))
	}
	if root == "" || url == "" {
		return Unknown
	}
	remotes, known := r.remotes[root]
	if !known {
		remotes = git.Open(root, git.Options{Offline: true}).RemoteURLs(r.ctx)
		r.remotes[root] = remotes
	}
	switch {
	case len(remotes) == 0:
		return Unknown
	case slices.ContainsFunc(remotes, func(remote string) bool { return Canonical(remote) == Canonical(url) }):
		return Same
	}
	return Other
}

// RootOf returns the folder at which a path in a declaration starts, and whether the path exists. That is the root
// of the Git repository around the declaring file; for files that are in none, or are an example inside one, it is
// the outermost folder above them that has the path.
func (r *Repository) RootOf(file, path string) (root string, exists bool) {
	var candidates []string
	if root := sourcename.Root(filepath.Dir(file)); root != "" {
		candidates = append(candidates, root)
	}
	var inSource, above []string
	for _, folder := range slices.Backward(sourcename.FoldersAbove(file)) {
		switch {
		case slices.ContainsFunc(r.Load().Sources, func(s *releases.Release) bool { return sourcename.Contains(kustomize.FolderOf(s), folder) }):
			inSource = append(inSource, folder)
		case len(candidates) == 0 && !filepath.IsAbs(folder):
			above = append(above, folder)
		}
	}
	candidates = slices.Concat(candidates, inSource[:min(1, len(inSource))], above, inSource)
	for _, candidate := range candidates {
		if joined := r.Join(candidate, path); joined != "" && sourcename.Contains(candidate, joined) && (r.IsFolder(joined) || r.IsFile(joined)) {
			return candidate, true
		}
	}
	return append(candidates, filepath.Dir(file))[0], false
}

// IsWhole reports whether a source holds all of the repository that has this root.
func (r *Repository) IsWhole(root string) bool {
	return slices.ContainsFunc(r.Load().Sources, func(s *releases.Release) bool {
		return !s.Single && sourcename.Contains(kustomize.FolderOf(s), root)
	})
}

// IsTop reports whether a path in a declaration names the root of its repository.
func IsTop(path string) bool { return strings.Trim(path, "./") == "" }

// AtRevision returns the root of the repository at a tag or a commit.
func (r *Repository) AtRevision(revision string) (root string, err error) {
	root = sourcename.InGit(revision, "")
	_, err = r.Load().Open(r.ctx, root)
	return root, err
}

// Relative returns a path as a declaration would write it, which is the same for every commit and every checkout.
func Relative(root, path string) string {
	relative, err := filepath.Rel(root, path)
	if err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(relative)
}
