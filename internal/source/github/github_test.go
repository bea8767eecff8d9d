package github

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

const name = "example/wren"

var wren = Repo{Owner: "example", Name: "wren"}

func online() *Client  { return New(fetch.New(fetch.Options{}), os.Getenv) }
func offline() *Client { return New(fetch.New(fetch.Options{Offline: true}), os.Getenv) }

func withFile(tag, text string) githubtest.Release {
	return githubtest.Release{Tag: tag, Assets: map[string][]byte{"a b.yaml": []byte(text)}}
}

func wantRequests(t *testing.T, s *githubtest.Server, match string, want int) {
	t.Helper()
	if got := s.Requests(match); len(got) != want {
		t.Errorf("%d requests match %q, want %d: %v", len(got), match, want, got)
	}
}

func wantFile(t *testing.T, c *Client, tag, want string) {
	t.Helper()
	if got, err := c.Download(t.Context(), wren, tag, "a b.yaml"); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestReleasesAreSortedAcrossPages(t *testing.T) {
	s := githubtest.New(t)
	t.Setenv("GITHUB_TOKEN", githubtest.Token)
	s.SetPageSize(2)
	for _, tag := range []string{"v0.10.0", "nightly", "v0.9.0", "v0.10.0-rc.10", "v0.10.0-rc.2"} {
		s.Add(name, githubtest.Release{Tag: tag})
	}
	s.Add(name, githubtest.Release{Tag: "v0.9.0", Draft: true})
	s.Add(name, githubtest.Release{Tag: "v0.11.0", Draft: true, Prerelease: true})
	want := []string{
		"nightly false false", "v0.9.0 false false", "v0.10.0-rc.2 false false", "v0.10.0-rc.10 false false", "v0.10.0 false false", "v0.11.0 true true",
	}
	first := online()
	for _, c := range []*Client{first, first, offline()} {
		releases, err := c.Releases(t.Context(), wren)
		var got []string
		for _, r := range releases {
			got = append(got, fmt.Sprint(r.Tag, " ", r.Draft, r.Prerelease))
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Error(diff, err)
		}
	}
	wantRequests(t, s, "api:", 4)
}

func TestPublicDownloadsCostNoQuota(t *testing.T) {
	s := githubtest.New(t)
	s.Add(name, withFile("chart/v1.0.0+k3s#1", "text"))
	if _, err := online().Download(t.Context(), wren, "v2.0.0", "a b.yaml"); !errors.Is(err, fetch.ErrNotFound) {
		t.Error(err)
	}
	t.Setenv("GITHUB_TOKEN", githubtest.Token)
	for _, c := range []*Client{online(), offline()} {
		wantFile(t, c, "chart/v1.0.0+k3s#1", "text")
		if _, err := c.DownloadOptional(t.Context(), wren, "chart/v1.0.0+k3s#1", "absent.yaml"); !errors.Is(err, fetch.ErrNotFound) {
			t.Error(err)
		}
	}
	if _, err := offline().Download(t.Context(), wren, "v2.0.0", "a b.yaml"); !errors.Is(err, fetch.ErrNotFound) {
		t.Error(err)
	}
	if _, err := offline().Download(t.Context(), wren, "v3.0.0", "a b.yaml"); !errors.Is(err, fetch.ErrOffline) {
		t.Error(err)
	}
	wantRequests(t, s, "api:", 0)
	for _, r := range s.Requests("") {
		if r.Token != "" {
			t.Errorf("%s had the token", r)
		}
	}
}

func TestHiddenReleasesComeThroughTheAPI(t *testing.T) {
	for what, hide := range map[string]func(*githubtest.Server, *githubtest.Release){
		"draft":   func(_ *githubtest.Server, r *githubtest.Release) { r.Draft = true },
		"private": func(s *githubtest.Server, _ *githubtest.Release) { s.AddRepo(name, true) },
		"sign-in page": func(s *githubtest.Server, _ *githubtest.Release) {
			s.Fail(githubtest.Fault{Kind: githubtest.SignIn, Match: "web:"})
		},
		"web limit": func(s *githubtest.Server, _ *githubtest.Release) {
			s.Fail(githubtest.Fault{Kind: githubtest.RateLimit, Match: "web:"})
		},
	} {
		t.Run(what, func(t *testing.T) {
			s := githubtest.New(t)
			t.Setenv("GH_TOKEN", githubtest.Token+"\n")
			release := withFile("api/v1.0.0", "text")
			for i := range 120 { // these push the file out of the embedded list, and off the first page
				release.Assets[fmt.Sprint(i)] = []byte("other")
			}
			hide(s, &release)
			s.Add(name, release)
			s.Rename(name, "birds/wren")
			c := online()
			wantFile(t, c, "api/v1.0.0", "text")
			if got, err := c.DownloadOptional(t.Context(), wren, "api/v1.0.0", "0"); string(got) != "other" {
				t.Errorf("got %q, %v", got, err)
			}
			if _, err := c.Download(t.Context(), wren, "api/v1.0.0", "absent"); !errors.Is(err, fetch.ErrNotFound) {
				t.Error(err)
			}
			t.Setenv("GH_TOKEN", "")
			wantFile(t, offline(), "api/v1.0.0", "text")
		})
	}
}

func TestLatest(t *testing.T) {
	s := githubtest.New(t)
	s.AddRepo(name, false)
	if _, err := online().Latest(t.Context(), wren); !errors.Is(err, fetch.ErrNotFound) {
		t.Error(err)
	}
	s.Add(name, githubtest.Release{Tag: "v1.0.0"})
	s.Add(name, githubtest.Release{Tag: "v1.1.0-rc.0", Prerelease: true})
	s.Rename(name, "birds/wren")
	for _, c := range []*Client{online(), offline()} {
		if tag, err := c.Latest(t.Context(), wren); tag != "v1.0.0" {
			t.Errorf("got %q, %v", tag, err)
		}
	}
	wantRequests(t, s, "api:", 0)
}

func TestAnAnswerThatIsNoReleaseIsRefused(t *testing.T) {
	for _, kind := range []githubtest.Kind{githubtest.Empty, githubtest.SignIn} {
		s := githubtest.New(t)
		s.Fail(githubtest.Fault{Kind: kind})
		_, err := online().Release(t.Context(), wren, "v1.0.0")
		wantError(t, err, "not from GitHub's API")
		_, err = online().Releases(t.Context(), wren)
		wantError(t, err, "not from GitHub's API")
	}
}

func TestAListedAssetMustBeWhole(t *testing.T) {
	s := githubtest.New(t)
	s.Add(name, githubtest.Release{Tag: "v1.0.0", Assets: map[string][]byte{"a": []byte("text"), "b": nil}, Unfinished: []string{"b"}})
	c := online()
	release, err := c.Release(t.Context(), wren, "v1.0.0")
	if err != nil {
		t.Fatal(err)
	}
	assets, err := c.Assets(t.Context(), release)
	if err != nil {
		t.Fatal(err)
	}
	_, err = c.Read(t.Context(), assets[1])
	wantError(t, err, "upload has not finished")
	s.Fail(githubtest.Fault{Kind: githubtest.Empty, Match: "storage:"})
	_, err = c.Read(t.Context(), assets[0])
	wantError(t, err, "it has 0 bytes, and the release lists 4")
	if _, err := offline().Download(t.Context(), wren, "v1.0.0", "a"); !errors.Is(err, fetch.ErrOffline) {
		t.Errorf("the short file was cached: %v", err)
	}
}

func TestPullFiles(t *testing.T) {
	s := githubtest.New(t)
	t.Setenv("GITHUB_TOKEN", githubtest.ReadToken)
	s.SetPageSize(2)
	s.AddPullFiles(name, 7, map[string]string{"a.md": "added", "b.md": "modified", "c.md": "removed", "notes/v1.0.0.md": "renamed from next.md"})
	added, removed, err := online().PullFiles(t.Context(), wren, 7)
	if !cmp.Equal(added, []string{"a.md", "notes/v1.0.0.md"}) || !cmp.Equal(removed, []string{"c.md", "next.md"}) {
		t.Errorf("got %v, %v, %v", added, removed, err)
	}
	_, _, err = online().PullFiles(t.Context(), wren, 8)
	wantError(t, err, "#8: no such pull request")
}
