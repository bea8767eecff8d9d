package cel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

func parse(t testing.TB, text string) *yamldoc.Node {
	t.Helper()
	d, err := yamldoc.Parse(text)
	if err != nil || d.Fault != nil {
		t.Fatalf("%s: %v %v", text, err, d.Fault)
	}
	return d.Root
}

// plainSource takes the scalar UNKNOWN for a stand-in.
type plainSource struct{}

func (plainSource) Show(n *yamldoc.Node) string        { return n.Text() }
func (plainSource) HasDummyValue(n *yamldoc.Node) bool { return n.Text() == "UNKNOWN" }

func TestTheLibraryHasVersionsForAllThatCompiles(t *testing.T) {
	l, err := loadLibrary()
	if err != nil {
		t.Fatal(err)
	}
	for name, function := range l.env.Functions() {
		for _, o := range function.OverloadDecls() {
			if l.overloads[o.ID()].versions.IsEmpty() && !function.IsDeclarationDisabled() {
				t.Errorf("the overload %s of %s is in no Kubernetes", o.ID(), name)
			}
		}
	}
	macros := map[string]bool{}
	for _, macro := range l.env.Macros() {
		macros[fmt.Sprintf("%s/%d", macro.Function(), macro.ArgCount())] = true
	}
	for name := range l.macros {
		if !macros[name] {
			t.Errorf("Kubernetes has the macro %s; add its library in loadLibrary", name)
		}
	}
	if len(macros) != len(l.macros) {
		t.Errorf("the environment has %d macros, and Kubernetes %d", len(macros), len(l.macros))
	}
}

func TestTheLibraryIsAsNewAsTheData(t *testing.T) {
	server, err := matrix.Builtin().Client("kubernetes")
	if err != nil {
		t.Fatal(err)
	}
	_, header, _ := strings.Cut(libraryText, "k8s.io/apiserver v0.")
	var minor uint64
	if _, err := fmt.Sscan(header[:strings.IndexByte(header, '.')], &minor); err != nil || minor < server.Newest().Minor() {
		t.Errorf("library.txt is for 1.%d, and the data reaches %s; run make data", minor, server.Newest())
	}
}

func TestTransitions(t *testing.T) {
	const immutable = "x-kubernetes-validations: [{rule: self == oldSelf}]"
	const object = "{type: object, " + immutable + ", properties: {a: {type: string}, b: {type: string, default: x}}}"
	const keyed = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, properties: {k: {type: string}, v: {type: integer, " + immutable + "}}}}"
	for _, c := range []struct{ name, schema, old, updated, want string }{
		{"changed", "{type: string, " + immutable + "}", "a", "b", "spec"},
		{"same number in another form", "{type: number, " + immutable + "}", "1", "1.0", ""},
		{"set for the first time", "{type: string, " + immutable + "}", "null", "b", ""},
		{"removed", "{type: string, " + immutable + "}", "a", "null", ""},
		{"back to the default", "{type: string, default: d, " + immutable + "}", "a", "null", "spec"},
		{"unknown", "{type: string, " + immutable + "}", "a", "UNKNOWN", ""},
		{"default written out", object, "{a: p}", "{a: p, b: x, dropped: 1}", ""},
		{"unknown field", object, "{a: p}", "{a: UNKNOWN}", ""},
		{"a change beside an unknown field", object, "{a: UNKNOWN}", "{a: UNKNOWN, b: z}", "spec"},
		{"set reordered", "{type: array, x-kubernetes-list-type: set, items: {type: string}, " + immutable + "}", "[a, b]", "[b, a]", ""},
		{"list reordered", "{type: array, items: {type: string}, " + immutable + "}", "[a, b]", "[b, a]", "spec"},
		{"items paired by key", keyed, "[{k: a, v: 1}, {k: b, v: 2}]", "[{k: c, v: 9}, {k: b, v: 2}, {k: a, v: 3}]", "spec[2].v"},
		{"may only grow", "{type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}", "2", "1", "spec"},
		{"grows", "{type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}, {rule: self < 0}]}", "1", "2", ""},
		{"once set", "{type: object, properties: {a-b: {type: string}}, x-kubernetes-validations: [{rule: '!has(oldSelf.a__dash__b) || has(self.a__dash__b)'}]}", "{a-b: x}", "{}", "spec"},
		{"optional old value", "{type: string, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]}", "null", "a", "spec"},
		{"quantity shrinks", "{type: string, x-kubernetes-validations: [{rule: quantity(self).isGreaterThan(quantity(oldSelf))}]}", "2Gi", "1Gi", "spec"},
		{"function without code", "{type: string, x-kubernetes-validations: [{rule: semver(self).isGreaterThan(semver(oldSelf))}]}", "2.0.0", "1.0.0", ""},
	} {
		root := crds.ReadSchema(parse(t, "{type: object, properties: {spec: "+c.schema+"}}"))
		var paths []string
		for _, v := range Transitions(root, parse(t, "spec: "+c.old), parse(t, "spec: "+c.updated), plainSource{}.HasDummyValue) {
			paths = append(paths, v.Path.Text("", plainSource{}.Show))
		}
		if got := strings.Join(paths, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzCRD(f *testing.F) {
	f.Add("{type: object, default: {}, properties: {a: {type: string, enum: [x]}}, x-kubernetes-validations: [{rule: self.a == oldSelf.a, fieldPath: .a}]}", "{a: x}")
	f.Add("{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object}, x-kubernetes-validations: [{rule: 'self.all(x, x == self[0])'}]}", "[{a: 1}, null]")
	f.Add("{type: object, additionalProperties: {x-kubernetes-int-or-string: true}, oneOf: [{required: [a]}], x-kubernetes-validations: [{rule: \"self.?a.orValue('').split('/').join() != ''\"}]}", "{a: UNKNOWN}")
	f.Fuzz(func(t *testing.T, schema, spec string) {
		definition, err := yamldoc.Parse("{spec: {versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: " + schema + "}}}}]}}")
		resource, resourceErr := yamldoc.Parse("spec: " + spec)
		if err != nil || resourceErr != nil || definition.Root == nil || resource.Root == nil {
			return
		}
		crd := crds.Read(definition.Root)
		version := crd.Versions[0]
		for _, p := range append(crd.Check(plainSource{}), crd.Validate(version, resource.Root, plainSource{}, plainSource{})...) {
			if p.At == nil || p.Message == "" || p.Fix == "" {
				t.Errorf("incomplete problem %+v", p)
			}
		}
		problems, _ := new(Compiler).CheckCRD(crd, plainSource{})
		for _, p := range problems {
			if p.At == nil || p.Message == "" || p.Index > len(p.At.Value) {
				t.Errorf("incomplete problem %+v", p)
			}
		}
		Validate(version, resource.Root, plainSource{}.HasDummyValue)
		Transitions(version.Root, resource.Root, resource.Root, plainSource{}.HasDummyValue)
	})
}
