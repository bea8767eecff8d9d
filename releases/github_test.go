package releases

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

const (
	repo   = "example/wren"
	source = "github:" + repo
)

func publish(t *testing.T, tags ...string) *githubtest.Server {
	t.Helper()
	s := githubtest.New(t)
	s.AddRepo(repo, false)
	for _, tag := range tags {
		s.Add(repo, githubtest.Release{Tag: tag, Assets: map[string][]byte{"a.yaml": []byte(tag)}})
	}
	return s
}

func manyFiles(count int) githubtest.Release {
	release := githubtest.Release{Tag: "v1.0.0", Assets: map[string][]byte{}}
	for i := range count {
		release.Assets[fmt.Sprintf("%d.YAML", i)] = []byte("text")
	}
	return release
}

func TestListAndOpenCostOneRequest(t *testing.T) {
	s := publish(t, "v0.10.0", "nightly", "v0.9.0-chart", "v0.9.0", "v0.10.0-rc.1")
	t.Setenv("GITHUB_TOKEN", githubtest.Token)
	s.Add(repo, githubtest.Release{Tag: "v0.11.0", Draft: true})
	var got []string
	for _, listed := range must(new(Opener).List(t.Context(), source)) {
		got = append(got, contents(must(listed.Open(t.Context())))...)
	}
	if diff := cmp.Diff([]string{"a.yaml=v0.9.0", "a.yaml=v0.9.0-chart", "a.yaml=v0.10.0-rc.1", "a.yaml=v0.10.0"}, got); diff != "" {
		t.Error(diff)
	}
	if requests := s.Requests("api:"); len(requests) != 1 {
		t.Error(requests)
	}
}

func TestOtherAssetsAreDownloadedWhenRead(t *testing.T) {
	s := publish(t)
	release := manyFiles(45)
	release.Assets["wren-1.0.0.tgz"] = tgz(entry{name: "wren/Chart.yaml", text: "name: wren"})
	s.Add(repo, release)
	files := must(open(t, source+"@v1.0.0")).Files
	if len(files) != 46 || len(s.Requests("storage:")) != 45 {
		t.Fatalf("%d files after %d downloads", len(files), len(s.Requests("storage:")))
	}
	chart := files[45]
	wantContents(t, must(Unpack(chart.Path, must(chart.Read()))), "wren/Chart.yaml=name: wren")
}

func TestEndlessDownloadsAreRefused(t *testing.T) {
	s := publish(t)
	s.Add(repo, manyFiles(25))
	s.Fail(githubtest.Fault{Kind: githubtest.Endless, Match: "storage:"})
	wantRefusal(t, limits.ErrFileBytes, func() error {
		_, err := open(t, source+"@v1.0.0")
		return err
	})
}

func TestListedSizesAreRefusedBeforeAnyDownload(t *testing.T) {
	s := publish(t)
	big := make([]byte, limits.FileBytes+1)
	s.Add(repo, githubtest.Release{Tag: "v2.0.0", Assets: map[string][]byte{"a.yaml": big}})
	release := manyFiles(5)
	for name := range release.Assets {
		release.Assets[name] = big[1:]
	}
	s.Add(repo, release)
	for tag, want := range map[string]error{"v1.0.0": errReleaseBytes, "v2.0.0": limits.ErrFileBytes} {
		if _, err := open(t, source+"@"+tag); !errors.Is(err, want) || len(s.Requests("web:")) > 0 {
			t.Errorf("%s: %v after %v", tag, err, s.Requests("web:"))
		}
	}
}
