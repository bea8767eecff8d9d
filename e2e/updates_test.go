//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/testutil/updates"
	"github.com/compatctl/compatctl/matrix"
)

// TestImmutableFields applies each update with the real kubectl. The server, the gate and check must agree on which it refuses.
func TestImmutableFields(t *testing.T) {
	versions := []string{"1.34.3"}
	if os.Getenv("COMPATCTL_E2E_ALL") != "" {
		versions = []string{"1.21.2", "1.22.4", "1.23.6", "1.25.3", "1.29.4", "1.30.3", "1.32.3", "1.33.4", "1.34.3"}
		t.Run("server-side", func(t *testing.T) { checkUpdates(t, "1.34.3", "--server-side") })
	}
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { checkUpdates(t, version) })
	}
}

func checkUpdates(t *testing.T, version string, flags ...string) {
	server := startAPIServer(t, version)
	v, err := matrix.ParseVersion(version)
	if err != nil {
		t.Fatal(err)
	}
	cases := slices.DeleteFunc(updates.All(), func(c updates.Case) bool { return !c.Servers.Contains(v) })
	var before, after []string
	for _, c := range cases {
		before = append(before, c.Old)
		after = append(after, c.New)
	}
	folder := t.TempDir()
	old := saveFile(t, filepath.Join(folder, "v1.0.0", "all.yaml"), strings.Join(before, "---\n"))
	current := saveFile(t, filepath.Join(folder, "v1.0.1", "all.yaml"), strings.Join(after, "---\n"))
	env := []string{"KUBECONFIG=" + server.kubeconfig}
	kubectl := tool(t, "kubectl-1.34.3", "kubectl")
	apply := func(file string) []string { return append([]string{"apply", "-f", file}, flags...) }
	if got := run(t, env, kubectl, apply(old)...); got.status != 0 {
		t.Fatal(got.stderr)
	}

	// Nothing that the server adds to an object may look like a change.
	check := []string{"check", "-o", "json", "--", kubectl}
	if got := refusedLines(t, run(t, env, binary, append(slices.Concat(check, apply(old)), "--dry-run=client")...)); len(got) > 0 {
		t.Errorf("check refuses the objects that are installed: %v", got)
	}
	gated := refusedLines(t, run(t, env, binary, "gate", "-o", "json", filepath.Dir(current), "--previous", filepath.Dir(old), "--client", "kubernetes@"+version))
	checked := refusedLines(t, run(t, env, binary, slices.Concat(check, apply(current))...))
	applied := run(t, env, kubectl, apply(current)...)
	for i, c := range cases {
		refused, line := !strings.Contains(applied.stdout, "/"+c.Name+" "), 2*i+1
		if refused != c.RefusedBy.Contains(v) || refused != (gated[line] != "") || refused != (checked[line] != "") {
			t.Errorf("%s: the server refuses it: %t, the case says %t; gate: %q; check: %q", c.Name, refused, c.RefusedBy.Contains(v), gated[line], checked[line])
		}
	}
	t.Logf("%d updates", len(cases))
}

// refusedLines returns the errors about updates in a JSON report, by line.
func refusedLines(t *testing.T, got outcome) map[int]string {
	t.Helper()
	var report result.Report
	if err := json.NewDecoder(strings.NewReader(got.stdout)).Decode(&report); err != nil {
		t.Fatalf("%v: %+v", err, got)
	}
	lines := map[int]string{}
	for _, f := range report.Findings {
		if f.Severity == result.Error && (f.Rule == "immutable-field-changed" || f.Rule == "selector-changed" || f.Rule == "crd-transition-refused") {
			lines[f.Line] = f.Message
		}
	}
	return lines
}

func TestCustomResourceUpdates(t *testing.T) {
	server := startAPIServer(t, "1.34.3", "--authorization-mode", "RBAC")
	env := []string{"KUBECONFIG=" + server.kubeconfig}
	kubectl := tool(t, "kubectl-1.34.3", "kubectl")
	crd := strings.Replace(crdWith("Wren", "example.com", "v1"), "x-kubernetes-preserve-unknown-fields: true",
		"properties: {spec: {type: object, x-kubernetes-validations: [{rule: self == oldSelf}], properties: {zone: {type: string}, nest: {type: string}}}}", 1)
	wren := func(zone string) string {
		return fmt.Sprintf("{apiVersion: example.com/v1, kind: Wren, metadata: {name: a}, spec: {zone: %s}}\n", zone)
	}
	// expect runs kubectl apply behind check, and then by itself.
	expect := func(text string, checkStatus, kubectlStatus int, mention string, flags ...string) {
		t.Helper()
		apply := append([]string{"apply", "-f", saveFile(t, filepath.Join(t.TempDir(), "a.yaml"), text)}, flags...)
		checked := run(t, env, binary, append([]string{"check", "--", kubectl}, apply...)...)
		applied := run(t, env, kubectl, apply...)
		if checked.status != checkStatus || applied.status != kubectlStatus || !strings.Contains(checked.stderr, mention) {
			t.Errorf("%s %v\ncheck: %+v\nkubectl: %+v", text, flags, checked, applied)
		}
	}
	expect(wren("north"), 1, 1, "[kind-not-in-cluster]")
	applyObject(t, server, crdsPath+"/wrens.example.com", crd)
	applyObject(t, server, "/apis/example.com/v1/namespaces/default/wrens/a", strings.Replace(wren("north"), "north", "north, nest: high", 1))
	expect(wren("north"), 0, 0, "compatible")
	expect(wren("south"), 1, 1, "[crd-transition-refused]")
	expect(wren("west"), 1, 1, "RBAC forbids", "--as", "nobody") // check lets it through, and kubectl fails
	expect(wren("south"), 0, 0, "compatible", "--force")
	expect(strings.Replace(crd, "Namespaced", "Cluster", 1), 1, 1, "spec.scope is Cluster")
}

func TestHelmUpgradeAgainstLiveCluster(t *testing.T) {
	server := startAPIServer(t, "1.34.3")
	env := []string{"KUBECONFIG=" + server.kubeconfig}
	helm := tool(t, "helm-3.16.4", "helm")
	chart := t.TempDir()
	saveFile(t, filepath.Join(chart, "Chart.yaml"), "apiVersion: v2\nname: wren\nversion: 1.0.0\n")
	saveFile(t, filepath.Join(chart, "templates", "job.yaml"), "apiVersion: batch/v1\nkind: Job\nmetadata: {name: setup}\n"+
		"spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: {{ .Values.image | default \"a\" }}}]}}}\n")
	for _, step := range []struct {
		flags  string
		status int
	}{
		{"--install --set image=b", 0},
		{"", 0}, // it keeps the values
		{"--set other=1", 1},
		{"--set other=1 --reuse-values", 0},
		{"--force", 1}, // the Job loses the selector that the server gave it
	} {
		upgrade := append([]string{"upgrade", "wren", chart}, strings.Fields(step.flags)...)
		checked := run(t, env, binary, slices.Concat([]string{"check", "--", helm}, upgrade, []string{"--dry-run"})...)
		upgraded := run(t, env, helm, upgrade...)
		if checked.status != step.status || upgraded.status != step.status || strings.Contains(checked.stderr, "[immutable-field-changed]") != (step.status == 1) {
			t.Errorf("%s\ncheck: %+v\nhelm: %+v", step.flags, checked, upgraded)
		}
	}
}
