package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/matrix"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// chartOf names the templates 0.yaml, 1.yaml and so on. Helm executes the last first.
func chartOf(name, values string, templates ...string) *Chart {
	chart := &Chart{Metadata: Metadata{Name: name, Version: "1.0.0"}, Values: Layer{First: must(chartvalues.Parse([]byte(values)))}}
	for i, source := range templates {
		chart.Templates = append(chart.Templates, &Template{must(gotmpl.Parse(source)), fmt.Sprintf("templates/%d.yaml", i), uint32(i + 1)})
	}
	return chart
}

func renderAll(t *testing.T, chart *Chart, given string) (*Renderer, *Result, error) {
	t.Helper()
	r := New(chart, NewVersions(must(matrix.Builtin().Client("helm")), nil), NewVersions(must(matrix.Builtin().Client("kubernetes")), nil))
	request := Request{Values: Layer{First: must(chartvalues.Parse([]byte(given)))}, Secret: given != "", Helm: r.Helm.All, Kube: r.Kube.All}
	result, err := r.Render(t.Context(), request)
	return r, result, err
}

// outputFor returns that of the top chart's first template.
func outputFor(r *Renderer, result *Result, helm, server string) *Output {
	for _, c := range result.Cases {
		if c.Helm.Has(r.Helm.Of(must(matrix.ParseVersion(helm))).Last()) && c.Kube.Has(r.Kube.Of(must(matrix.ParseVersion(server))).Last()) {
			return c.Outputs[len(c.Outputs)-1]
		}
	}
	return nil
}

func TestEveryFunctionInTheDataCanRun(t *testing.T) {
	helm := must(matrix.Builtin().Client("helm"))
	for _, capability := range helm.Capabilities(FunctionPrefix) {
		name := strings.TrimPrefix(capability, FunctionPrefix)
		if exists := functions()[name] != nil || gotmpl.IsBuiltin(name); exists == helm.With(capability).IsEmpty() {
			t.Errorf("%s: the renderer and the data disagree", name)
		}
	}
	for name := range functions() {
		if helm.With(FunctionPrefix + name).IsEmpty() {
			t.Errorf("the data lacks %s", name)
		}
	}
}

func TestVersionsThatATemplateCannotTellApartShareARun(t *testing.T) {
	const version = `{{ define "v" }}{{ .Capabilities.KubeVersion.Version | trimPrefix "v" }}{{ end }}`
	for source, want := range map[string]int{
		"{{ .Chart.Name }} {{ and .Values.a .Values.b }}":                             1,
		version + `{{ semverCompare ">=1.21-0" (include "v" .) }}`:                    2,
		`{{ .Capabilities.APIVersions.Has "batch/v1beta1" }}`:                         2,
		`{{ hasKey (.Capabilities | toJson | fromJson) "HelmVersion" }}`:              2,
		`{{ and .Values.a .Values.a.b }}{{ lt .Capabilities.KubeVersion.Major "2" }}`: 2,
	} {
		if _, result, err := renderAll(t, chartOf("c", "", source), ""); err != nil || len(result.Cases) != want {
			t.Errorf("%s: %d cases, want %d; %v", source, len(result.Cases), want, err)
		}
	}
}

func TestATemplateSeesWhatAnEarlierOneStored(t *testing.T) {
	r, result, _ := renderAll(t, chartOf("c", "",
		`{{ .Values.new }} {{ semverCompare ">=1.30" .Capabilities.KubeVersion.Version }} {{ semverCompare ">=1.10" .Capabilities.KubeVersion.Version }}`,
		`{{ $_ := set .Values "new" (semverCompare ">=1.20" .Capabilities.KubeVersion.Version) }}`), "")
	for server, want := range map[string]string{"1.9": "false false false", "1.19": "false false true", "1.20": "true false true", "1.30": "true true true"} {
		if got := outputFor(r, result, "3.19.0", server).Text.String; got != want {
			t.Errorf("%s: %q, want %q", server, got, want)
		}
	}
}

func TestNullsAreMergedAsEachVersionDoes(t *testing.T) {
	chart := chartOf("c", "m: {a: 1, b: ~, c: ~}\nsub: {m: {d: 1}}", "{{ toJson .Values.m }} {{ toJson .Values.sub.m }}")
	chart.Subcharts = []*Chart{chartOf("sub", "m: {}")}
	r, result, _ := renderAll(t, chart, "m: {a: ~, b: ~, x: ~}\nsub: {m: {d: ~}}")
	for helm, want := range map[string]string{
		"3.16.4": `{"c":null,"x":null} {}`,
		"3.17.1": `{"c":null,"x":null} {"d":null}`,
		"4.0.0":  `{"c":null} {}`,
		"4.1.3":  `{"b":null,"c":null,"x":null} {"d":null}`,
		"4.2.0":  `{"b":null,"x":null} {"d":null}`,
	} {
		if got := outputFor(r, result, helm, "1.30").Text.String; got != want {
			t.Errorf("%s: %s, want %s", helm, got, want)
		}
	}
}

func TestWhatMayStemFromGivenValuesIsMarked(t *testing.T) {
	const define = `{{ define "d" }}{{ .x | b64enc }}{{ end }}`
	for source, want := range map[string]bool{
		"{{ .Values.plain }} {{ .Release.Name }} {{ .Chart.Name }}":                false,
		`{{ with dict "c" $ }}{{ .c.Values.m.plain }}{{ end }}`:                    false,
		"{{ toYaml .Values.m }}":                                                   true,
		"{{ range .Values.m }}{{ . }}{{ end }}":                                    true,
		define + `{{ include "d" (dict "x" .Values.m.token) }}`:                    true,
		`{{ tpl .Values.m.token . }}`:                                              true,
		`{{ .Values.sub.global.key }}`:                                             true,
		`{{ $_ := set .Values "plain" .Values.m.token }}{{ .Values.plain }}`:       true,
		`{{ $d := dict }}{{ $_ := set $d "a" .Values.m.token }}{{ toJson $d }}`:    true,
		`{{ $d := dict }}{{ $_ := merge $d .Values.m }}{{ values $d | join "," }}`: true,
	} {
		chart := chartOf("c", "{plain: a, m: {plain: b}}", source)
		chart.Subcharts = []*Chart{chartOf("sub", "")}
		r, result, _ := renderAll(t, chart, "{m: {token: hunter2}, global: {key: hunter2}}")
		text := outputFor(r, result, "3.19.0", "1.30").Text
		if got := text.Origins(0, len(text.String))&srcmap.Supplied != 0; got != want || text.String == "" {
			t.Errorf("%s gives %q: marked %t, want %t", source, text.String, got, want)
		}
	}
}

func TestRenderingIsRepeatable(t *testing.T) {
	const source = `{{ now }} {{ randAlphaNum 9 }} {{ uuidv4 }} {{ (genCA "a" 1).Cert }} {{ bcrypt "a" }} {{ keys .Values }} {{ date "MST" 0 }} {{ getHostByName "localhost" }}`
	var texts []string
	for range 3 {
		r, result, _ := renderAll(t, chartOf("c", "{a: b, c: d, e: f, g: h}", source), "")
		texts = append(texts, outputFor(r, result, "3.19.0", "1.30").Text.String)
	}
	if texts = slices.Compact(texts); len(texts) != 1 || !strings.HasSuffix(texts[0], "[a c e g] UTC ") {
		t.Errorf("got %q", texts)
	}
}

func TestWorkWithoutEndStops(t *testing.T) {
	for _, source := range []string{
		"{{ until 9999999999 }}", `{{ repeat 9999999999 "a" }}`, `{{ indent 9999999999 "a" }}`, "{{ seq 9999999999 }}", "{{ randAlpha 9999999999 }}",
		"{{ untilStep 0 9223372036854775807 9223372036854775806 }}", `{{ $_ := set . "self" . }}{{ toYaml . }}`, `{{ $_ := set . "self" . }}{{ deepCopy . }}`,
		`{{ $a := dict }}{{ $_ := set $a "a" $a }}{{ $b := dict }}{{ $_ := set $b "a" $b }}{{ merge $a $b }}`,
		`{{ $a := repeat 99999 "a" }}{{ replace "a" $a $a }}`,
	} {
		if _, _, err := renderAll(t, chartOf("c", "", source), ""); !errors.As(err, new(limits.Error)) {
			t.Errorf("%s: %v, want a limit", source, err)
		}
	}
}
