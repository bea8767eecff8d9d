package layout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/ignore"
	"github.com/compatctl/compatctl/matrix"
)

// Excludes is what --exclude and the policy files leave out. It implements releases.Filter.
type Excludes struct {
	flags    []ignore.Pattern
	bases    []string // the folders at which the flags' patterns start
	policies func(folder string) *matrix.Policy
}

// NewExcludes returns a filter. The patterns of flags start at the current folder, and also at each of sources.
// policies returns the policy that holds in a folder, or nil.
func NewExcludes(flags, sources []string, policies func(folder string) *matrix.Policy) (*Excludes, error) {
	e := &Excludes{bases: append([]string{"."}, sources...), policies: policies}
	for _, text := range flags {
		pattern, err := ignore.Parse(filepath.ToSlash(text))
		if err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
		e.flags = append(e.flags, pattern)
	}
	return e, nil
}

// Skip implements releases.Filter.
func (e *Excludes) Skip(path string, isFolder bool) string {
	if slices.ContainsFunc(e.bases, func(base string) bool { return matches(e.flags, base, path, isFolder) }) {
		return "left out by --exclude"
	}
	for _, policy := range []*matrix.Policy{e.policies(filepath.Dir(path)), e.policies(".")} {
		if matches(ignore.ParseFile(strings.Join(policy.Exclude(), "\n")), filepath.Dir(policy.Path()), path, isFolder) {
			return "left out by `exclude` in " + policy.Path()
		}
	}
	return ""
}

func matches(patterns []ignore.Pattern, base, path string, isFolder bool) bool {
	if len(patterns) == 0 {
		return false
	}
	name, inside := relative(base, path)
	ignored, _ := ignore.Match(patterns, name, isFolder)
	return inside && ignored
}

// relative returns a path from a folder, with forward slashes, and whether it lies in that folder or is it.
func relative(folder, path string) (name string, inside bool) {
	if filepath.IsAbs(folder) != filepath.IsAbs(path) || strings.HasPrefix(folder, "..") || strings.HasPrefix(path, "..") {
		folder, _ = filepath.Abs(folder) // without a current folder, Rel fails too
		path, _ = filepath.Abs(path)
	}
	name, err := filepath.Rel(folder, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// anyAbove reports whether a test holds for a path or for a folder above it. It stops below top.
func anyAbove(top, path string, test func(path string, isFolder bool) bool) bool {
	name, inside := relative(top, path)
	for isFolder := false; inside && name != "."; isFolder = true {
		if test(path, isFolder) {
			return true
		}
		path = filepath.Dir(path)
		name = filepath.Dir(name)
	}
	return false
}

// gitIgnore tells what Git ignores below a folder. In a repository it asks git, which also knows what is tracked
// all the same. Elsewhere it reads the .gitignore files itself.
type gitIgnore struct {
	top      string          // the repository's root, or else the folder
	listed   map[string]bool // what git ignores, from top; nil if it could not be asked
	patterns sync.Map        // a folder to the []ignore.Pattern of its .gitignore
	isOff    bool            // the folder is ignored itself, as a build's output is, and was asked for all the same
}

func newGitIgnore(ctx context.Context, folder string) *gitIgnore {
	root := sourcename.Root(folder)
	if root == "" {
		return &gitIgnore{top: folder}
	}
	g := &gitIgnore{top: root}
	if paths, err := git.Open(root, git.Options{Offline: true}).Ignored(ctx); err == nil {
		g.listed = map[string]bool{}
		for _, path := range paths {
			g.listed[path] = true
		}
	}
	g.isOff = anyAbove(root, folder, func(path string, _ bool) bool { return g.names(path, true) })
	return g
}

// names reports whether a path is ignored by itself, and not for a folder above it.
func (g *gitIgnore) names(path string, isFolder bool) bool {
	name, inside := relative(g.top, path)
	switch {
	case g.isOff || !inside:
		return false
	case g.listed != nil:
		return g.listed[name]
	}
	return g.matches(name, isFolder)
}

// wouldIgnore reports whether the .gitignore files name a path or a folder above it. Unlike git's list, they
// also cover a file that is not there.
func (g *gitIgnore) wouldIgnore(path string) bool {
	return !g.isOff && anyAbove(g.top, path, func(path string, isFolder bool) bool {
		name, _ := relative(g.top, path)
		return g.matches(name, isFolder)
	})
}

// matches applies the .gitignore files to a name that starts at the top.
func (g *gitIgnore) matches(name string, isFolder bool) bool {
	steps := strings.Split(name, "/")
	for depth := len(steps) - 1; depth >= 0; depth-- { // the nearest file wins
		folder := filepath.Join(g.top, filepath.Join(steps[:depth]...))
		if ignored, matched := ignore.Match(g.patternsIn(folder), strings.Join(steps[depth:], "/"), isFolder); matched {
			return ignored
		}
	}
	return false
}

func (g *gitIgnore) patternsIn(folder string) []ignore.Pattern {
	known, found := g.patterns.Load(folder)
	if !found {
		var text []byte
		path := filepath.Join(folder, ".gitignore")
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			text, _ = limits.ReadFile(path) // one that cannot be read ignores nothing
		}
		known, _ = g.patterns.LoadOrStore(folder, ignore.ParseFile(string(text)))
	}
	return known.([]ignore.Pattern)
}

// notReleased are the usual names of folders with other projects' files, or with files that are faulty on purpose.
var notReleased = []string{"vendor", "node_modules", "third_party", "testdata", "test-data", "test_data", "fixtures", "__fixtures__", "test", "tests", "e2e"}

// searchFilter decides where units are looked for. It implements releases.Filter.
type searchFilter struct {
	excludes *Excludes
	git      *gitIgnore
}

func (f searchFilter) Skip(path string, isFolder bool) string {
	if f.git.names(path, isFolder) {
		return "ignored by Git"
	}
	if reason := f.excludes.Skip(path, isFolder); reason != "" || !isFolder {
		return reason
	}
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return "a symbolic link to a folder"
	}
	if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
		return "another Git repository"
	}
	folder, err := os.Open(path)
	if err != nil {
		return "a folder that cannot be read"
	}
	_ = folder.Close()
	return ""
}

// isNotReleased reports whether a folder has a name that notReleased lists. Beside a folder such as prod,
// "test" is an environment.
func isNotReleased(path string) bool {
	name := filepath.Base(path)
	return slices.Contains(notReleased, name) && (name != "test" || !slices.ContainsFunc([]string{"prod", "production", "staging", "dev"}, func(other string) bool {
		_, err := os.Lstat(filepath.Join(filepath.Dir(path), other))
		return err == nil
	}))
}
