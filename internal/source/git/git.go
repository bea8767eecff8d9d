// Package git reads commits and tags through the user's git. It never touches the working tree, the index or a ref.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// Options say whether a Repo may use the network.
type Options struct {
	// Offline keeps a partial clone from fetching the files that it lacks.
	Offline bool
	// Fetch allows fetching the commits and tags that the clone lacks from its remote, origin.
	Fetch bool
}

// Repo is a repository on disk. It is safe for concurrent use, and serves one run: it lists the tags only once.
type Repo struct {
	root    string
	options Options
	objects objectReader
	trees   sync.Map // a commit's id to its *Tree

	mu         sync.Mutex
	commits    map[string]string // by reference
	tags       []string          // nil until they are listed
	remoteRefs map[string]string // the commit of each of origin's refs; nil until they are listed
	remoteEnv  []string
}

// Open returns the repository whose working tree starts at root. It runs nothing yet.
func Open(root string, options Options) *Repo {
	r := &Repo{root: root, options: options, commits: map[string]string{}}
	r.objects.command = func() *exec.Cmd { return r.command(context.Background(), "cat-file", "--batch") }
	return r
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	global := []string{"-C", r.root}
	env := append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	if r.options.Offline {
		global = append(global, "-c", "protocol.allow=never")
		env = append(env, "GIT_NO_LAZY_FETCH=1")
	}
	cmd := exec.CommandContext(ctx, "git", append(global, args...)...)
	cmd.Env = env
	return cmd
}

func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	return outputOf(r.command(ctx, args...))
}

func outputOf(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", failure(err, stderr.String())
	}
	return string(stdout), nil
}

// ErrNotInstalled is the cause when there is no git to run.
var ErrNotInstalled = errors.New("git is not installed, or not on PATH")

// failure words an error of git with what it printed.
func failure(err error, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return ErrNotInstalled
	}
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		return fmt.Errorf("git failed: %s", strings.TrimPrefix(stderr, "fatal: "))
	}
	return fmt.Errorf("git failed: %w", err)
}

// IsShallow reports whether the clone lacks the start of its history.
func (r *Repo) IsShallow(ctx context.Context) bool {
	answer, _ := r.output(ctx, "rev-parse", "--is-shallow-repository") // the caller's next step reports a failure
	return strings.TrimSpace(answer) == "true"
}

// Commit returns the id of the commit that a reference names. A branch that only origin has counts too,
// since CI seldom checks out the base branch.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if id, known := r.commits[ref]; known {
		return id, nil
	}
	if ref == "" || ref[0] == '-' || strings.ContainsFunc(ref, func(c rune) bool { return c < ' ' }) {
		return "", fmt.Errorf("%q is not a branch, a tag or a commit", ref)
	}
	commit, err := r.objects.read(ref + "^{commit}")
	if errors.Is(err, errMissing) {
		commit, err = r.objects.read("refs/remotes/origin/" + ref + "^{commit}")
	}
	if errors.Is(err, errMissing) && r.mayFetch() {
		commit, err = r.fetch(ctx, ref)
	}
	if errors.Is(err, errMissing) {
		return "", r.noSuchRef(ctx, ref)
	}
	if err != nil {
		return "", err
	}
	r.commits[ref] = commit.id
	return commit.id, nil
}

func (r *Repo) noSuchRef(ctx context.Context, ref string) error {
	if !r.IsShallow(ctx) {
		return fmt.Errorf("the repository has no branch, tag or commit %s; if the remote has it, run: %s", ref, fetchCommand(ref, ""))
	}
	return fmt.Errorf("this shallow clone lacks %s; run: %s", ref, fetchCommand(ref, " --depth=1"))
}

// fetchCommand returns the command that brings a reference into the clone.
func fetchCommand(ref, depth string) string {
	name := strings.TrimPrefix(ref, "origin/")
	_, isTag := ParseTag(ref)
	switch {
	case strings.ContainsAny(ref, "~^") && depth != "":
		return "git fetch --unshallow origin"
	case strings.ContainsAny(ref, "~^"):
		return "git fetch origin"
	case isObjectID(ref):
		return "git fetch" + depth + " origin " + ref
	case isTag && name == ref:
		return "git fetch" + depth + " origin tag " + strings.TrimPrefix(ref, "refs/tags/")
	}
	return fmt.Sprintf("git fetch%s origin %s:refs/remotes/origin/%[2]s", depth, name)
}

func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// Parents returns the parents of a commit. A shallow clone knows their ids, although it may lack the commits.
func (r *Repo) Parents(ref string) (id string, parents []string, err error) {
	commit, err := r.objects.read(ref + "^{commit}")
	header, _, _ := strings.Cut(string(commit.data), "\n\n")
	for line := range strings.Lines(header) {
		if parent, is := strings.CutPrefix(line, "parent "); is {
			parents = append(parents, strings.TrimSpace(parent))
		}
	}
	return commit.id, parents, err
}

// Tags returns the names of all tags, sorted. With Options.Fetch those of origin are among them.
func (r *Repo) Tags(ctx context.Context) ([]string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tags != nil {
		return r.tags, nil
	}
	listed, err := r.output(ctx, "for-each-ref", "--format=%(refname:strip=2)", "refs/tags")
	if err != nil {
		return nil, err
	}
	tags := append([]string{}, strings.Fields(listed)...)
	if r.mayFetch() {
		refs, err := r.listRemote(ctx)
		if err != nil {
			return nil, err
		}
		for ref := range refs {
			if tag, is := strings.CutPrefix(ref, "refs/tags/"); is {
				tags = append(tags, tag)
			}
		}
	}
	slices.Sort(tags)
	r.tags = slices.Compact(tags)
	return r.tags, nil
}

// ReachableTags returns the tags in the history of HEAD.
func (r *Repo) ReachableTags(ctx context.Context) ([]string, error) {
	listed, err := r.output(ctx, "for-each-ref", "--merged=HEAD", "--format=%(refname:strip=2)", "refs/tags")
	return strings.Fields(listed), err
}

// TagsAtHead returns the tags of the commit that is checked out.
func (r *Repo) TagsAtHead(ctx context.Context) ([]string, error) {
	listed, err := r.output(ctx, "for-each-ref", "--points-at=HEAD", "--format=%(refname:strip=2)", "refs/tags")
	return strings.Fields(listed), err
}

// Ignored returns the untracked files and folders that Git ignores, relative to the root and with forward slashes.
func (r *Repo) Ignored(ctx context.Context) ([]string, error) {
	listed, err := r.output(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	var paths []string
	for path := range strings.SplitSeq(listed, "\x00") {
		if path != "" {
			paths = append(paths, strings.TrimSuffix(path, "/"))
		}
	}
	return paths, err
}

// AddedFiles returns the paths of the files that the commit to has, and the commit from lacks.
func (r *Repo) AddedFiles(ctx context.Context, from, to string) ([]string, error) {
	fromID, err := r.Commit(ctx, from)
	if err != nil {
		return nil, err
	}
	toID, err := r.Commit(ctx, to)
	if err != nil {
		return nil, err
	}
	listed, err := r.output(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", fromID, toID)
	return strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00"), err
}
