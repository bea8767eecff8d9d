package kops_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/testutil/formattest"
)

const (
	channel = `kind: Addons
metadata: {name: demo}
spec:
  addons:
  - {version: 1.0.0, id: old, manifest: old.yaml, kubernetesVersion: "<1.25.0"}
  - {version: 1.0.0, id: new, manifest: new.yaml, kubernetesVersion: ">=1.25.0"}
  - {name: gone, version: 1.10, manifest: gone.yaml}
  - {name: far, manifest: "https://example.com/far.yaml", kubernetesVersion: ">=1.6"}
`
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	template  = "apiVersion: v1\n{{ if IsKubernetesGTE \"1.30\" }}\nkind: Service\n{{ else }}\nkind: Endpoints\n{{ end }}\nmetadata:\n  name: a\n"
)

func loadChannel(t *testing.T) *artifact.Set {
	t.Helper()
	return formattest.Load(t, kops.Format{}, "addons", map[string]string{"addon.yaml": channel, "old.yaml": configMap, "new.yaml.template": template, "loose.yaml": configMap})
}

func TestAChannelClaimsTheManifestsThatItLists(t *testing.T) {
	set := loadChannel(t)
	if len(set.Units) != 2 || set.Units[0].Name != "demo" || set.Units[1].Files[0].Name != "loose.yaml" {
		t.Fatalf("got %d units, want the channel and the file that it does not list", len(set.Units))
	}
	if parts := set.Units[0].Parts; len(parts) != 1 || parts[0].Name != "new.yaml.template" {
		t.Errorf("the channel's parts are %v, want its template", parts)
	}
	addons := kops.Addons(set)
	if a := addons[0]; a.Key() != "kube-system/demo" || a.File.Name != "old.yaml" {
		t.Errorf("the first entry is %s with %s", a.Key(), a.File.Name)
	}
	if a := addons[2]; a.File != nil || a.Elsewhere || a.Version != "1.1" {
		t.Errorf("got %+v, want a missing manifest and the version as kops reads it", a)
	}
	if a := addons[3]; !a.Elsewhere || !a.BadRange {
		t.Errorf("got %+v, want a manifest elsewhere and a range that kops refuses", a)
	}
}

func TestEachManifestIsAVariantForItsKubernetesVersions(t *testing.T) {
	got := map[string]string{}
	for _, v := range loadChannel(t).Units[0].Variants {
		got[v.Label] = v.AppliedTo(nil).Finals().String()
	}
	want := map[string]string{"old.yaml": "<1.25.0", "new.yaml.template": ">=1.25.0"}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachRenderingIsAVariant(t *testing.T) {
	set := formattest.Load(t, kops.Format{}, "addons", map[string]string{"a.yaml.template": template})
	var got []string
	for _, v := range set.Units[0].Variants {
		got = append(got, formattest.Kinds(v))
	}
	slices.Sort(got)
	if want := []string{"Endpoints", "Service"}; !slices.Equal(slices.Compact(got), want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	unit := set.Units[0]
	services := slices.DeleteFunc(slices.Clone(unit.Variants), func(v *artifact.Variant) bool { return formattest.Kinds(v) != "Service" })
	_, versions := unit.Branches.Condition(services, strings.Index(template, "Service"))
	if !versions.Contains(formattest.Version(t, "1.30.0")) || versions.Contains(formattest.Version(t, "1.29.0")) {
		t.Errorf("the Service is rendered for Kubernetes %s", versions)
	}
}

func TestBracesAloneMakeNoTemplate(t *testing.T) {
	files := map[string]string{
		"alerts.yaml":       configMap + "data:\n  a: '{{ $labels.job }}'\n",
		"cluster.tmpl.yaml": "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: {{ .name }}\n",
	}
	templates := kops.Templates(formattest.Load(t, kops.Format{}, "repo", files))
	if len(templates) != 1 || templates[0].File.Name != "cluster.tmpl.yaml" || !templates[0].Toolbox {
		t.Errorf("got %v, want only the toolbox template", templates)
	}
	if formattest.Load(t, kops.Format{}, "repo", files, manifest.Kubectl).Client(kops.Client) != nil {
		t.Error("kops is involved although kubectl was named")
	}
}
