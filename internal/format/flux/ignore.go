package flux

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/syntax/ignore"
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
	for _, pattern := range slices.Backward(ignore.ParseFile(patterns)) {
		for at := name; at != "." && at != "/"; at = path.Dir(at) {
			if leavesOut, matched := ignore.Match([]ignore.Pattern{pattern}, at, at != name); matched {
				return leavesOut
			}
		}
	}
	return ignored
}
