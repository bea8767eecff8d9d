package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

const nestSource = `package v1
import meta "k8s.io/apimachinery/pkg/apis/meta/v1"
const GroupName = "birds.k8s.io"

// +genclient
// +genclient:nonNamespaced

// Nest is a kind.
type Nest struct {
	meta.TypeMeta ~json:",inline"~
	meta.ObjectMeta ~json:"metadata"~
	Spec ~json:",inline"~
}
type Shape string
const Round Shape = "Round"
`

func checkoutWith(t *testing.T, version, source, gates string) string {
	t.Helper()
	root := t.TempDir()
	for path, text := range map[string]string{
		"staging/src/k8s.io/api/birds/" + version + "/types.go": strings.ReplaceAll(nestSource+source, "~", "`"),
		"test/a/b/versioned_feature_list.yaml":                  gates,
	} {
		path = filepath.Join(root, filepath.FromSlash(path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestHistoryGrowsWithEachRelease(t *testing.T) {
	h := &history{types: records(""), gates: records(""), apis: `releases:
  - 1.5.0..1.39.0
capabilities:
  api.birds.k8s.io/v1beta1.Nest: {versions: ">=1.30.x", evidence: a}
  optional.birds.k8s.io/v1beta1.Nest: {versions: ">=1.30.x", evidence: a}
`}
	add := func(version, source, gates string) error {
		r, err := readRelease(version, checkoutWith(t, "v1", source, gates))
		if err != nil {
			t.Fatal(err)
		}
		return h.add(r)
	}
	const alpha = "- {name: Eggs, versionedSpecs: [{default: false, version: '1.41'}]}"
	err := errors.Join(
		add("v1.40.0", "type Spec struct {\nShape Shape ~json:\"shape\"~\nOld bool ~json:\"old\"~\n}", "[]"),
		add("v1.41.0", "const Flat Shape = \"Flat\"\ntype Spec struct {\nShape Shape ~json:\"shape\"~\n// +featureGate=Eggs\nEggs *int32 ~json:\"eggs\"~\n}", alpha),
		add("v1.42.1", "const Flat Shape = \"Flat\"\ntype Spec struct {\nShape Shape ~json:\"shape\"~\nEggs *int32 ~json:\"eggs\"~\n}",
			"- {name: Eggs, versionedSpecs: [{default: false, version: '1.41'}, {default: true, lockToDefault: true, version: '1.42'}]}"),
	)
	if err != nil {
		t.Fatal(err)
	}
	want := `birds.k8s.io/v1.Nest birds.v1.Nest cluster
birds.v1.Nest
	apiVersion string
	kind string
	metadata meta.v1.ObjectMeta
	shape birds.v1.Shape
	old bool in=-1.40
	eggs int32 pointer in=1.41- gate=Eggs
birds.v1.Shape enum
	Round
	Flat in=1.41-
release v1.42.1
Eggs on=1.42- settable=1.41
releases:
  - 1.5.0..1.42.0
capabilities:
  api.birds.k8s.io/v1.Nest: {versions: ">=1.40.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.40.0/birds/v1"}
  api.birds.k8s.io/v1beta1.Nest: {versions: ">=1.30.x <1.40.x", replacement: "birds.k8s.io/v1", evidence: a}
  optional.birds.k8s.io/v1beta1.Nest: {versions: ">=1.30.x <1.40.x", evidence: a}
`
	if diff := cmp.Diff(want, table.Format(h.types)+table.Format(h.gates)+h.apis); diff != "" {
		t.Error(diff)
	}
	if add("v1.44.0", "type Spec struct{}", "[]") == nil {
		t.Error("a minor was skipped without an error")
	}
}
