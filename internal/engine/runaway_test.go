package engine

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

type files = map[string]string

// scanFiles judges files as if they came in an archive, which nothing may lead out of. It downloads nothing.
func scanFiles(t *testing.T, content files, request Request) (*result.Report, error) {
	t.Helper()
	source := &releases.Release{Source: filepath.FromSlash("/nowhere/app.tgz")}
	for _, name := range slices.Sorted(maps.Keys(content)) {
		source.Files = append(source.Files, releases.NewFile(filepath.Join(source.Source, name), name, []byte(content[name])))
	}
	request.Sources = []*releases.Release{source}
	request.Opener = &releases.Opener{Offline: true}
	return Evaluate(t.Context(), request)
}

const (
	widget    = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  a: x\n"
	chartYAML = "{apiVersion: v2, name: heron, version: 1.0.0}"
)

// numbered repeats a text, with the number in place of each #.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.NewReplacer("#+", fmt.Sprint(i+1), "#", fmt.Sprint(i)).Replace(text))
	}
	return all.String()
}

func indented(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n" }

// doubling returns kustomizations of which each takes in the next twice. The last has one resource.
func doubling(levels int, top, resource string) files {
	content := files{"kustomization.yaml": top + ": [l0]"}
	for i := range levels {
		content[fmt.Sprintf("l%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../l%d, ../l%[1]d]", i+1)
	}
	content[fmt.Sprintf("l%d/kustomization.yaml", levels)] = "resources: [a.yaml]"
	content[fmt.Sprintf("l%d/a.yaml", levels)] = resource
	return content
}

func withWidget(kustomization string) files {
	return files{"kustomization.yaml": "resources: [a.yaml]\n" + kustomization, "a.yaml": widget}
}

func fluxKustomization(name, variables string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: " + name +
		"\nspec:\n  path: ./apps\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild: {substitute: {" + variables + "}}\n"
}

func application(name, source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: " + name + "\nspec:\n  source:\n    repoURL: https://example.com/a\n    " + source + "\n"
}

func TestRunawayInputIsRefused(t *testing.T) {
	bomb := widget + "  b0: &b0 [x, x, x]\n" + numbered(20, "  b#+: &b#+ [*b#, *b#, *b#]\n")
	long := strings.Repeat("x", 1<<20)
	endless := "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"
	for name, test := range map[string]struct {
		content files
		want    error // nil for any limit
	}{
		"aliases in a resource":       {files{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": bomb}, limits.ErrAliasedNodes},
		"an alias inside its anchor":  {files{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": widget + "  b: &b [*b]"}, limits.ErrAliasCycle},
		"aliases in an inline patch":  {withWidget("patches:\n- patch: |\n" + indented(bomb)), limits.ErrAliasedNodes},
		"aliases in a plugin's patch": {withWidget("transformers:\n- |\n" + indented("apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\npatch: |\n"+indented(bomb))), limits.ErrAliasedNodes},
		"aliases of a long text":      {files{"Chart.yaml": chartYAML, "values.yaml": "a: &a " + long + "\nb:\n" + numbered(200, "- *a\n")}, limits.ErrAliasedBytes},
		"bases that double":           {doubling(40, "resources", widget), limits.ErrBuild},
		"plugins that double":         {doubling(40, "transformers", "{apiVersion: builtin, kind: LabelTransformer, metadata: {name: a}}"), limits.ErrBuild},
		"a large base, many times":    {doubling(8, "resources", widget+"  b: "+long), limits.ErrBuild},
		"a file in many generators":   {files{"kustomization.yaml": "configMapGenerator:\n" + numbered(200, "- {name: a#, files: [b]}\n"), "b": long}, limits.ErrBuild},
		"a patch that copies":         {withWidget("patches:\n- target: {kind: Widget}\n  patch: |\n" + numbered(40, "    - {op: copy, from: /spec, path: /spec/k#}\n")), limits.ErrPatchCopies},
		"replacements that copy": {withWidget("replacements:\n" + numbered(40,
			"- {source: {kind: Widget, fieldPath: spec}, targets: [{select: {}, fieldPaths: [spec.k#], options: {create: true}}]}\n")), limits.ErrFeedback},
		"a chain of Kustomizations": {files{"cluster/a.yaml": fluxKustomization("a", "V: a"), "apps/a.yaml": fluxKustomization("${V}x", `V: "${V}x"`)}, limits.ErrDeclarations},
		"a variable that doubles": {files{
			"cluster/a.yaml": fluxKustomization("a", "V: a, W: "+long), "apps/a.yaml": fluxKustomization("${V}x", `V: "${V}x", W: "${W}${W}"`),
		}, limits.ErrExpansion},
		"a chain of Applications": {files{
			"cluster/a.yaml": application("a", "path: heron"), "heron/Chart.yaml": chartYAML,
			"heron/templates/a.yaml": application("a{{ sha1sum .Release.Name }}", "path: heron"),
		}, limits.ErrDeclarations},
		"an Application's endless chart": {files{"cluster/a.yaml": application("a", "path: heron"), "heron/Chart.yaml": chartYAML, "heron/templates/a.yaml": endless}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := scanFiles(t, test.content, Request{})
			if _, isLimit := errors.AsType[limits.Error](err); !isLimit || test.want != nil && !errors.Is(err, test.want) || !strings.Contains(err.Error(), ".yaml: ") {
				t.Errorf("got %v, want a file and %v", err, test.want)
			}
		})
	}
}

func TestEnvsubstIsLimited(t *testing.T) {
	envsubst, _ := matrix.ParseRequirement("envsubst@0.21")
	request := Request{Clients: []matrix.Requirement{envsubst}, Values: subst.Values(map[string]string{"V": strings.Repeat("x", 1<<20)})}
	for count, want := range map[int]error{100: limits.ErrExpansion, 1_000_000: limits.ErrNodes} {
		if _, err := scanFiles(t, files{"a.yaml": widget + "  b: " + strings.Repeat("$V ", count)}, request); !errors.Is(err, want) {
			t.Errorf("%d variables gave %v, want %v", count, err, want)
		}
	}
}

// Many replacements are usual, and so is one that writes a part of the field that it reads.
func TestOrdinaryReplacementsAreNotRefused(t *testing.T) {
	report, err := scanFiles(t, withWidget("replacements:\n"+numbered(40,
		"- {source: {kind: Widget}, targets: [{select: {}, fieldPaths: [spec.k#, metadata.name], options: {create: true}}]}\n")+
		"- {source: {kind: Widget}, targets: [{select: {}, options: {delimiter: '-', index: 1}}]}\n"), Request{})
	if err != nil || slices.ContainsFunc(report.Findings, func(f result.Finding) bool { return f.Severity == result.Error }) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestRenderingsStopAfterSomePassALimit(t *testing.T) {
	content := files{"Chart.yaml": chartYAML, "templates/a.yaml": "{{ if .Values.long }}{{ repeat 2000000000 \"x\" }}{{ end }}"}
	for i := range 5 {
		content[fmt.Sprintf("ci/%d-values.yaml", i)] = "long: true"
	}
	report, err := scanFiles(t, content, Request{})
	if err != nil {
		t.Fatal(err)
	}
	if listed := fmt.Sprint(report.NotChecked); strings.Count(listed, "more data than the limit") != 3 || strings.Count(listed, "too many other renderings") != 2 {
		t.Errorf("not checked: %s", listed)
	}
}
