package matrix

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestPolicyNoteKeepsItsMeaning(t *testing.T) {
	p, err := ParsePolicy("compatctl.yaml", []byte(`version: 1
clients:
  clusterctl:
    capabilities:
      builtin.infrastructure-wren.0.1: {versions: "*", note: v1alpha3}
  kubernetes:
    capabilities:
      api.example.com/v1beta1.Nest: {versions: "<1.30", note: example.com/v1}
      field.Pod.spec.hostUsers: {versions: ">=1.20", note: "false"}
      gated.Pod.spec.hostUsers: {versions: "1.20.x", note: Users}
`))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		client, name string
		want         Capability
	}{
		{"clusterctl", "builtin.infrastructure-wren.0.1", Capability{Note: "v1alpha3", Contract: "v1alpha3"}},
		{"kubernetes", "api.example.com/v1beta1.Nest", Capability{Note: "example.com/v1", Replacement: "example.com/v1"}},
		{"kubernetes", "field.Pod.spec.hostUsers", Capability{Note: "false", Default: "false"}},
		{"kubernetes", "gated.Pod.spec.hostUsers", Capability{Note: "Users", FeatureGate: "Users"}},
		{"kubernetes", "api.batch/v1beta1.CronJob", Capability{Note: "batch/v1", Replacement: "batch/v1"}},
	} {
		c, _ := p.Matrix().Client(test.client)
		got, _ := c.Capability(test.name)
		texts := func(c Capability) [5]string {
			return [...]string{c.Note, c.Replacement, c.Default, c.FeatureGate, c.Contract}
		}
		if texts(got) != texts(test.want) {
			t.Errorf("%s has %q, want %q", test.name, texts(got), texts(test.want))
		}
	}
}

func TestDisplayName(t *testing.T) {
	for name, want := range map[string]string{"kubernetes": "Kubernetes", "helm": "Helm", "kops": "kops"} {
		if got := client(t, name).DisplayName(); got != want {
			t.Errorf("%s is shown as %s, want %s", name, got, want)
		}
	}
}

// The first release listed these by hand. Programs and policy files may still name each of them.
func TestReleasedFieldCapabilitiesRemain(t *testing.T) {
	table, err := os.ReadFile("testdata/released-kubernetes-capabilities.tsv")
	if err != nil {
		t.Fatal(err)
	}
	kubernetes := client(t, "kubernetes")
	policy := "version: 1\nclients:\n  kubernetes:\n    capabilities:\n"
	for line := range strings.Lines(string(table)) {
		name, versions, _ := strings.Cut(strings.TrimSpace(line), "\t")
		policy += fmt.Sprintf("      %q: {versions: %q}\n", name, versions)
		if got := kubernetes.With(name); !strings.HasPrefix(name, "annotation.") && !got.Equal(set(t, versions)) {
			t.Errorf("%s is in %s, and was in %s", name, got, versions)
		}
	}
	if _, err := ParsePolicy("compatctl.yaml", []byte(policy)); err != nil {
		t.Error(err)
	}
}
