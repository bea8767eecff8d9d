package engine

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
)

var fuzzedChart = files{
	"heron/Chart.yaml":  chartYAML,
	"heron/values.yaml": "port: 80",
	"heron/templates/a.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: {{ .Release.Name }}}\n" +
		"spec: {ports: [{port: {{ .Values.port }}}]}",
}

// checkScan demands a report whose findings point into the files, or an error that names one of them or a limit.
func checkScan(t *testing.T, fuzzed files) {
	t.Helper()
	content := maps.Clone(fuzzedChart)
	maps.Copy(content, fuzzed)
	report, err := scanFiles(t, content, Request{})
	if err != nil {
		if _, isLimit := errors.AsType[limits.Error](err); !isLimit && !strings.Contains(err.Error(), "app.tgz") {
			t.Fatalf("the error names no file: %v", err)
		}
		return
	}
	for _, f := range report.Findings {
		_, name, _ := strings.Cut(filepath.ToSlash(f.File), "app.tgz/")
		if _, exists := content[name]; f.Line > 0 && !exists || f.Message == "" {
			t.Errorf("a finding has no place or no message: %+v", f)
		}
	}
}

func FuzzChart(f *testing.F) {
	f.Add(chartYAML, "a: {b: [1, x]}", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {{- toYaml .Values.a | nindent 2 }}")
	f.Add("apiVersion: v2\nname: a\nversion: 1.0.0\nkubeVersion: '>=1.20-0'\ndependencies:\n- {name: b, version: 1.x, alias: c, condition: c.on, tags: [t], import-values: [d, {child: e, parent: f}]}",
		"c: {on: true}\nglobal: {g: 1}\n---\ntags: {t: false}", `{{ tpl (toJson .Values) . | fromJson | merge (dict) | toToml | fromYamlArray }}`)
	f.Add(chartYAML, "", `{{ if semverCompare ">1.22" .Capabilities.KubeVersion.Version }}{{ required "a" .Values.a }}{{ (.Files.Glob "*").AsConfig }}{{ end }}`)
	f.Fuzz(func(t *testing.T, metadata, values, template string) {
		checkScan(t, files{
			"heron/Chart.yaml": metadata, "heron/values.yaml": values, "heron/templates/a.yaml": template,
			"heron/charts/b/Chart.yaml": "{apiVersion: v2, name: b, version: 1.0.0}", "heron/charts/b/values.yaml": "e: {x: 1}\nexports: {d: {y: 2}}",
		})
	})
}

func FuzzFlux(f *testing.F) {
	const release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n" +
		"  chart: {spec: {chart: ./heron, valuesFiles: [heron/values.yaml], sourceRef: {kind: GitRepository, name: flux-system}}}\n" +
		"  values: {port: '${V}'}\n  valuesFrom: [{kind: ConfigMap, name: b, valuesKey: k, targetPath: 'a[0].b'}]\n" +
		"  postRenderers: [{kustomize: {images: [{name: a}], patchesJson6902: [{target: {name: a}, patch: [{op: remove, path: /spec}]}]}}]\n" +
		"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {k: v}}"
	f.Add(fluxKustomization("a", "V: '1'"), release, "*.md\n!/apps/")
	f.Add(fluxKustomization("a", "")+"  targetNamespace: b\n  components: [c]\n  commonMetadata: {labels: {a: b}}\n  patches: [{patch: '[]', target: {kind: Widget}}]", widget, "")
	f.Fuzz(func(t *testing.T, first, applied, ignore string) {
		checkScan(t, files{"cluster/a.yaml": first, "apps/a.yaml": applied, ".sourceignore": ignore})
	})
}

func FuzzArgoCD(f *testing.F) {
	for _, source := range []string{
		"path: heron\n    helm: {valueFiles: [values.yaml, $a/b], values: 'a: b', parameters: [{name: 'a[0]', value: '$ARGOCD_APP_NAME,b'}], fileParameters: [{name: c}]}",
		"path: apps\n    kustomize: {images: ['a=b:1@c'], replicas: [{name: a, count: 1}], commonLabels: {a: b}, labelWithoutSelector: true, patches: [{path: a.yaml}]}",
		"path: apps\n    directory: {recurse: true, include: '{a,[!b]}*.yaml', exclude: k*}",
	} {
		f.Add(application("a", source))
	}
	f.Fuzz(func(t *testing.T, declaration string) {
		checkScan(t, files{"cluster/a.yaml": declaration, "apps/kustomization.yaml": "resources: [a.yaml]", "apps/a.yaml": widget})
	})
}
