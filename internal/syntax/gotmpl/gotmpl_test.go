package gotmpl

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func mustParse(t rapid.TB, source string) *Template {
	t.Helper()
	template, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func (t *Template) text(s Span) string { return t.Source[s.Start:s.End] }

func TestFunctionsAndFields(t *testing.T) {
	template := mustParse(t, `{{ define "d" }}{{ dig .A.B.C }}{{ end }}{{/* no */}}{{ if f $.X }}{{ else }}{{ (g .Y).Z.W | h }}{{ end }}{{ template "d" i }}`)
	var got []string
	for _, f := range template.Functions {
		got = append(got, template.text(f.Span))
	}
	for _, f := range template.Fields {
		got = append(got, template.text(f.Span))
	}
	if diff := cmp.Diff([]string{"dig", "f", "g", "h", "i", ".A.B.C", "$.X", ".Y", ".Z.W"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFeatures(t *testing.T) {
	for source, want := range map[string][]Feature{
		"{{ f\n1 }}":                        {NewlineInAction},
		"{{ f\r\n}}":                        {NewlineInAction},
		"{{ f `a\n}}` }}{{- /* a\nb */ -}}": nil,
		"{{-\nf }}":                         {TrimWhitespace},
		"{{ f\t-}}":                         {TrimWhitespace},
		"{{ range . }}{{break}}{{ continue }}{{ end }}":                                      {Break, Continue},
		"{{ with . }}{{ else  with . }}{{ end }}":                                            {ElseWith},
		"{{ range $i := (3) }}{{ end }}":                                                     {RangeInteger},
		`{{ range until 3 }}{{ breakfast "break" }}{{ else }}{{ with . }}{{ end }}{{ end }}`: nil,
	} {
		var got []Feature
		for _, use := range mustParse(t, source).Features {
			got = append(got, use.Feature)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", source, diff)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ source, at, message string }{
		{"a\n{{ if .A }}\nb\n", "{{ if .A }}", "this if has no {{end}}"},
		{"{{ with .A }}\n  {{ range .B }}\n{{ end }}\n", "{{ range .B }}", "this range has no {{end}}"},
		{"a\n{{ $x }} {{ .B }}\n", "{{ $x }}", `undefined variable "$x"`},
		{"a\n{{ .A\nb\n", "{{ .A", "unclosed action"},
		{"{{ .A }}\n{{ end }}\n{{ .B }}", "{{ end }}", "unexpected {{end}}"},
		{"{{ f \"a }}\n{{ .B }}", `{{ f "a }}`, "unterminated quoted string"},
	} {
		template := mustParse(t, c.source)
		if e := template.Error; e == nil || template.text(e.Span) != c.at || e.Message != c.message {
			t.Errorf("%q: got %+v, want %q at %q", c.source, e, c.message, c.at)
		}
	}
}

func TestNestingIsRefused(t *testing.T) {
	for _, source := range []string{
		strings.Repeat("{{ if . }}", limits.Nesting+1),
		"{{ " + strings.Repeat("(", limits.Nesting+1),
		"{{ if . }}" + strings.Repeat("{{ else if . }}", chainLimit+1),
	} {
		if _, err := Parse(source); !errors.Is(err, limits.ErrNesting) {
			t.Errorf("%.30q: got %v", source, err)
		}
	}
}

func TestTooManyVariablesAreRefused(t *testing.T) {
	if _, err := Parse(strings.Repeat("{{ $v := 1 }}", variableLimit+1)); !errors.Is(err, errVariables) {
		t.Errorf("got %v", err)
	}
}

// checkPositions holds the scanner against the real parser: what one finds lies where the other says.
func checkPositions(t rapid.TB, source string) {
	template, err := Parse(source)
	if err != nil {
		return
	}
	if e := template.Error; e != nil && (e.Start > e.End || e.End > len(source) || strings.Contains(e.Message, rootName) && !strings.Contains(source, rootName)) {
		t.Fatalf("%q: bad error %+v", source, e)
	}
	for _, f := range template.Functions {
		if body := template.ActionAt(f.Start).Body; template.text(f.Span) != f.Name || f.Start < body.Start || f.End > body.End {
			t.Fatalf("%q: function %+v in action %+v", source, f, body)
		}
	}
	for _, f := range template.Fields {
		if template.text(f.Span) != f.Variable+"."+strings.Join(f.Names, ".") {
			t.Fatalf("%q: field %+v", source, f)
		}
	}
}

func TestPositionsProperty(t *testing.T) {
	pieces := []string{
		"{{ f .A.B }}", "{{- g `}}\n` -}}", `{{ h "\"}}" '"' }}`, "{{/* {{ \" */}}", "{{ if $.C }}", "{{ else }}", "{{ end }}",
		"{{ (f).D }}", "é: 1\n", "{{", "}}", `"`, "\r\n", "{{ with .E }}x{{ end }}",
	}
	seeded.Check(t, 2000, func(t *rapid.T) {
		checkPositions(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), ""))
	})
}

func FuzzParse(f *testing.F) {
	f.Add("{{- range $i, $x := .A.B }}{{ f $x.C `}}` }}{{ else }}{{/* c */}}{{ end -}}")
	f.Fuzz(func(t *testing.T, source string) { checkPositions(t, source) })
}
