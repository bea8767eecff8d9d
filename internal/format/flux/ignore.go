package flux

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compatctl/compatctl/internal/format/gitops"
)

// defaultIgnore holds the manifests that source-controller leaves out of an artifact, unless the source has patterns of its own.
const defaultIgnore = `.github/
.circleci/
.travis.yml
.gitlab-ci.yml
appveyor.yml
.drone.yml
cloudbuild.yaml
codeship-services.yml
codeship-steps.yml
.goreleaser.yml
.sops.yaml
.flux.yaml`

// isIgnored reports whether a source's artifact lacks a file, by .sourceignore files and the source's own patterns.
func (c *cluster) isIgnored(p place, file string) bool {
	own := ""
	if p.source != nil {
		own = p.source.Node.Text("spec", "ignore")
	}
	name := gitops.Relative(p.root, file)
	ignored := own == "" && applyPatterns(defaultIgnore, name, false)
	folder := p.root
	for rest := name; rest != ""; {
		if list := filepath.Join(folder, ".sourceignore"); c.IsFile(list) {
			ignored = applyPatterns(c.File(list).Source, rest, ignored)
		}
		first, after, _ := strings.Cut(rest, "/")
		folder = filepath.Join(folder, first)
		rest = after
	}
	return applyPatterns(own, name, ignored)
}

// applyPatterns reads patterns in the syntax of .gitignore. The last one that matches the file or a folder above it decides.
func applyPatterns(patterns, name string, ignored bool) bool {
	for line := range strings.Lines(patterns) {
		pattern, isException := strings.CutPrefix(strings.TrimSpace(line), "!")
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		pattern, isFolder := strings.CutSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		matches := !isFolder && doublestar.MatchUnvalidated(pattern, name)
		for folder := path.Dir(name); folder != "." && folder != "/" && !matches; folder = path.Dir(folder) {
			matches = doublestar.MatchUnvalidated(pattern, folder)
		}
		if matches {
			ignored = !isException
		}
	}
	return ignored
}
