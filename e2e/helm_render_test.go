//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// printedDocuments returns what helm template or render printed, without the white space at the end of each
// document, and without the second of two separators in a row, which Helm keeps.
func printedDocuments(text string) []string {
	documents := regexp.MustCompile(`(?m)^---\n# Source: `).Split(text, -1)
	for i, document := range documents {
		documents[i] = strings.Replace(strings.TrimSpace(document), ".yaml\n---\n", ".yaml\n", 1)
	}
	slices.Sort(documents)
	return documents
}

// rendersAlike requires that render fails when Helm does, and else prints the same documents.
func rendersAlike(t *testing.T, what, helm, chart string, flags ...string) {
	t.Helper()
	build := run(t, nil, helm, "version", "--template", "/{{.GoVersion}}").stdout
	version := strings.TrimPrefix(filepath.Base(filepath.Dir(filepath.Dir(helm))), "helm-")
	theirs := run(t, nil, helm, append([]string{"template", chart, "--kube-version", "1.30.3"}, flags...)...)
	ours := run(t, nil, binary, append([]string{"render", chart, "--client", "helm@" + version + build, "--client", "kubernetes@1.30.3"}, flags...)...)
	if ours.status != theirs.status {
		t.Errorf("%s: we exit with %d and Helm with %d\n%s\n%s", what, ours.status, theirs.status, ours.stderr, theirs.stderr)
	} else if diff := cmp.Diff(printedDocuments(theirs.stdout), printedDocuments(ours.stdout)); diff != "" {
		t.Errorf("%s (-Helm +we):\n%s", what, diff)
	}
}

func TestHelmExecutesWhatWeSay(t *testing.T) {
	eachHelm(t, func(t *testing.T, helm string) {
		for _, action := range []string{
			"{{ range 3 }}{{ . }}{{ end }}", "{{ .Chart.IsRoot }}", "{{ .Chart.name }}", "{{ toJson .Chart }}", `{{ tpl "a" (dict "a" 1) }}`,
			"{{ eq dict nil }}", "{{ eq nil dict }}", "{{ (1) and (2) }}", "{{ and .Values.a .Values.a.b }}", `{{ or .Values.big (required "x" nil) }}`,
			`{{ hasKey .Values.a "b" }}`, `{{ dig "a" 1 .Values }}`, `{{ .Values.big }} {{ toYaml .Values.big }} {{ .Files.Lines "lines" }} {{ push list 1 }}`,
		} {
			rendersAlike(t, action, helm, writeChart(t, "templates/a.yaml", "# "+action, "values.yaml", "big: 4194304", "lines", "a\nb\n"))
		}
	})
}

func TestHelmMergesValuesAsWeSay(t *testing.T) {
	const printValues = "# {{ .Chart.Name }} {{ toJson .Values }}"
	chart := writeChart(t,
		"Chart.yaml", plainChart+`dependencies:
  - {name: s, version: 1.x, import-values: [shared, {child: m, parent: from.s}]}
  - {name: s, version: 1.x, alias: other, condition: other.enabled}`,
		"values.yaml", "m: {a: 1, b: ~, c: ~}\nnothing:\ns: {m: {d: 1, e: ~}}\nglobal: {g: {a: 1, b: ~}}\nport: 1\nother: {enabled: false}\n---\nlater: true",
		"templates/a.yaml", printValues,
		"charts/s/Chart.yaml", "{apiVersion: v2, name: s, version: 1.0.0}",
		"charts/s/values.yaml", "m: {e: 2, f: ~}\nglobal: {g: {b: 2, c: 2}}\nexports: {shared: {port: 2, host: a}}",
		"charts/s/templates/a.yaml", printValues)
	eachHelm(t, func(t *testing.T, helm string) {
		for _, set := range []string{"x=1", "m.a=null,m.b=null,m.x=null,s.m.d=null,s.m.f=null", "other.enabled=true,global.g.c=null", `l[1].a={b,1},k\.k=007`, "s=1"} {
			rendersAlike(t, set, helm, chart, "--set", set)
		}
	})
}

func TestHelmAppliesSchemasAsWeSay(t *testing.T) {
	eachHelm(t, func(t *testing.T, helm string) {
		for _, schema := range []string{
			`{"properties": {"a": {"type": "string"}}}`, `{"dependentRequired": {"a": ["b"]}}`, `{"properties": {"a": {"examples": 1}}}`,
			`{"$ref": "#/$defs/d", "additionalProperties": false, "$defs": {"d": {}}}`, `{"required": ["empty"]}`, `{"properties": {"a": {"required": true}}}`,
			`{"properties": {"a": {"$ref": "#/definitions/none"}}}`, `{"properties": {"a": {"pattern": "(?!a)"}}}`,
		} {
			rendersAlike(t, schema, helm, writeChart(t, "values.yaml", "a: 1\nempty:", "values.schema.json", schema, "templates/a.yaml", "# a"))
		}
	})
}

func TestHelmPrintsItsOwnStarterChartAsWeDo(t *testing.T) {
	eachHelm(t, func(t *testing.T, helm string) {
		chart := filepath.Join(t.TempDir(), "app")
		if got := run(t, nil, helm, "create", chart); got.status != 0 {
			t.Fatal(got.stderr)
		}
		// Its HorizontalPodAutoscaler and its Ingress are each behind a switch.
		rendersAlike(t, "starter", helm, chart, "--set", "autoscaling.enabled=true,ingress.enabled=true")
		if err := os.WriteFile(filepath.Join(chart, "templates/odd.yaml"), []byte("  a: 1\n---b: 2\n--- # c\n---\n---\nd: |\n  e\n\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		rendersAlike(t, "odd separators", helm, chart)
	})
}
