package helm

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// load reads files as one source, with no other format.
func load(t testing.TB, files map[string]string, settings ...any) *artifact.Set {
	t.Helper()
	source := &releases.Release{Source: "source"}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		source.Files = append(source.Files, releases.NewFile(filepath.Join("source", name), name, []byte(files[name])))
	}
	loader := &artifact.Loader{Formats: []artifact.Format{Format{}}, Matrix: (*matrix.Policy)(nil).Matrix()}
	set, err := loader.Load(t.Context(), artifact.Input{Sources: []*releases.Release{source}, Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestClaimTakesEachTopChartWithItsSubcharts(t *testing.T) {
	set := load(t, map[string]string{
		"a/Chart.yaml":            "{name: a, version: 1.2.3}",
		"a/charts/sub/Chart.yaml": "{name: sub, version: 9.0.0}",
		"b/Chart.yaml":            "{name: b, version: 0.1.0}",
		"loose.yaml":              "kind: ConfigMap",
	})
	var got []string
	for _, u := range set.Units {
		for chart := range u.Model.(*Chart).All() {
			got = append(got, u.Name+" "+u.Version.String()+" holds "+chart.Name())
		}
	}
	if diff := cmp.Diff([]string{"a v1.2.3 holds a", "a v1.2.3 holds sub", "b v0.1.0 holds b"}, got); diff != "" {
		t.Error(diff)
	}
	if !set.Version.IsZero() {
		t.Errorf("two charts have the common version %s", set.Version)
	}
}

func TestCRDsOfASwitchedOffSubchartAreConditional(t *testing.T) {
	for enabled, want := range map[string]artifact.Use{"true": artifact.Required, "false": artifact.Conditional} {
		set := load(t, map[string]string{
			"Chart.yaml":             "{name: a, version: 1.0.0, dependencies: [{name: sub, version: 1.0.0, condition: sub.enabled}]}",
			"values.yaml":            "sub: {enabled: " + enabled + "}",
			"charts/sub/Chart.yaml":  "{name: sub, version: 1.0.0}",
			"charts/sub/crds/x.yaml": "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: x}}",
		})
		objects := slices.Collect(set.Objects())
		if len(objects) != 1 {
			t.Fatalf("enabled: %s: got %d objects, want the CRD", enabled, len(objects))
		}
		if got := objects[0].Document.Variants[0].Use; got != want {
			t.Errorf("enabled: %s: the CRD's use is %d, want %d", enabled, got, want)
		}
	}
}
