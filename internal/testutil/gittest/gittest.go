// Package gittest makes Git repositories, for tests only.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var identity = []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "-c", "tag.gpgsign=false"}

// Repo is a repository in a temporary folder.
type Repo struct {
	Root string
	t    testing.TB
}

// New makes an empty repository whose branch is main.
func New(t testing.TB) *Repo {
	t.Helper()
	r := &Repo{t.TempDir(), t}
	r.Git("init", "--quiet", "--initial-branch=main")
	return r
}

// Git runs git in the repository, and returns what it printed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "git", append(identity[:len(identity):len(identity)], args...)...)
	cmd.Dir = r.Root
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Write writes files. Content that starts with "-> " makes a symbolic link.
func (r *Repo) Write(files map[string]string) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o644)
		}
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits everything, and tags the commit.
func (r *Repo) Commit(files map[string]string, tags ...string) {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=change")
	for _, tag := range tags {
		r.Git("tag", "--message=release", tag)
	}
}

// ShallowClone returns a clone with only the last commit and no tags.
func (r *Repo) ShallowClone() *Repo {
	r.t.Helper()
	clone := &Repo{r.t.TempDir(), r.t}
	clone.Git("clone", "--quiet", "--depth=1", "--no-tags", "file://"+filepath.ToSlash(r.Root), ".")
	return clone
}

// Commit is the script command "commit [TAG...]". It commits everything in the current folder, which becomes
// a repository with the branch main if it is none, and tags the commit.
func Commit(ts *testscript.TestScript, _ bool, tags []string) {
	git := func(args ...string) {
		ts.Check(ts.Exec("git", append(identity[:len(identity):len(identity)], args...)...))
	}
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		git("init", "--quiet", "--initial-branch=main")
	}
	git("add", "--all")
	git("commit", "--quiet", "--allow-empty", "--message=change")
	for _, tag := range tags {
		git("tag", tag)
	}
}
