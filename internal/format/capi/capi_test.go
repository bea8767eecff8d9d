package capi_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/testutil/formattest"
)

const (
	components = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${NS:=demo}\n  labels:\n    cluster.x-k8s.io/provider: infrastructure-demo\n"
	cluster    = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata:\n  name: ${NAME}\n"
	configMap  = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	metadata   = `apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3
kind: Metadata
releaseSeries:
- {major: 0, minor: 4, contract: v1alpha4}
- {major: 1, minor: 2, contract: v1beta1}
`
)

func TestFilesGetTheirRoles(t *testing.T) {
	want := map[string]artifact.Role{
		"infrastructure-components.yaml": capi.Components,
		"metadata.yaml":                  capi.Metadata,
		"cluster-template.yaml":          capi.ClusterTemplate,
		"machine-template.yaml":          capi.ClusterTemplate,
		"extra.yaml":                     artifact.Manifest,
	}
	set := formattest.Load(t, capi.Format{}, "demo", map[string]string{
		"infrastructure-components.yaml": components, "metadata.yaml": metadata,
		"cluster-template.yaml": cluster, "machine-template.yaml": cluster, "extra.yaml": configMap,
	})
	if len(set.Units) != 1 || len(set.Files) != len(want) {
		t.Fatalf("got %d units and %d files, want one unit with every file", len(set.Units), len(set.Files))
	}
	for _, f := range set.Files {
		if f.Role != want[f.Name] {
			t.Errorf("%s has the role %v, want %v", f.Name, f.Role, want[f.Name])
		}
	}
}

func TestEachFolderIsAProviderWithItsOwnContract(t *testing.T) {
	set := formattest.Load(t, capi.Format{}, "repo", map[string]string{
		"v0.4.1/infrastructure-components.yaml": components, "v0.4.1/metadata.yaml": metadata,
		"v1.2.0/infrastructure-components.yaml": components, "v1.2.0/metadata.yaml": metadata,
	})
	var got []string
	for _, p := range capi.Providers(set) {
		got = append(got, p.Label+" "+p.Version.String()+" "+p.Contract.Name)
	}
	want := []string{"infrastructure-demo v0.4.1 v1alpha4", "infrastructure-demo v1.2.0 v1beta1"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	audience := set.Units[1].Audience.Versions
	if !audience.Contains(formattest.Version(t, "1.5.0")) || audience.Contains(formattest.Version(t, "0.4.0")) {
		t.Errorf("a v1beta1 provider is made for clusterctl %s", audience)
	}
}

func TestEachClusterTemplateIsAVariant(t *testing.T) {
	set := formattest.Load(t, capi.Format{}, "demo", map[string]string{
		"infrastructure-components.yaml": components, "metadata.yaml": metadata,
		"cluster-template.yaml": cluster, "cluster-template-ha.yaml": cluster + "---\n" + configMap,
	})
	got := map[string]string{}
	for _, v := range set.Units[0].Variants {
		got[v.Label] = formattest.Kinds(v)
	}
	want := map[string]string{"": "Namespace", "cluster-template.yaml": "Cluster", "cluster-template-ha.yaml": "Cluster ConfigMap"}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if name := set.Units[0].Variants[0].Documents[0].Objects[0].Name; name != "demo" {
		t.Errorf("the namespace is named %q, want the variable's default", name)
	}
}

func TestLooseClusterAPIObjectsAreNoProvider(t *testing.T) {
	files := map[string]string{"mine.yaml": cluster, "plain.yaml": configMap}
	set := formattest.Load(t, capi.Format{}, "demo", files)
	if len(capi.Providers(set)) != 0 || set.Client(capi.Clusterctl) == nil {
		t.Errorf("got %d providers and clusterctl %v, want none and clusterctl", len(capi.Providers(set)), set.Client(capi.Clusterctl))
	}
	for _, f := range set.Files {
		if capi.IsClusterAPI(f) != (f.Name == "mine.yaml") {
			t.Errorf("IsClusterAPI(%s) = %t", f.Name, capi.IsClusterAPI(f))
		}
	}
	if formattest.Load(t, capi.Format{}, "demo", files, manifest.Kubectl).Client(capi.Clusterctl) != nil {
		t.Error("clusterctl is involved although kubectl was named")
	}
}
