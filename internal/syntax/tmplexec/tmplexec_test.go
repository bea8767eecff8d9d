package tmplexec

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"text/template"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

var testFunctions = template.FuncMap{
	"upper": strings.ToUpper,
	"list":  func(items ...any) []any { return items },
	"size":  func(table map[string]any) int { return len(table) },
	"half":  func(n float64) float64 { return n / 2 },
	"take":  func(n int, text string) string { return text[:n] },
}

func testData() map[string]any {
	return map[string]any{
		"s": "text", "e": "", "f": 2.0, "i": 3, "t": true, "null": nil, "words": []string{"a", "b"},
		"m": map[string]any{"s": "inner", "null": nil, "m": map[string]any{}}, "l": []any{1, nil, "x"},
	}
}

// host behaves as today's Go, but for the behaviours that it lacks.
type host struct {
	template *gotmpl.Template
	lacks    []Behaviour
	asked    []Behaviour
}

func (h *host) Has(b Behaviour) bool {
	h.asked = append(h.asked, b)
	return b != Infix && !slices.Contains(h.lacks, b)
}

func (*host) Function(name string) *Function {
	if f := testFunctions[name]; f != nil {
		return &Function{Go: f}
	}
	return nil
}

func (h *host) Template(name string) *Tree {
	for _, tree := range h.template.Trees {
		if tree.Name == name {
			return &Tree{tree.Root, h.template, 1}
		}
	}
	return nil
}

func (*host) Field(receiver Value, name string) (Value, bool) {
	v, isValue := receiver.Data.(Value)
	return v, isValue && name == "Get"
}

func (*host) Printing(*Value, string, Place) {}

func (h *host) execute(t interface{ Fatalf(string, ...any) }, source string, data any) (srcmap.Text, error) {
	var err error
	if h.template, err = gotmpl.Parse(source); err != nil || h.template.Error != nil {
		t.Fatalf("%s does not parse", source)
	}
	m := Machine{Host: h, Budget: &Budget{Steps: 100_000, Bytes: 10 << 20}}
	return m.Execute(&Tree{h.template.Root.Root, h.template, 1}, Value{Data: data}, false)
}

// compareWithGo passes over a template that Go cannot parse or that reaches a limit.
func compareWithGo(t interface{ Fatalf(string, ...any) }, source string) {
	theirs, err := template.New("").Option("missingkey=zero").Funcs(testFunctions).Parse(source)
	if _, tooLarge := gotmpl.Parse(source); err != nil || tooLarge != nil || strings.Contains(source, "slice") {
		return
	}
	got, gotErr := (&host{}).execute(t, source, testData())
	if _, reached := errors.AsType[limits.Error](gotErr); reached {
		return
	}
	var want strings.Builder
	wantErr := theirs.Execute(&want, testData())
	if (gotErr == nil) != (wantErr == nil) && strings.TrimSpace(source) != "" || wantErr == nil && got.String != want.String() {
		t.Fatalf("%s\ngot  %q, %v\nwant %q, %v", source, got.String, gotErr, want.String(), wantErr)
	}
}

func pipelines(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		operand := rapid.SampledFrom(strings.Fields(
			`. $ $v $v.s .s .e .f .i .t .null .none .none.a .null.a .s.a .m .m.s .m.m .m.null.a (.none).a .l .words "s" "" 0 1 2.0 -1 'a' true nil`))
		if depth > 0 {
			operand = rapid.OneOf(operand, operand, rapid.Map(pipelines(depth-1), func(p string) string { return "(" + p + ")" }))
		}
		call := func(most int) string {
			name := rapid.SampledFrom(strings.Fields("and or not eq ne lt le gt ge len index print printf html upper list size half take")).Draw(t, "function")
			return name + " " + strings.Join(rapid.SliceOfN(operand, most-1, most).Draw(t, "operands"), " ")
		}
		switch rapid.IntRange(0, 3).Draw(t, "form") {
		case 0:
			return operand.Draw(t, "operand")
		case 1:
			return operand.Draw(t, "operand") + " | " + call(1)
		}
		return call(2)
	})
}

func TestExecutionAgreesWithGo(t *testing.T) {
	forms := []string{
		"{{P}}", "{{if P}}a{{else}}b{{end}}", "{{with P}}{{.}}{{.s}}{{else}}{{.s}}{{end}}", "{{range P}}{{.}}{{else}}none{{end}}",
		"{{range $k, $v := P}}{{$k}}{{$v.s}}{{end}}", "{{range $v = P}}{{if .}}{{continue}}{{end}}a{{break}}{{end}}{{$v}}",
		"{{range .l}}{{range P}}{{else}}{{break}}{{end}}{{.}}{{end}}", `{{define "d"}}{{.}}{{$.s}}{{end}}{{template "d" P}}`, "{{$v = P}}{{$v.s}}",
	}
	seeded.Check(t, 300, func(t *rapid.T) {
		for range 20 {
			pipeline := pipelines(2).Draw(t, "pipeline")
			compareWithGo(t, "{{$v := .m}}"+strings.Replace(rapid.SampledFrom(forms).Draw(t, "form"), "P", pipeline, 1))
		}
	})
}

func FuzzExecutionAgreesWithGo(f *testing.F) {
	f.Add(`{{range $i, $w := .words}}{{if and $i (eq $w "b")}}{{upper $w | printf "%5s"}}{{end}}{{end}}`)
	f.Add(`{{define "d"}}{{index . "m" "s"}}{{end}}{{with $x := .}}{{template "d" $x}}{{end}}`)
	f.Fuzz(func(t *testing.T, source string) { compareWithGo(t, source) })
}

func TestOldVersionsAreAskedOnlyWhereTheyDiffer(t *testing.T) {
	for source, want := range map[string]Behaviour{
		"{{and .none .none.a}}": ShortCircuit, "{{and .none .m.s}}": "", `{{eq .none "a"}}`: CompareNil, `{{eq .s "a"}}`: "",
		"{{eq .m nil}}": CompareMapsNil, "{{eq .none nil}}": CompareAny, "{{range 2}}{{end}}": RangeInteger,
	} {
		h := &host{lacks: []Behaviour{want}}
		_, err := h.execute(t, source, testData())
		failure, failed := errors.AsType[*Failure](err)
		if failed != (want != "") || failed && failure.Lacks != want || !failed && len(h.asked) > 0 {
			t.Errorf("%s: asked for %v and gave %v, want a lack of %q", source, h.asked, err, want)
		}
	}
}

func TestVersionsPartOnlyAtABranchOrTheOutput(t *testing.T) {
	all := Mask{}.With(0).With(1).With(2)
	for source, want := range map[string]Mask{
		"{{$v := upper .Get}}":       all,
		"{{upper .Get | take 1}}":    all,
		`{{if lt .Get "v3"}}{{end}}`: Mask{}.With(0).With(1),
		"{{.Get}}":                   Mask{}.With(1),
	} {
		axis := &Axis{Current: 1, Alike: all}
		if _, err := (&host{}).execute(t, source, axis.Varying([]any{"v1", "v2", "v3"})); err != nil || axis.Alike != want {
			t.Errorf("%s: alike are %v, want %v; %v", source, axis.Alike, want, err)
		}
	}
}

func TestWorkWithoutEndStops(t *testing.T) {
	cyclic := map[string]any{}
	cyclic["self"] = cyclic
	for _, source := range []string{
		"{{range 1000000}}{{range 1000000}}{{end}}{{end}}", `{{$s := "a"}}{{range 99}}{{$s = print $s $s}}{{end}}`,
		"{{$l := 1}}{{range 99}}{{$l = list $l $l}}{{end}}{{$l}}", "{{.}}", `{{range 99}}{{$s := printf "%999999d" 1}}{{end}}`,
	} {
		if _, err := (&host{}).execute(t, source, cyclic); !errors.As(err, new(limits.Error)) {
			t.Errorf("%s: %v, want a limit", source, err)
		}
	}
	if _, err := (&host{}).execute(t, `{{define "d"}}{{template "d"}}{{end}}{{template "d"}}`, nil); !errors.As(err, new(*Failure)) {
		t.Errorf("endless recursion: %v, want a failure", err)
	}
}
