package releases_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/testutil/charttest"
	"github.com/compatctl/compatctl/releases"
)

// publishCharts returns the server, and a function that gives the two sources for a version of its chart.
func publishCharts(t *testing.T) (*charttest.Server, func(version string) []string) {
	t.Helper()
	server := charttest.New(t)
	for _, version := range []string{"1.9.0", "1.10.0", "1.10.1+build.7", "2.0.0-rc.1", "0.1.0"} {
		server.Push("wren", version, map[string]string{"Chart.yaml": version})
	}
	server.Push("tern", "5.0.0", map[string]string{"Chart.yaml": "5.0.0"})
	return server, func(version string) []string {
		return []string{
			strings.TrimSuffix("helm:"+server.URL+"/charts/wren@"+version, "@"),
			strings.TrimSuffix("oci://"+server.Host+"/charts/wren:"+version, ":"),
		}
	}
}

func firstFile(t *testing.T, opener *releases.Opener, source string) (string, error) {
	t.Helper()
	release, err := opener.Open(t.Context(), source)
	if err != nil {
		return "", err
	}
	data, err := release.Files[0].Read()
	return string(data), err
}

func TestAChartsVersionIsChosenAsHelmDoes(t *testing.T) {
	_, sources := publishCharts(t)
	for wanted, want := range map[string]string{
		"": "1.10.1+build.7", "1.9.0": "1.9.0", "1.10.1+build.7": "1.10.1+build.7", "~1.9": "1.9.0", "1.x": "1.10.1+build.7",
		">=0.1 <1": "0.1.0", ">=2.0.0-0": "2.0.0-rc.1", "*": "1.10.1+build.7",
	} {
		for _, source := range sources(wanted) {
			if got, err := firstFile(t, new(releases.Opener), source); got != want {
				t.Errorf("%s gave %q, %v; want %s", source, got, err, want)
			}
		}
	}
	for _, source := range append(sources("3.0.0"), sources("^3")...) {
		if _, err := firstFile(t, new(releases.Opener), source); !errors.Is(err, fetch.ErrNotFound) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestASessionReadsEachIndexOnce(t *testing.T) {
	server, _ := publishCharts(t)
	opener := new(releases.Opener).Session()
	for name, want := range map[string]int{"wren": 5, "tern": 1, "unpublished": 0} {
		for _, place := range []string{"helm:" + server.URL + "/charts", "oci://" + server.Host + "/charts"} {
			for _, source := range []string{place + "/", place + "/" + name} {
				if listed, err := opener.ListOf(t.Context(), source, name); err != nil || len(listed) != want {
					t.Errorf("%s in %s: %d releases, %v; want %d", name, source, len(listed), err, want)
				}
			}
		}
	}
	if got := server.Count("/charts/index.yaml"); got != 1 {
		t.Errorf("the index was read %d times", got)
	}
}

func TestChartsComeFromTheCache(t *testing.T) {
	server, sources := publishCharts(t)
	for range 2 {
		for _, source := range sources("") {
			if _, err := firstFile(t, new(releases.Opener), source); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got := server.Count("storage:"); got != 2 {
		t.Errorf("%d downloads, want one for each source", got)
	}
	server.Close()
	offline := &releases.Opener{Offline: true}
	for i, source := range sources("") {
		if _, err := firstFile(t, offline, source); err != nil {
			t.Errorf("%s: %v", source, err)
		}
		if _, err := firstFile(t, offline, sources("1.9.0")[i]); !errors.Is(err, fetch.ErrOffline) {
			t.Errorf("what was never downloaded: %v", err)
		}
	}
}

func TestDigestsAreVerified(t *testing.T) {
	server, sources := publishCharts(t)
	pinned := "oci://" + server.Host + "/charts/wren@" + server.Push("wren", "3.0.0", map[string]string{"Chart.yaml": "pinned"})
	if got, err := firstFile(t, new(releases.Opener), pinned); got != "pinned" {
		t.Errorf("%q, %v", got, err)
	}
	server.Damage()
	for _, source := range sources("1.9.0") {
		if _, err := firstFile(t, new(releases.Opener), source); err == nil || !strings.Contains(err.Error(), "digest") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func store(t *testing.T, variable, name, text string) {
	t.Helper()
	path := filepath.Join(os.Getenv(variable), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func loginFor(host string) string {
	return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, host, base64.StdEncoding.EncodeToString([]byte(charttest.Username+":"+charttest.Password)))
}

func TestStoredCredentialsGoOnlyToTheirHost(t *testing.T) {
	server, sources := publishCharts(t)
	server.MakePrivate()
	t.Setenv("GITHUB_TOKEN", "for-github-alone")
	added := "repositories:\n- {name: birds, url: %q, username: " + charttest.Username + ", password: " + charttest.Password + ", pass_credentials_all: true}\n"
	store(t, "HELM_CONFIG_HOME", "repositories.yaml", fmt.Sprintf(added, "https://other.example/charts"))
	store(t, "DOCKER_CONFIG", "config.json", loginFor("other.example"))
	for i, advice := range []string{"helm repo add", "helm registry login " + server.Host} {
		if _, err := firstFile(t, new(releases.Opener), sources("1.9.0")[i]); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("without a login: %v", err)
		}
	}
	if server.Count("with credentials") > 0 {
		t.Error("credentials for another host were sent")
	}

	store(t, "HELM_CONFIG_HOME", "repositories.yaml", fmt.Sprintf(added, server.URL+"/charts"))
	for variable, name := range map[string]string{"DOCKER_CONFIG": "config.json", "HELM_CONFIG_HOME": "registry/config.json"} {
		store(t, variable, name, loginFor(server.Host))
		for _, source := range sources("1.9.0") { // the second server refuses credentials
			if _, err := firstFile(t, new(releases.Opener), source); err != nil {
				t.Errorf("with a login in %s: %v", variable, err)
			}
		}
		store(t, variable, name, "{}")
	}

	store(t, "DOCKER_CONFIG", "config.json", loginFor(server.Host))
	server.MoveTokenService()
	if _, err := firstFile(t, new(releases.Opener), sources("1.9.0")[1]); err == nil || server.Count("storage: /token with") > 0 || server.Count("storage: /token") == 0 {
		t.Errorf("a token service on another host must be asked without credentials: %v", err)
	}
}

func TestAPasswordInAURLIsUsedAndNeverShown(t *testing.T) {
	server, _ := publishCharts(t)
	server.MakePrivate()
	base := "helm:http://" + charttest.Username + ":" + charttest.Password + "@" + server.Host + "/charts/"
	release, err := new(releases.Opener).Open(t.Context(), base+"wren")
	if err != nil || strings.Contains(release.Source+release.Files[0].Path, charttest.Password) {
		t.Errorf("%+v, %v", release, err)
	}
	for _, source := range []string{base + "nosuch", base + "wren@9", base, "oci://me:" + charttest.Password + "@" + server.Host + "/charts/wren"} {
		if _, err := new(releases.Opener).Open(t.Context(), source); err == nil || strings.Contains(err.Error(), charttest.Password) {
			t.Errorf("%v", err)
		}
	}
}

func TestPlainHTTPNeedsARequest(t *testing.T) {
	charttest.New(t)
	const source = "helm:http://charts.example/wren"
	if _, err := (&releases.Opener{Offline: true}).Open(t.Context(), source); !errors.Is(err, fetch.ErrPlainHTTP) {
		t.Error(err)
	}
	if _, err := (&releases.Opener{Offline: true, PlainHTTP: true}).Open(t.Context(), source); !errors.Is(err, fetch.ErrOffline) {
		t.Error(err)
	}
}

func TestAnEndlessListOfTagsIsRefused(t *testing.T) {
	page := `{"tags": ["1.0.0"], "padding": "` + strings.Repeat("x", 3<<20) + `"}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", "<"+r.URL.Path+"?last="+r.URL.Query().Get("last")+`x>; rel="next"`)
		fmt.Fprint(w, page)
	}))
	defer server.Close()
	if _, err := new(releases.Opener).Open(t.Context(), "oci://"+server.Listener.Addr().String()+"/wren"); !errors.Is(err, limits.ErrFileBytes) {
		t.Errorf("got %v", err)
	}
}
