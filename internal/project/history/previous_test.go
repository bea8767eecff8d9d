package history

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const (
	repo   = "example/wren"
	remote = "github:" + repo
)

// publish puts the same releases on GitHub and in the folder that it returns.
func publish(t *testing.T, tags ...string) string {
	t.Helper()
	server, folder := githubtest.New(t), t.TempDir()
	server.AddRepo(repo, false)
	for _, tag := range tags {
		server.Add(repo, githubtest.Release{Tag: tag})
		if err := os.Mkdir(filepath.Join(folder, tag), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func previous(t *testing.T, source, current string) (*releases.Release, error) {
	t.Helper()
	version, err := matrix.ParseVersion(current)
	if err != nil {
		t.Fatal(err)
	}
	found, err := Finder{Opener: new(releases.Opener), Source: source}.Find(t.Context(), Subject{Version: version})
	return found.Release, err
}

func TestPreviousIsTheSameOnGitHubAndInAFolder(t *testing.T) {
	folder := publish(t, "v0.10.0", "v0.1.0-alpha.1", "v0.9.1", "v0.9.0", "v0.10.1-rc.1", "v0.10.2-test", "v1.0.0+build-7", "v3.0.0-gke.9", "v3.0.0-gke.10")
	for current, want := range map[string]string{
		"v0.9.1": "v0.9.0", "v0.9.2": "v0.9.1", "v0.10.0": "v0.9.1", "v0.10.1": "v0.10.0", "v0.10.1-rc.2": "v0.10.0",
		"v0.11.0": "v0.10.0", "v2.0.0": "v1.0.0+build-7", "v0.1.0": "v0.1.0-alpha.1", "v3.0.0-gke.11": "v3.0.0-gke.10",
	} {
		for _, source := range []string{remote, folder} {
			if got, err := previous(t, source, current); err != nil || !strings.HasSuffix(got.Source, want) {
				t.Errorf("before %s in %s: got %+v, %v; want %s", current, source, got, err, want)
			}
		}
	}
}

func TestOnlyAFirstReleaseHasNoPrevious(t *testing.T) {
	for _, test := range []struct {
		source string
		tags   []string
		first  bool
	}{{remote, nil, true}, {remote, []string{"v1.0.0", "v2.0.0"}, true}, {remote, []string{"wren-0.9.0"}, false}, {remote + "-typo", nil, false}} {
		publish(t, test.tags...)
		if _, err := previous(t, test.source, "v1.0.0"); err == nil || errors.Is(err, ErrNoPrevious) != test.first {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestListKeepsReleasesThatDifferInASuffix(t *testing.T) {
	publish(t, "v1.0.0-hotfix.1", "v1.0.0", "1.0.0")
	entries, err := List(t.Context(), new(releases.Opener), remote)
	if err != nil || len(entries) != 2 || entries[1].Source != remote+"@v1.0.0-hotfix.1" {
		t.Errorf("%+v, %v", entries, err)
	}
}
