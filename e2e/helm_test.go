//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/matrix"
)

func eachHelm(t *testing.T, test func(t *testing.T, helm string)) {
	for _, version := range []string{"3.9.0", "3.16.4", "4.2.0"} {
		t.Run(version, func(t *testing.T) { test(t, tool(t, "helm-"+version, "helm")) })
	}
}

const plainChart = "apiVersion: v2\nname: c\nversion: 1.0.0\n"

// writeChart writes files, given as names and texts in turn, over a chart that has nothing.
func writeChart(t testing.TB, files ...string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "c")
	for file := range slices.Chunk(append([]string{"Chart.yaml", plainChart}, files...), 2) {
		path := filepath.Join(folder, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		saveFile(t, path, file[1])
	}
	return folder
}

// checkHelm returns our report about a command line. The command runs if the report lets it.
func checkHelm(t *testing.T, helm string, args ...string) (report result.Report) {
	t.Helper()
	got := run(t, nil, binary, append([]string{"check", "-o", "json", "--", helm}, args...)...)
	if err := json.NewDecoder(strings.NewReader(got.stdout)).Decode(&report); err != nil {
		t.Fatalf("no report: %v\n%s", err, got.stderr)
	}
	return report
}

// agree requires that we refuse a command line exactly when Helm does.
func agree(t *testing.T, what, helm string, args ...string) {
	t.Helper()
	report := checkHelm(t, helm, args...)
	if theirs := run(t, nil, helm, args...); (theirs.status != 0) != (report.Verdict == result.Incompatible) {
		t.Errorf("%s: we say %s, and Helm exits with %d: %s", what, report.Verdict, theirs.status, theirs.stderr)
	}
}

func untaken(action string) string { return "{{ if false }}" + action + "{{ end }}\n" }

// The names that we accept share one chart, since any of them would fail it. Each other name gets its own.
func TestHelmHasTheFunctionsThatWeSay(t *testing.T) {
	data, err := matrix.Builtin().Client("helm")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, capability := range append(data.Capabilities("func."), "nosuch") {
		lines = append(lines, untaken("{{ "+strings.TrimPrefix(capability, "func.")+" }}"))
	}
	eachHelm(t, func(t *testing.T, helm string) {
		report := checkHelm(t, helm, "template", writeChart(t, "templates/a.yaml", strings.Join(lines, "")))
		accepted := slices.Clone(lines)
		for _, f := range report.Findings {
			if f.Severity == result.Error {
				accepted[f.Line-1] = ""
				if got := run(t, nil, helm, "template", writeChart(t, "templates/a.yaml", lines[f.Line-1])); !strings.Contains(got.stderr, "not defined") {
					t.Errorf("we refuse %s, and Helm does not", lines[f.Line-1])
				}
			}
		}
		if got := run(t, nil, helm, "template", writeChart(t, "templates/a.yaml", strings.Join(accepted, ""))); got.status != 0 {
			t.Errorf("Helm refuses what we accept: %s", got.stderr)
		}
	})
}

func TestHelmParsesWhatWeSay(t *testing.T) {
	eachHelm(t, func(t *testing.T, helm string) {
		for _, action := range []string{
			"{{ print 1\n 2 }}", "{{-\tprint 1 }}", "{{ range . }}{{ break }}{{ end }}", "{{ range . }}{{ continue }}{{ end }}", "{{ break }}",
			"{{ with . }}{{ else with . }}{{ end }}", "{{ range 3 }}{{ end }}", "{{ $undefined }}",
		} {
			agree(t, action, helm, "template", writeChart(t, "templates/a.yaml", untaken(action)))
		}
	})
}

func TestHelmLoadsWhatWeSay(t *testing.T) {
	const broken, subchart = "{{ nosuch }}", "apiVersion: v2\nname: s\nversion: 1.0.0\n"
	optional := []string{
		"Chart.yaml", plainChart + "dependencies: [{name: s, version: 1.x, condition: s.enabled, tags: [extra]}]",
		"values.yaml", "tags: {extra: false}", "charts/s/Chart.yaml", subchart, "charts/s/templates/a.yaml", broken,
	}
	eachHelm(t, func(t *testing.T, helm string) {
		for what, files := range map[string][]string{
			"ignored":       {".helmignore", "drafts/", "templates/drafts/a.yaml", broken, "templates/.a", broken},
			"negated":       {".helmignore", "*.md\n!README.md"},
			"hidden folder": {"templates/d/.e/a.yaml", broken},
			"library":       {"charts/s/Chart.yaml", subchart + "type: library", "charts/s/templates/a.yaml", broken},
			"stray":         {"charts/README.md", ""},
			"apiVersion":    {"Chart.yaml", "apiVersion: v9\nname: c\nversion: 1.0.0"},
			"large file":    {"large.txt", strings.Repeat("x", 5<<20+1)},
			"later values":  {"values.yaml", "a: 1\n---\nb: ["},
			"guard":         {"templates/a.yaml", `{{ if semverCompare "<3.14.0" .Capabilities.HelmVersion.Version }}{{ fail "old" }}{{ end }}`},
			"switched off":  optional,
		} {
			agree(t, what, helm, "template", writeChart(t, files...))
		}
		agree(t, "switched on", helm, "template", writeChart(t, optional...), "--set", "s.enabled=true")
		for _, constraint := range []string{">=1.25.0", ">=1.25.0-0", ">=1.25.0-0 <1.35.0", "1.29"} {
			agree(t, constraint, helm, "template", writeChart(t, "Chart.yaml", plainChart+"kubeVersion: '"+constraint+"'"), "--kube-version", "v1.30.2-eks-1")
		}
	})
}

// Even the Helm that drops the suffix of --kube-version keeps that of a cluster.
func TestHelmRefusesAClusterWithASuffix(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, map[string]string{
			"/version": `{"gitVersion": "v1.29.4-eks-0a1b2c3"}`, "/api": `{"kind": "APIVersions"}`, "/apis": `{"kind": "APIGroupList"}`,
		}[r.URL.Path])
	}))
	defer server.Close()
	args := []string{"install", "r", writeChart(t, "Chart.yaml", plainChart+"kubeVersion: '>=1.25.0'"), "--kube-apiserver", server.URL}
	eachHelm(t, func(t *testing.T, helm string) {
		args := append(slices.Clone(args), "--dry-run")
		if strings.Contains(t.Name(), "/4.") {
			args = append(args, "--dry-run=server")
		}
		report := checkHelm(t, helm, args...)
		if theirs := run(t, nil, helm, args...); report.Verdict != result.Incompatible || !strings.Contains(theirs.stderr, "requires kubeVersion") {
			t.Errorf("we say %s, and Helm: %s", report.Verdict, theirs.stderr)
		}
	})
}

func TestCheckPullsWithTheUsersHelm(t *testing.T) {
	folder := t.TempDir()
	files := http.FileServer(http.Dir(folder))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "open-sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		files.ServeHTTP(w, r)
	}))
	defer server.Close()
	packer := tool(t, "helm-3.16.4", "helm")
	run(t, nil, packer, "package", "../examples/chart-heron/1.4.0", "../examples/chart-heron/1.4.1", "--destination", folder)
	run(t, nil, packer, "repo", "index", folder)
	eachHelm(t, func(t *testing.T, helm string) {
		template := func(more ...string) outcome {
			return run(t, nil, binary, append([]string{"check", "--", helm, "template", "r", "heron", "--repo", server.URL, "--username", "me"}, more...)...)
		}
		if got := template("--password", "open-sesame", "--version", "1.4.0"); got.status != 0 || !strings.Contains(got.stdout, "kind: Service") {
			t.Errorf("1.4.0 did not render: %+v", got)
		}
		latest, tooOld := template("--password", "open-sesame"), strings.HasSuffix(t.Name(), "3.9.0")
		if strings.Contains(latest.stderr, "was not run") != tooOld || strings.Contains(latest.stdout, "kind: Service") == tooOld {
			t.Errorf("1.4.1: %+v", latest)
		}
		if got := template("--password", "wrong-word"); got.status != 2 || strings.Contains(got.stderr, "wrong-word") {
			t.Errorf("a failed pull: %+v", got)
		}
	})
}
