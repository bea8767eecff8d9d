package releases_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/testutil/gittest"
	"github.com/compatctl/compatctl/releases"
)

func TestGitReadsACommitAndTouchesNothing(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(map[string]string{"charts/wren/a.yaml": "first", "charts/common/b.yaml": "shared"}, "wren-1.0.0")
	repo.Git("branch", "topic/x")
	repo.Commit(map[string]string{"charts/wren/a.yaml": "second"})
	repo.Write(map[string]string{"charts/wren/a.yaml": "edited"})
	index, _ := os.ReadFile(filepath.Join(repo.Root, ".git", "index"))

	opener := &releases.Opener{GitFolder: filepath.Join(repo.Root, "charts", "wren")}
	for source, want := range map[string]string{
		"git:main": "second", "git:HEAD~1": "first", "git:topic/x": "first", "git:wren-1.0.0": "first",
		"git:main:charts/common": "shared", "git:main:../common": "shared", "git:main:/charts/wren/a.yaml": "second",
		filepath.Join("git:topic/x:/charts/wren", "../../charts/common"): "shared",
	} {
		if got, err := firstFile(t, opener, source); got != want {
			t.Errorf("%s gave %q, %v; want %s", source, got, err, want)
		}
	}
	if _, err := opener.Open(t.Context(), "git:main:nosuch"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path: %v", err)
	}
	for _, source := range []string{"git:nowhere", "git:--output=x", "git:main:../../../outside"} {
		if _, err := opener.Open(t.Context(), source); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s must not pass for a missing path: %v", source, err)
		}
	}
	if after, _ := os.ReadFile(filepath.Join(repo.Root, ".git", "index")); !slices.Equal(index, after) {
		t.Error("the index changed")
	}
}

func TestGitFollowsLinksInsideTheCommit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs symbolic links")
	}
	repo := gittest.New(t)
	repo.Commit(map[string]string{
		"config/crd.yaml": "crd", "chart/crds": "-> ../config", "chart/one.yaml": "-> crds/crd.yaml",
		"chart/loop": "-> .", "chart/out": "-> ../..", "chart/ring": "-> ring", "chart/broken": "-> nosuch",
	})
	release, err := (&releases.Opener{GitFolder: repo.Root}).Open(t.Context(), "git:main:chart")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, f := range release.Files {
		data, _ := f.Read()
		names = append(names, f.Name+"="+string(data))
	}
	if got := strings.Join(names, " "); got != "crds/crd.yaml=crd one.yaml=crd" || len(release.Skipped) != 4 {
		t.Errorf("%s; skipped %v", got, release.Skipped)
	}
}

func TestAShallowCloneSaysWhatToFetchOrFetchesIt(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit(map[string]string{"a.yaml": "first"}, "v1.0.0")
	origin.Git("branch", "release-1.0")
	origin.Commit(map[string]string{"a.yaml": "second"})

	for _, source := range []string{"git:v1.0.0", "git:release-1.0", "git:origin/release-1.0", "git:HEAD~1"} {
		clone := origin.ShallowClone()
		opener := &releases.Opener{GitFolder: clone.Root}
		_, err := opener.Open(t.Context(), source)
		if err == nil {
			t.Fatalf("%s opened", source)
		}
		_, command, _ := strings.Cut(err.Error(), "run: git ")
		clone.Git(strings.Fields(command)...)
		if got, err := firstFile(t, opener, source); got != "first" {
			t.Errorf("%s after git %s: %q, %v", source, command, got, err)
		}
	}

	clone := origin.ShallowClone()
	refs := clone.Git("for-each-ref")
	for _, source := range []string{"git:", "git:release-1.0"} {
		if got, err := firstFile(t, &releases.Opener{GitFolder: clone.Root, GitFetch: true}, source); got != "first" {
			t.Errorf("%s: %q, %v", source, got, err)
		}
	}
	if clone.Git("for-each-ref") != refs {
		t.Error("a ref was written")
	}
}

func TestGitRefusesATreeThatRepeatsItself(t *testing.T) {
	for want, shape := range map[error]struct{ levels, copies int }{limits.ErrCommitEntries: {4, 100}, limits.ErrNesting: {0, 1}} {
		repo := gittest.New(t)
		name := "a.yaml"
		if shape.levels == 0 {
			name = strings.Repeat("d/", limits.Nesting) + name
		}
		repo.Commit(map[string]string{name: "a"})
		tree := repo.Git("rev-parse", "main^{tree}")
		for range shape.levels {
			var entries strings.Builder
			for i := range shape.copies {
				fmt.Fprintf(&entries, "040000 tree %s\td%d\n", tree, i)
			}
			mktree := exec.CommandContext(t.Context(), "git", "-C", repo.Root, "mktree")
			mktree.Stdin = strings.NewReader(entries.String())
			id, err := mktree.Output()
			if err != nil {
				t.Fatal(err)
			}
			tree = strings.TrimSpace(string(id))
		}
		commit := repo.Git("commit-tree", "-m", "large", tree)
		if _, err := (&releases.Opener{GitFolder: repo.Root}).Open(t.Context(), "git:"+commit); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestGitLimitsWhatIsReadFromACommit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs symbolic links")
	}
	repo := gittest.New(t)
	content := map[string]string{"large": strings.Repeat("x", 8<<20)}
	for i := range 40 {
		content[fmt.Sprint(i)] = "-> large"
	}
	repo.Commit(content)
	release, err := (&releases.Opener{GitFolder: repo.Root}).Open(t.Context(), "git:main")
	for i := 0; err == nil && i < len(release.Files); i++ {
		_, err = release.Files[i].Read()
	}
	if !errors.Is(err, limits.ErrCommitBytes) {
		t.Errorf("got %v", err)
	}
}
