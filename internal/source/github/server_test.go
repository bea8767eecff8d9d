package github

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

// No request is made here.
func TestEachServerGetsItsOwnToken(t *testing.T) {
	const (
		public = "https://github.com/ https://api.github.com/ "
		corp   = "https://git.example/ https://git.example/api/v3/ "
		onCorp = "GITHUB_SERVER_URL=https://git.example GITHUB_API_URL=https://git.example/api/v3 GITHUB_TOKEN=job "
		onCom  = "GITHUB_SERVER_URL=https://github.com GITHUB_API_URL=https://api.github.com GITHUB_TOKEN=job "
	)
	for _, test := range []struct{ host, env, want string }{
		{"", "", public},
		{"", "GITHUB_TOKEN=a GH_TOKEN=b", public + "a"},
		{"github.com", "GH_TOKEN=b", public + "b"},
		{"", onCom, public + "job"},
		{"", onCorp, corp + "job"},
		{"git.example", onCorp, corp + "job"},
		{"github.com", onCorp, public},
		{"github.com", onCorp + "GITHUB_COM_TOKEN=com", public + "com"},
		{"github.com", onCorp + "COMPATCTL_GITHUB_URL=https://mirror.example", "https://mirror.example/ https://mirror.example/api/v3/ "},
		{"git.example", onCom + "GH_ENTERPRISE_TOKEN=e", corp},
		{"git.example", onCom + "GH_ENTERPRISE_TOKEN=e GH_HOST=other.example", corp},
		{"git.example", onCom + "GH_ENTERPRISE_TOKEN=e GH_HOST=git.example", corp + "e"},
		{"github.com", onCom + "COMPATCTL_GITHUB_URL=https://git.example/", corp + "job"},
		{"", "COMPATCTL_GITHUB_URL=https://git.example/api/v3", corp},
		{"", "COMPATCTL_GITHUB_URL=https://git.example/hub", "https://git.example/hub/ https://git.example/hub/api/v3/ "},
		{"", "COMPATCTL_GITHUB_URL=http://git.example GITHUB_TOKEN=a", "http://git.example/ http://git.example/api/v3/ "},
		{"", "COMPATCTL_GITHUB_URL=http://127.0.0.1:81 GITHUB_TOKEN=a", "http://127.0.0.1:81/ http://127.0.0.1:81/api/v3/ a"},
		{"", "GITHUB_API_URL=http://127.0.0.1:81 GITHUB_TOKEN=a", "http://127.0.0.1:81/ http://127.0.0.1:81/ a"},
		{"example.ghe.com", "GITHUB_TOKEN=a", "https://example.ghe.com/ https://api.example.ghe.com/ "},
		{"", "COMPATCTL_GITHUB_URL=git.example", "COMPATCTL_GITHUB_URL: not a URL such as https://host/path"},
	} {
		env := map[string]string{}
		for pair := range strings.FieldsSeq(test.env) {
			key, value, _ := strings.Cut(pair, "=")
			env[key] = value
		}
		var got string
		if s, err := serverFor(test.host, func(key string) string { return env[key] }); err != nil {
			got = err.Error()
		} else {
			got = s.web.String() + " " + s.api.String() + " " + s.token
		}
		if got != test.want {
			t.Errorf("%q with %s:\n got %s\nwant %s", test.host, test.env, got, test.want)
		}
	}
}

func TestParseSourceRefuses(t *testing.T) {
	for _, source := range []string{"", "a", "a/", "/b", "a/b@", "a/b/c", "a/..", "a/b@../c", "a/b?c", "a/b@v 1", "h.example/a/b/c", "u@h.example/a/b"} {
		if repo, tag, err := ParseSource(Prefix + source); err == nil {
			t.Errorf("%q gave %v and %q", source, repo, tag)
		}
	}
}

func TestSourcesSurviveARoundTrip(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-zA-Z0-9][-\w]{0,8}(\.js)?`)
		repo := Repo{rapid.StringMatching(`([a-z]{1,5}\.example(:8443)?)?`).Draw(t, "host"), word.Draw(t, "owner"), word.Draw(t, "name")}
		tag := rapid.StringMatching(`([a-z]{1,4}[/@])?v\d\.\d(\+é)?`).Draw(t, "tag")
		if gotRepo, gotTag, err := ParseSource(repo.At(tag)); gotRepo != repo || gotTag != tag {
			t.Fatalf("got %v, %q, %v", gotRepo, gotTag, err)
		}
	})
}

func FuzzParseSource(f *testing.F) {
	f.Add("github:git.example:8443/a/b.git@api/v1.0.0")
	f.Fuzz(func(t *testing.T, source string) {
		repo, tag, err := ParseSource(source)
		if err == nil && (strings.ContainsAny(repo.Host+repo.Owner+repo.Name, "/?#@%") || strings.Contains(tag, "..")) {
			t.Errorf("%v and %q would leave their place in a URL", repo, tag)
		}
	})
}
