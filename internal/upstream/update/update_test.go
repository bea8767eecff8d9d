package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/matrix"
)

// fakeModules holds, by module and version, the files of a release.
type fakeModules struct {
	t     *testing.T
	files map[string]map[string]map[string]string
}

func (f fakeModules) Releases(_ context.Context, module string) (releases []matrix.Version, err error) {
	for text := range f.files[module] {
		v, _ := matrix.ParseVersion(text)
		releases = append(releases, v)
	}
	slices.SortFunc(releases, matrix.Version.Compare)
	return releases, nil
}

func (f fakeModules) Source(_ context.Context, module string, v matrix.Version) (string, error) {
	files := fstest.MapFS{}
	for name, text := range f.files[module][v.String()] {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := f.t.TempDir()
	return folder, os.CopyFS(folder, files)
}

const helmData = `# A comment stays.
evidence: https://github.com/helm/helm/tags
releases:
  - 3.1.0..3.1.1
  - 4.0.0
facts:
  template.kube-version:
    - {versions: "<4.0.0-0", value: v1.30.0, evidence: "https://github.com/helm/helm/blob/v3.1.0/go.mod"}
    - {versions: ">=4.0.0-0", value: v1.34.0, evidence: "https://github.com/helm/helm/blob/v4.0.0/go.mod"}
capabilities:
  func.gone: &old {versions: "*", evidence: "https://github.com/helm/helm/blob/v3.1.0/pkg/engine/funcs.go"}
  func.trim: *old
`

func helmSource(clientGo, functions string) map[string]string {
	return map[string]string{
		"go.mod":              "github.com/Masterminds/sprig/v3 v3.0.0\nk8s.io/client-go " + clientGo + "\n",
		"pkg/engine/funcs.go": "delete(f, \"env\")\n" + functions,
	}
}

func updateHelm(t *testing.T, newest map[string]string, onlyList bool) (data *dataFile, report string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "helm.yaml")
	if err := os.WriteFile(path, []byte(helmData), 0o600); err != nil {
		t.Fatal(err)
	}
	same := helmSource("v0.30.1", `"gone": gone,`)
	var out strings.Builder
	u := updater{folder: filepath.Dir(path), report: &out, onlyList: onlyList, modules: fakeModules{t, map[string]map[string]map[string]string{
		"helm.sh/helm/v3":                 {"v3.1.1": same, "v3.1.2": same, "v3.2.0": newest},
		"helm.sh/helm/v4":                 {"v4.0.0": same},
		"github.com/Masterminds/sprig/v3": {"v3.0.0": {"functions.go": "\"trim\": trim,\n\"env\": env,\n"}},
	}}}
	err = u.update(t.Context(), clients[1])
	data, openErr := openData(path)
	if openErr != nil {
		t.Fatal(openErr)
	}
	return data, out.String(), err
}

func TestANewReleaseChangesOnlyItsOwnLine(t *testing.T) {
	data, report, err := updateHelm(t, helmSource("v0.31.0", `"shiny": shiny,`), false)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, name := range []string{"gone", "trim", "shiny", "env"} {
		got[name] = data.Root.Text("capabilities", "func."+name, "versions")
	}
	for _, entry := range data.Root.Get("facts", "template.kube-version").Items() {
		got[entry.Text("value")] = entry.Text("versions")
	}
	normal := func(text string) string { return versionsOf(text).String() }
	want := map[string]string{
		"gone": normal("<3.2.0-0 || >=4.0.0-0"), "trim": "*", "shiny": normal(">=3.2.0-0 <4.0.0-0"), "env": "",
		"v1.30.0": normal("<3.2.0-0"), "v1.31.0": normal(">=3.2.0-0 <4.0.0-0"), "v1.34.0": ">=4.0.0-0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !strings.HasPrefix(data.Text, "# A comment stays.") || !strings.Contains(data.Text, "  - 3.1.0..3.1.2\n  - 3.2.0\n  - 4.0.0\n") {
		t.Errorf("the file is now:\n%s", data.Text)
	}
	for _, line := range []string{"It adds `func.shiny`", "It removes `func.gone`", "`pkg/engine/funcs.go` differs from v3.1.2"} {
		if !strings.Contains(report, line) {
			t.Errorf("the report lacks %q:\n%s", line, report)
		}
	}
}

func TestASourceThatMovedIsAFailure(t *testing.T) {
	data, report, err := updateHelm(t, map[string]string{"go.mod": "module helm"}, false)
	if err == nil || !strings.Contains(report, "**Failed:** v3.2.0") || strings.Contains(data.Text, "3.2.0") {
		t.Errorf("got %v, the report\n%s\nand the file\n%s", err, report, data.Text)
	}
}

func TestListingChangesNothing(t *testing.T) {
	data, report, err := updateHelm(t, nil, true)
	if err != nil || data.Text != helmData || strings.Count(report, "The data lacked") != 2 {
		t.Errorf("got %v and the report\n%s", err, report)
	}
}
