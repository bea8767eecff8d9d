package github

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

func appending(text string) func(string) (string, error) {
	return func(body string) (string, error) { return body + text, nil }
}

func TestEditBodyChangesNothingElse(t *testing.T) {
	for _, draft := range []bool{false, true} {
		s := githubtest.New(t)
		t.Setenv("GITHUB_TOKEN", githubtest.Token)
		s.Add(name, githubtest.Release{Tag: "v1.0.0", Body: "old\r\n", Draft: draft, Prerelease: true})
		s.Rename(name, "birds/wren")
		if _, changed, err := online().EditBody(t.Context(), wren, "v1.0.0", appending("new")); !changed || err != nil {
			t.Fatal(changed, err)
		}
		if got := s.Release("birds/wren", "v1.0.0"); got.Body != "old\r\nnew" || got.Draft != draft || !got.Prerelease {
			t.Errorf("the release is now %+v", got)
		}
		if got := s.Requests("PATCH")[0].Body; got != `{"body":"old\r\nnew"}`+"\n" {
			t.Errorf("sent %s", got)
		}
		s.Reset()
		if _, changed, err := online().EditBody(t.Context(), wren, "v1.0.0", appending("")); changed || err != nil {
			t.Error(changed, err)
		}
		wantRequests(t, s, "PATCH", 0)
	}
}

func TestEditBodyRefusals(t *testing.T) {
	s := githubtest.New(t)
	s.Add(name, githubtest.Release{Tag: "v1.0.0"})
	for _, test := range []struct {
		client            func() *Client
		token, text, want string
	}{
		{online, "", "new", "writing needs a token: set GITHUB_TOKEN"},
		{online, githubtest.ReadToken, "new", "contents: write"},
		{online, githubtest.Token, strings.Repeat("é", BodyLimit+1), "125001 characters"},
		{offline, githubtest.Token, "new", "--offline"},
	} {
		t.Setenv("GITHUB_TOKEN", test.token)
		_, _, err := test.client().EditBody(t.Context(), wren, "v1.0.0", appending(test.text))
		wantError(t, err, test.want)
	}
}

func TestCommentIsUpdatedInPlace(t *testing.T) {
	const marker = "<!-- compatctl -->"
	for token, author := range map[string]string{githubtest.Token: githubtest.Bot, githubtest.PersonalToken: githubtest.Login} {
		s := githubtest.New(t)
		t.Setenv("GITHUB_TOKEN", token)
		s.SetPageSize(1)
		s.AddComment(name, 7, "visitor", marker+" copied")
		s.AddComment(name, 7, "other[bot]", "> "+marker)
		for _, text := range []string{"first", marker + "\nsecond", "second"} {
			if url, err := online().Comment(t.Context(), wren, 7, marker, text); err != nil || !strings.Contains(url, "/pull/7#") {
				t.Fatal(url, err)
			}
		}
		var got []string
		for _, comment := range s.Comments(name, 7) {
			got = append(got, comment.Author+": "+comment.Body)
		}
		if diff := cmp.Diff([]string{"visitor: " + marker + " copied", "other[bot]: > " + marker, author + ": " + marker + "\nsecond"}, got); diff != "" {
			t.Error(diff)
		}
		wantRequests(t, s, "PATCH", 1)
	}
}

func TestCommentRefusals(t *testing.T) {
	s := githubtest.New(t)
	s.AddRepo(name, false)
	t.Setenv("GITHUB_TOKEN", githubtest.ReadToken)
	_, err := online().Comment(t.Context(), wren, 7, "m", "text")
	wantError(t, err, "pull-requests: write")

	s.Reset()
	s.Fail(githubtest.Fault{Kind: githubtest.Broken, Match: "POST"})
	_, err = online().Comment(t.Context(), wren, 7, "m", "text")
	wantError(t, err, "502")
	wantRequests(t, s, "POST", 1) // a second try could post twice
}
