package diff

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const components = "infrastructure-components.yaml"

// load takes names and texts in turn.
func load(t rapid.TB, files ...string) *artifact.Set {
	t.Helper()
	release := &releases.Release{Source: "out"}
	for i := 0; i < len(files); i += 2 {
		release.Files = append(release.Files, releases.NewFile("out/"+files[i], files[i], []byte(files[i+1])))
	}
	set, err := (&artifact.Loader{Formats: format.All, Matrix: matrix.Builtin(), Whole: true}).Load(context.Background(), artifact.Input{Sources: []*releases.Release{release}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func crd(name, versions string) string {
	return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: " + name + "}\nspec: {versions: [" + versions + "]}\n"
}

func withSpec(schema string) string {
	return crd("a.example.com", "{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {properties: {spec: "+schema+"}}}}")
}

func TestSchemas(t *testing.T) {
	for _, c := range []struct{ was, is, want string }{
		{"{properties: {a: {properties: {b: {}}}}}", "{}", "spec.a is removed"},
		{"{properties: {a: {}}}", "{x-kubernetes-preserve-unknown-fields: true}", ""},
		{"{items: {type: string}}", "{items: {type: object, required: [a]}}", "spec[] changes from string to object"},
		{"{additionalProperties: {type: number}}", "{additionalProperties: {type: integer}}", "spec.* changes from number to integer"},
		{"{type: integer}", "{type: number}", ""},
		{"{type: string}", "{x-kubernetes-int-or-string: true}", ""},
		{"{x-kubernetes-int-or-string: true}", "{type: string}", "spec changes from integer or string to string"},
		{"{required: [a]}", "{required: [b, a]}", "spec.b is now required"},
		{"{}", "{required: [a], properties: {a: {default: 1}}}", ""},
		{"{}", "{properties: {a: {required: [b]}}}", ""},
		{"{enum: [a, b]}", "{enum: [c, a]}", `spec no longer takes "b"`},
		{"{}", "{enum: [a]}", `spec now takes only "a"`},
		{"{enum: [a]}", "{}", ""},
		{"{minimum: 1, maximum: 9}", "{minimum: 0, maximum: 10}", ""},
		{"{minimum: 1, maximum: 10}", "{minimum: 2, maximum: 9}", "spec now has minimum 2; spec now has maximum 9"},
		{"{maximum: 9}", "{maximum: 9.0, exclusiveMaximum: true}", "spec now has maximum 9.0, exclusive"},
		{"{}", "{minimum: 0}", "spec now has minimum 0"},
		{"{}", "{minItems: 0}", ""},
		{"{pattern: a}", "{pattern: b}", "spec has another pattern, b"},
		{"{pattern: a, description: a}", "{description: b}", ""},
		{"{}", "{format: date-time}", "spec now has the format date-time"},
		{"{}", "{format: int32}", ""},
		{"{nullable: true}", "{nullable: false}", "spec is no longer nullable"},
		{"{}", "{nullable: true}", ""},
		{"{multipleOf: 4}", "{multipleOf: 2}", ""},
		{"{multipleOf: 2}", "{multipleOf: 4}", "spec now has multipleOf 4"},
		{"{x-kubernetes-preserve-unknown-fields: true}", "{}", "spec no longer keeps unknown fields"},
		{"{additionalProperties: {type: string}}", "{properties: {a: {}}}", "spec no longer keeps unknown fields"},
		{"{}", "{x-kubernetes-validations: [{rule: 'false'}]}", `spec has the new rule "false"`},
		{"{x-kubernetes-validations: [{rule: a>1}, {rule: b}]}", "{x-kubernetes-validations: [{rule: a > 1, message: m}]}", ""},
		{"{default: 1}", "{default: 2}", `spec defaults to "2" in place of "1"`},
		{"{default: {a: 1, b: yes}}", "{default: {b: true, a: 1.0}}", ""},
		{"{default: 1}", "{}", "spec no longer has a default"},
		{"{}", "{x-kubernetes-list-type: atomic, x-kubernetes-map-type: granular}", ""},
		{"{}", "{x-kubernetes-list-type: set}", "spec is now a list of type set, which refuses duplicates"},
		{"{x-kubernetes-list-map-keys: [a]}", "{x-kubernetes-list-map-keys: [b]}", `spec is now keyed by "b"`},
		{"{}", "{x-kubernetes-map-type: atomic}", "spec is now atomic for server-side apply"},
		{"{oneOf: [{required: [a]}]}", "{oneOf: [{required: [b]}]}", "spec has a different oneOf"},
		{"{oneOf: [{required: [a]}]}", "{}", ""},
		{"{x-future: 1}", "{}", "spec no longer has x-future"},
	} {
		var got []string
		for _, change := range Between(load(t, components, withSpec(c.was)), load(t, components, withSpec(c.is))) {
			got = append(got, change.Field+" "+change.FieldPredicate())
		}
		if text := strings.Join(got, "; "); text != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.was, c.is, text, c.want)
		}
	}
}

func TestOldFormSharesOneSchema(t *testing.T) {
	old := "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nmetadata: {name: a.example.com}\n" +
		"spec: {version: v1, preserveUnknownFields: false, validation: {openAPIV3Schema: {properties: {spec: {type: string}}}}}\n"
	list := Between(load(t, components, old), load(t, components, withSpec("{type: object}")))
	if len(list) != 1 || list[0].Kind != FieldRetyped {
		t.Errorf("got %+v, want one retyped field", list)
	}
}

func TestBundleRepeatsNothing(t *testing.T) {
	const labelled = "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: %[1]s, labels: {cluster.x-k8s.io/provider: %[1]s}}\n"
	release := func(version, variable string) *artifact.Set {
		stored := "{name: " + version + ", served: true, storage: true}"
		own := crd("a.example.com", stored) + "note: " + variable + "\n" + fmt.Sprintf(labelled, "a")
		return load(t, "all-components.yaml", own+fmt.Sprintf(labelled, "b")+"---\n"+crd("b.example.com", stored), components, own)
	}
	var got []string
	for _, c := range Between(release("v1", "x"), release("v2", "${X}")).Of(StorageDropped, VariableRequired) {
		got = append(got, c.Subject+" in "+c.At.Path)
	}
	want := []string{"X in out/" + components, "a.example.com in out/" + components, "b.example.com in out/all-components.yaml"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRenamedComponentsAreCompared(t *testing.T) {
	const object = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	list := Between(load(t, "infrastructure-components-dev.yaml", object), load(t, components, object+"data: ${X}\n"))
	if len(list.Of(VariableRequired)) != 1 {
		t.Errorf("got %+v, want X as newly required", list)
	}
}

func TestValuesOfDifferentKeysAreNoRename(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nenv:\n- name: %[1]s\n  value: ${%[1]s:=1}\n"
	list := Between(load(t, components, fmt.Sprintf(pod, "A")), load(t, components, fmt.Sprintf(pod, "B")))
	if len(list) != 2 || list[0].Kind != VariableAdded || list[1].Kind != VariableRemoved {
		t.Errorf("got %+v, want B added and A removed", list)
	}
}

// checkLayoutIsNoChange compares a text with itself behind a comment, and with another text, which must not panic.
func checkLayoutIsNoChange(t rapid.TB, text, other string) {
	set := load(t, components, text)
	for _, c := range Between(set, load(t, components, "# moved\n"+text)) {
		if c.Kind != NotCompared {
			t.Fatalf("%q differs from itself: %+v", text, c)
		}
	}
	Between(set, load(t, components, other))
}

func TestLayoutIsNoChange(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"\n---\n", withSpec("{enum: [a], required: [b]}"), withSpec("[]"), withSpec("{properties: 1, items: [a]}"), crd("a.example.com", "1, {}"),
		crd("${N}", "{name: v2, storage: true}"), "a: ${A}\n", "a: ${B:=${A}}\n", "# ${a}\n", "b: [\n", "c: ${A%.*}\n", "${\n",
		"apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\n", "spec: {selector: {matchLabels: {a: b}}, template: {spec: {containers: [1]}}}\n",
	})
	text := rapid.Map(rapid.SliceOfN(piece, 1, 8), func(pieces []string) string { return strings.Join(pieces, "") })
	seeded.Check(t, 1000, func(t *rapid.T) { checkLayoutIsNoChange(t, text.Draw(t, "text"), text.Draw(t, "other")) })
}

func BenchmarkBetween(b *testing.B) {
	release := func(prefix string) *artifact.Set {
		var fields strings.Builder
		for i := range 10_000 {
			fmt.Fprintf(&fields, "f%d: {type: string, default: '${%s%d:=x}'},\n  ", i, prefix, i)
		}
		return load(b, components, withSpec("{properties: {"+fields.String()+"}}"))
	}
	previous, current := release("OLD"), release("NEW")
	for b.Loop() {
		Between(previous, current)
	}
}
