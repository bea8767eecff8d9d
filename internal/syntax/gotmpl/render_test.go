package gotmpl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func mustRender(t rapid.TB, source string) *Renderings {
	t.Helper()
	parsed := mustParse(t, source)
	if parsed.Error != nil {
		t.Fatalf("%q: %s", source, parsed.Error.Message)
	}
	r, err := parsed.Render(Options{StandIn: "?"})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var standIn = regexp.MustCompile(`\?\w+`)

func distinctTexts(r *Renderings) []string {
	var texts []string
	for _, text := range r.Texts {
		texts = append(texts, standIn.ReplaceAllString(text.String, "?"))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func TestRenderings(t *testing.T) {
	for source, want := range map[string][]string{
		"a: \n{{- .X -}} \n;":                                                         {"a:?;"},
		"<{{if .A}}a{{end}}{{if not .A}}n{{end}}>":                                    {"<a>", "<n>"},
		`<{{if eq .M "a"}}a{{end}}{{if eq "b" $.M}}b{{end}}>`:                         {"<a>", "<b>"},
		`<{{with .A}}{{if .B}}1{{end}}{{end}}{{if and .A (ne .A.B "")}}2{{end}}>`:     {"<12>", "<>"},
		"<{{range $i, $x := .L}}{{if $i}},{{end}}{{$x}}{{else}}-{{end}}>":             {"<->", "<?,?>"},
		"<{{range $i, $x := .L}}x{{if ne (add1 $i) (len $.L)}},{{end}}{{end}}>":       {"<>", "<x,x>"},
		"<{{if .L}}:{{range .L}}x{{end}}{{end}}>":                                     {"<:xx>", "<>"},
		`{{$s := ""}}<{{range .L}}{{$s}}x{{$s = ","}}{{end}}>`:                        {"<>", "<x,x>"},
		"<{{if gt .N 1}}a{{end}}{{if le .N 1}}b{{end}}>":                              {"<a>", "<b>"},
		"<{{range .L}}x{{break}}y{{end}}>":                                            {"<>", "<x>"},
		`{{define "d"}}({{.}}{{template "d" .}}){{end}}{{template "d" "c"}}`:          {"(c?)"},
		"k:{{.X | nindent 2}}\n{{.Y | indent 2}}":                                     {"k:\n  ?\n  ?"},
		"{{if .On}}a{{else}}# off{{end}}":                                             {"a"},
		"{{if .On}}a{{end}}\n---\n{{if .On}}b{{end}}":                                 {"a\n---\nb"},
		"{{if .On}}a{{end}}{{if .Other}}b{{end}}":                                     {"", "a", "ab", "b"},
		"# c\n{{with .Addon}}{{if .On}}a{{end}}{{end}}\n":                             {"# c\na\n"},
		"<{{if not .S}}n{{end}}{{with .S}}{{.A}},{{.B}},{{.C}},{{.D}},{{.E}}{{end}}>": {"<?,?,?,?,?>"},
	} {
		if diff := cmp.Diff(want, distinctTexts(mustRender(t, source))); diff != "" {
			t.Errorf("%q: %s", source, diff)
		}
	}
}

func TestCostFollowsBranches(t *testing.T) {
	for _, branches := range []int{30, 20_000} {
		var source strings.Builder
		for i := range branches {
			fmt.Fprintf(&source, "{{if .F%d}}a{{else}}b{{end}}\n", i)
		}
		r := mustRender(t, source.String())
		if len(r.Texts) > 32 || r.Incomplete || strings.Contains(r.Texts[0].String, "b") || strings.Contains(r.Texts[1].String, "a") {
			t.Errorf("%d branches give %d renderings, or the first two do not take every arm", branches, len(r.Texts))
		}
	}
}

func TestBounds(t *testing.T) {
	nested := mustRender(t, strings.Repeat("{{range .}}", 40)+"x"+strings.Repeat("{{end}}", 40))
	if size := len(nested.Texts[0].String); size != 41 {
		t.Errorf("40 nested loops print %d items", size)
	}
	chain, calls := "{{if .F}}", `{{template "0"}}`
	for i := range mostRenderings + 1 {
		chain += fmt.Sprintf("{{else if .F%d}}", i)
	}
	if !mustRender(t, chain+"{{else}}{{end}}").Incomplete {
		t.Error("arms were left out in silence")
	}
	for i := range 40 {
		calls += fmt.Sprintf(`{{define "%d"}}%s{{template "%d"}}{{template "%[3]d"}}{{end}}`, i, strings.Repeat("x", 4096), i+1)
	}
	if _, err := mustParse(t, calls).Render(Options{}); !errors.Is(err, errTooLarge) {
		t.Errorf("calls that double give %v", err)
	}
}

func TestCause(t *testing.T) {
	source := `<{{if .A}}a{{end}}{{with .B}}{{if eq .C "x"}}{{else}}!{{end}}{{end}}{{if .D}}d{{end}}>`
	r := mustRender(t, source)
	var marked Subset
	for i, text := range r.Texts {
		if strings.Contains(text.String, "!") {
			marked = marked.With(i)
		}
	}
	if got := r.Cause(marked, strings.Index(source, "!")).Condition; got != `{{ eq .C "x" }} is false` {
		t.Errorf("the cause is %q", got)
	}
}

// branching draws a template over three switches, with a different number in each piece of text.
func branching(t *rapid.T, depth int, pieces *int) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "piece") }
	action := func(body string) string { return pick("{{", "{{- ") + body + pick("}}", " -}}") }
	var source string
	for range rapid.IntRange(0, 2).Draw(t, "branches") * min(depth, 1) {
		source += action("if "+pick(".A", ".B", "not .A", "and .A .C", "or .B (not .C)")) + branching(t, depth-1, pieces) +
			action("else") + branching(t, depth-1, pieces) + action("end")
	}
	*pieces++
	return source + fmt.Sprintf(" \n<%d> ", *pieces)
}

// The real engine is the oracle: each rendering is one that it can give, and each piece that it can print is in some rendering.
func TestRenderingsAgreeWithTheRealEngine(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		source := branching(t, 3, new(0))
		var possible []string
		for bits := range 8 {
			var out strings.Builder
			if err := template.Must(template.New("").Parse(source)).Execute(&out, map[string]bool{"A": bits&1 > 0, "B": bits&2 > 0, "C": bits&4 > 0}); err != nil {
				t.Fatal(err)
			}
			possible = append(possible, out.String())
		}
		ours := distinctTexts(mustRender(t, source))
		for _, text := range ours {
			if !slices.Contains(possible, text) {
				t.Fatalf("%q cannot give %q", source, text)
			}
		}
		all := strings.Join(ours, "")
		for _, piece := range regexp.MustCompile(`<\d+>`).FindAllString(strings.Join(possible, ""), -1) {
			if !strings.Contains(all, piece) {
				t.Fatalf("%q: no rendering has %s", source, piece)
			}
		}
	})
}

func FuzzRender(f *testing.F) {
	f.Add(`{{define "d"}}{{.}}{{end}}a {{- range $i, $x := .L}}{{if eq $i 0}}{{template "d" $x}}{{else}}{{indent 2 .}}{{end}}{{end}}`)
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := Parse(source)
		if err != nil || parsed.Error != nil {
			return
		}
		r, err := parsed.Render(Options{})
		if err != nil {
			return
		}
		for _, text := range r.Texts {
			for _, s := range text.Spans {
				if s.Origin == srcmap.Literal && text.String[s.Start:s.End] != source[s.SourceStart:s.SourceEnd] {
					t.Fatalf("%q: the span %+v is no copy", source, s)
				}
			}
		}
	})
}
