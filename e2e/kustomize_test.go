//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// folderOf writes files to a new folder.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

const nestMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: nest, namespace: birds}\ndata: {site: north, conf: '{\"a\": \"x\"}'}\n"

// kustomizeProbes follow a line with resources. Each turns on one fact of the data, or fails everywhere.
var kustomizeProbes = []string{
	"namePrefix: a-",
	"commonLabels: {team: birds}",
	"labels: [{pairs: {team: birds}, includeTemplates: true}]",
	"patches: [map.yaml]",
	"patches: [{path: map.yaml, options: {rename: true}}]",
	"patches: [{path: absent.yaml}]",
	"patchesJson6902: [{target: {version: v1, kind: ConfigMap, name: nest, namespace: birds}, path: remove.yaml}]",
	"configMapGenerator: [{name: g, literals: [a=b], options: {immutable: true}}]",
	"images: [{name: wren, newTag: 1.2}]",
	"replacements: [{source: {name: nest}, targets: [{select: {name: nest}, fieldPaths: [data.absent]}]}]",
	"replacements: [{source: {name: nest}, targets: [{select: {name: nest}, fieldPaths: [data.conf.a]}]}]",
	"replacements: [{source: {name: nest}, targets: [{select: {name: 'n.*'}, fieldPaths: [data.site]}]}]",
	"sortOptions: {order: fifo}",
}

// render must fail exactly where the real program does, and else print the same bytes.
func TestKustomizeBuildsAsTheRealPrograms(t *testing.T) {
	programs := map[string][]string{"kustomize@5.8.1": {tool(t, "kustomize-5.8.1", "kustomize"), "build"}}
	kubectls := []string{"1.21.2", "1.25.3", "1.34.3"}
	for _, version := range kubectls {
		programs["kubectl@"+version] = []string{tool(t, "kubectl-"+version, "kubectl"), "kustomize"}
	}
	for _, probe := range kustomizeProbes {
		folder := folderOf(t, map[string]string{
			"kustomization.yaml": "resources: [map.yaml]\n" + probe + "\n", "map.yaml": nestMap, "remove.yaml": "- {op: remove, path: /data/site}\n",
		})
		for client, program := range programs {
			want := run(t, nil, program[0], program[1], folder)
			got := run(t, nil, binary, "render", folder, "--client", client)
			if got.status != min(want.status, 1) || want.status == 0 && got.stdout != want.stdout {
				t.Errorf("%s on %s:\nreal: %+v\nours: %+v", client, probe, want, got)
			}
		}
	}
}

var substitutionProbes = []string{
	"${A}", "$A", "${U:=d}", "${U-d}", "${A^^}", "${A:1:1}", "${U:=x${A}y}", "$${A}", "$$A", `a\\b`, "${ A }", "${a.b}", "${A[0]}", "${A", "${PORT}",
}

func TestEnvsubstExpandsAsGNU(t *testing.T) {
	file := filepath.Join(folderOf(t, map[string]string{"in.txt": strings.Join(substitutionProbes, "\n") + "\n"}), "in.txt")
	want := run(t, []string{"A=abc"}, "sh", "-c", `"$0" <"$1"`, tool(t, "gettext", "envsubst"), file)
	if got := run(t, nil, binary, "render", file, "--client", "envsubst@0.21.0", "--set", "A=abc"); got != want {
		t.Errorf("real: %+v\nours: %+v", want, got)
	}
}

func TestFluxFailsWhereFluxBuildDoes(t *testing.T) {
	const declaration = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  interval: 1m
  prune: true
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substitute: {A: abc, PORT: '80'}}
`
	for _, probe := range substitutionProbes {
		object := fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: nest}\ndata:\n  # ${in[@]}\n  value: '%s'\n", probe)
		folder := folderOf(t, map[string]string{"clusters/apps.yaml": declaration, "apps/map.yaml": object})
		want := run(t, nil, tool(t, "flux-2.8.8", "flux"), "build", "kustomization", "apps", "--dry-run",
			"--path", filepath.Join(folder, "apps"), "--kustomization-file", filepath.Join(folder, "clusters/apps.yaml"))
		got := run(t, nil, binary, "scan", folder, "--client", "flux@2.8.8")
		if strings.Contains(got.stdout, "[flux-substitution]") != (want.status != 0) ||
			strings.Contains(got.stdout, "[field-type]") != strings.Contains(want.stdout, "value: 80\n") {
			t.Errorf("%s:\nreal: %+v\nours: %+v", probe, want, got)
		}
	}
}
