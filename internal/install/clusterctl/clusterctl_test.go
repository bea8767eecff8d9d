package clusterctl

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
	"github.com/compatctl/compatctl/matrix"
)

func newestClient(t testing.TB) Client {
	t.Helper()
	data, err := matrix.Builtin().Client("clusterctl")
	if err != nil {
		t.Fatal(err)
	}
	return Client{data, data.Newest()}
}

// A suggested command line must mean what it was made from, however the first was spelt.
func TestCommandRoundTrip(t *testing.T) {
	client := newestClient(t)
	seeded.Check(t, 300, func(t *rapid.T) {
		args := []string{"init"}
		for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-z]{1,5}`), 0, 5, rapid.ID).Draw(t, "names") {
			flag := rapid.SampledFrom([]string{"-i ", "-b", "--control-plane=", "--addon ", "--core "}).Draw(t, "flag")
			args = append(args, strings.Fields(flag+name+rapid.SampledFrom([]string{"", ":v1.2.3", ":v1.0.0-RC.1"}).Draw(t, "version"))...)
		}
		namespace := rapid.String().Draw(t, "namespace")
		first, err := Parse(append(args, "--validate=false", "-n", namespace))
		if err != nil {
			t.Fatal(err)
		}
		want, err := first.providers(client)
		if err != nil {
			t.Fatal(err)
		}
		second, err := Parse(first.with(want))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := second.providers(client); !slices.Equal(got, want) || second.Flag("target-namespace") != namespace || second.Flag("validate") != "false" {
			t.Fatalf("%q became %q", args, first.with(want))
		}
	})
}

func FuzzParse(f *testing.F) {
	client := newestClient(f)
	f.Add("init -i aws:v1.2.3,azure -b -")
	f.Add("-v5 upgrade apply --core capi-system/cluster-api:v1.2.3")
	f.Add("generate cluster a -i aws:v1.2.3 -f b --worker-machine-count 2")
	f.Fuzz(func(t *testing.T, line string) {
		if generate, err := ParseGenerate(strings.Fields(line)); generate != nil && err == nil && len(generate.words) != 3 {
			t.Fatalf("generate has the words %q", generate.words)
		}
		command, err := Parse(strings.Fields(line))
		if err != nil {
			return
		}
		providers, _ := command.providers(client)
		if _, err := Parse(command.with(providers)); err != nil {
			t.Fatal(err)
		}
	})
}

func TestConfigKeepsValues(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		name, want := "Compatctl_"+rapid.StringMatching(`[A-Za-z]{1,8}`).Draw(t, "name"), rapid.StringMatching(`[ -~]*`).Draw(t, "value")
		text, err := json.Marshal(map[string]any{name: want, name + "_null": nil, name + "_list": []int{1}})
		if err != nil {
			t.Fatal(err)
		}
		c, err := parseConfig("clusterctl.json", append([]byte(rapid.SampledFrom([]string{"", "\ufeff", "---\r\n", "# mine\n---\n"}).Draw(t, "start")), text...))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := c.lookup(strings.ToUpper(name))
		_, nullSet := c.lookup(name + "_null")
		if list, listSet := c.lookup(name + "_list"); got != want || nullSet || !listSet || list != "" {
			t.Fatalf("%s gave %v", text, c.variables)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("providers:\n- {name: aws, type: InfrastructureProvider, url: /r/infrastructure-aws/latest/c.yaml}\nKEY: value\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parseConfig("clusterctl.yaml", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "clusterctl.yaml:") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}

func TestEveryBuiltInURLIsUnderstood(t *testing.T) {
	r := &resolver{client: newestClient(t), store: NewStore(fetch.New(fetch.Options{Offline: true})), config: &config{}}
	for _, name := range r.client.Data.FactNames("provider.") {
		for _, fact := range r.client.Data.Facts(name) {
			if err := r.locate(&repository{}, fact.Value); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestGitLabAndRemoteConfig(t *testing.T) {
	t.Setenv("COMPATCTL_CACHE_DIR", t.TempDir())
	t.Setenv("GITLAB_ACCESS_TOKEN", "hunter2")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/absent.yaml") {
			w.WriteHeader(http.StatusNotFound)
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"asked": r.URL.EscapedPath() + " " + r.Header.Get("Authorization")})
	}))
	defer server.Close()
	r := &resolver{client: newestClient(t), store: NewStore(fetch.New(fetch.Options{}))}
	var err error
	if r.config, err = loadConfig(t.Context(), server.URL+"/clusterctl.yaml", r.client, r.store); err != nil || r.config.variables["asked"] != "/clusterctl.yaml " {
		t.Fatalf("a config file at a URL gave %v, %v", r.config, err)
	}
	const path = "/api/v4/projects/team%2Fcapi/packages/generic/core"
	var repo repository
	if err := r.locate(&repo, "https://gitlab.invalid"+path+"/v1.9.0/core.yaml"); err != nil {
		t.Fatal(err)
	}
	host := repo.host.(gitLabHost)
	host.base = strings.Replace(host.base, "https://gitlab.invalid", server.URL, 1)
	if got, err := host.read(t.Context(), repo.defaultTag, repo.components); err != nil || !strings.Contains(string(got), path+"/v1.9.0/core.yaml Bearer hunter2") {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := host.read(t.Context(), repo.defaultTag, "absent.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gave %v", err)
	}
}
