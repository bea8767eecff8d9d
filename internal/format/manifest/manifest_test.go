package manifest_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${NAME:=wren}\n"

// open writes files to a new folder, and opens the path within it.
func open(t *testing.T, path string, files map[string]string) *releases.Release {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	release, err := (&releases.Opener{}).Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func client(t *testing.T, name string) *matrix.Client {
	t.Helper()
	c, err := (*matrix.Policy)(nil).Matrix().Client(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func load(t *testing.T, release *releases.Release, named ...*matrix.Client) *artifact.Set {
	t.Helper()
	loader := artifact.Loader{Formats: []artifact.Format{manifest.Format{}}, Matrix: (*matrix.Policy)(nil).Matrix(), Named: named}
	set, err := loader.Load(t.Context(), artifact.Input{Sources: []*releases.Release{release}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestEachFileIsCheckedOrListedAsSkipped(t *testing.T) {
	set := load(t, open(t, ".", map[string]string{
		"object.yaml":      configMap,
		"object.json":      `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}`,
		"incomplete.yaml":  "kind: Service\nmetadata: {name: a}\n",
		"values-crd.yaml":  configMap,
		"prod-values.yaml": "extra:\n- apiVersion: v1\n",
		"settings.yaml":    "retries: 3\n",
		"README.md":        configMap,
	}))
	got := map[string]string{}
	for _, f := range set.Files {
		got[f.Name] = "checked"
	}
	for _, skipped := range set.Skipped {
		got[filepath.Base(skipped.Path)] = skipped.Reason
	}
	want := map[string]string{
		"object.yaml": "checked", "object.json": "checked", "incomplete.yaml": "checked", "values-crd.yaml": "checked",
		"prod-values.yaml": "an input to Helm or Kustomize, which is never applied",
		"settings.yaml":    "holds no Kubernetes objects",
		"README.md":        "not a YAML or JSON file",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(set.Units) != 1 || len(set.Units[0].Variants) != 1 {
		t.Errorf("want one unit with one variant, got %d units", len(set.Units))
	}
}

func TestPlaceholdersAreExpandedOnlyForAClientThatExpands(t *testing.T) {
	release := open(t, ".", map[string]string{"a.yaml": configMap})
	for name, want := range map[string]string{"kubectl": "${NAME:=wren}", "clusterctl": "wren"} {
		var names []string
		for o := range load(t, release, client(t, name)).Objects() {
			names = append(names, o.Name)
		}
		if diff := cmp.Diff([]string{want}, names); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAFragmentIsCheckedOnlyForAClientThatExpands(t *testing.T) {
	release := open(t, "part.yaml", map[string]string{"part.yaml": "replicas: ${COUNT}\n"})
	if files := load(t, release).Files; len(files) != 0 {
		t.Errorf("without a client, %d files were checked", len(files))
	}
	if files := load(t, release, client(t, "clusterctl")).Files; len(files) != 1 {
		t.Errorf("with clusterctl, %d files were checked", len(files))
	}
}

func TestRender(t *testing.T) {
	for _, c := range []struct{ client, version, source, want, refusal string }{
		{"clusterctl", "1.9.0", "${A:=x} ${SET}", "x value", ""},
		{"clusterctl", "0.3.6", "${A:=x} ${SET}", "${A:=x} value", ""},
		{"kubectl", "1.30.0", "${SET}", "${SET}", ""},
		{"clusterctl", "1.9.0", "${B} ${A}", "", "needs a value for A, B"},
		{"clusterctl", "1.9.0", "a\n ${A-x}", "", "in.yaml:2:2: clusterctl v1.9.0 cannot parse ${A-x}"},
	} {
		version, err := matrix.ParseVersion(c.version)
		if err != nil {
			t.Fatal(err)
		}
		file := open(t, "in.yaml", map[string]string{"in.yaml": c.source}).Files[0]
		text, err := manifest.Render(file, client(t, c.client), version, subst.Values(map[string]string{"SET": "value"}))
		refusal, _ := errors.AsType[manifest.RefusalError](err)
		if string(text) != c.want || (err == nil) != (c.refusal == "") || !strings.Contains(refusal.Error(), c.refusal) {
			t.Errorf("%s %s on %q: got %q, %v", c.client, c.version, c.source, text, err)
		}
	}
}
