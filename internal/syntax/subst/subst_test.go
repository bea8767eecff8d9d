package subst

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	envsubst1 "github.com/drone/envsubst"
	envsubst2 "github.com/drone/envsubst/v2"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

var recorded = map[string]Dialect{
	"v0.3.0":  {},
	"v0.3.6":  {LiteralValues: true},
	"v0.3.7":  {Operators: true},
	"v1.14.0": Current,
}

type outcome struct {
	Output       string
	OutputBase64 []byte `json:"output_base64"`
	Error        string
	Missing      []string
	Variables    []string
}

func run(t *testing.T, input string, dialect Dialect, lookup Lookup) outcome {
	t.Helper()
	template, err := Parse(input, dialect)
	if err != nil {
		t.Fatal(err)
	}
	if len(template.Errors) > 0 {
		return outcome{Error: "parse"}
	}
	got := outcome{Missing: template.Missing(lookup)}
	for _, v := range template.Variables {
		got.Variables = append(got.Variables, v.Name)
	}
	slices.Sort(got.Variables)
	switch text, panics, _ := template.Expand(lookup); {
	case len(got.Missing) > 0:
		got.Error = "missing-variables"
	case len(panics) > 0:
		got.Error = "panic"
	default:
		got.Output = text.String
	}
	return got
}

func TestAgreesWithRecordedClients(t *testing.T) {
	data, err := os.ReadFile("testdata/expansion.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Name, Input string
			Vars        map[string]string
			Results     map[string]outcome
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil || len(c.Results) != len(recorded) {
			t.Fatalf("bad case %q: %v", line, err)
		}
		for version, want := range c.Results {
			got := run(t, c.Input, recorded[version], Values(c.Vars))
			if want.OutputBase64 != nil {
				want.Output = string(want.OutputBase64)
			}
			if got.Output != want.Output || (got.Error == "") != (want.Error == "") ||
				!strings.HasPrefix(want.Error, got.Error) || !slices.Equal(got.Missing, want.Missing) ||
				want.Variables != nil && !slices.Equal(got.Variables, want.Variables) {
				t.Errorf("%s on %s: %q gave %+v, want %+v", c.Name, version, c.Input, got, want)
			}
		}
	}
}

func fragments(from ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(from), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
}

var (
	anySource = fragments("${A", "${B", "${A}", "${", "}", "}", "}", "$", "$$", "{", ":", ":=", ":-", ":+", "=", "#", "%", "/", "/", `\`,
		"^", ",", "*", "?", "[a-b]", "a", "b", "A", "é", "1", "-2", "7", " ", "\n", "\x00", ":1:", "/a/")
	anyValue = fragments("a", "b", "/", "é", "$", "A", "1", "-")
	padded   = regexp.MustCompile(`\$\{\s*([A-Za-z0-9_$]+)\s*\}`)
)

// oracle runs envsubst after the client's first pass. ok is false on an error or a panic.
func oracle(eval func(string, func(string) string) (string, error), source string, values map[string]string) (text string, ok bool) {
	defer func() { _ = recover() }()
	text, err := eval(padded.ReplaceAllString(source, "$${$1}"), func(name string) string { return values[name] })
	return text, err == nil
}

func TestAgreesWithEnvsubst(t *testing.T) {
	seeded.Check(t, 30_000, func(t *rapid.T) {
		source := anySource.Draw(t, "source")
		values := map[string]string{"A": anyValue.Draw(t, "A"), "B": anyValue.Draw(t, "B")}
		for dialect, eval := range map[Dialect]func(string, func(string) string) (string, error){
			Current: envsubst2.Eval, {Operators: true}: envsubst1.Eval,
		} {
			want, wantOK := oracle(eval, source, values)
			template, _ := Parse(source, dialect)
			text, panics, _ := template.Expand(func(name string) (string, bool) { return values[name], true })
			if ok := len(template.Errors)+len(panics) == 0; ok != wantOK || ok && text.String != want {
				t.Fatalf("%+v: got %q, %v; want %q, %v", dialect, text.String, ok, want, wantOK)
			}
		}
	})
}

func checkMapping(t interface{ Fatalf(string, ...any) }, source string, dialect Dialect) {
	template, err := Parse(source, dialect)
	if err != nil {
		return
	}
	text, _, _ := template.Expand(Values(map[string]string{"A": "${B}"}))
	covered := 0
	for _, s := range text.Spans {
		from := source[s.SourceStart:s.SourceEnd]
		if s.Start != covered || s.Origin == srcmap.Literal && from != text.String[s.Start:s.End] {
			t.Fatalf("span %+v of %q does not match its source %q", s, text.String, from)
		}
		covered = s.End
	}
	if covered != len(text.String) {
		t.Fatalf("spans cover %d of %d bytes", covered, len(text.String))
	}
	for _, p := range template.Placeholders {
		if written := source[p.Start:p.End]; !strings.HasPrefix(written, "${") || !strings.HasSuffix(written, "}") {
			t.Fatalf("placeholder at %q", written)
		}
	}
}

func TestResultMapsBackToSource(t *testing.T) {
	seeded.Check(t, 5000, func(t *rapid.T) {
		source := anySource.Draw(t, "source")
		for _, dialect := range recorded {
			checkMapping(t, source, dialect)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: ${ A }", `${A:=${B/\//x}} $${C}`, "${A:1:-2}", "${A%[", "${${A}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, dialect := range recorded {
			checkMapping(t, source, dialect)
		}
	})
}

// GNU envsubst has no escape and no error, so a text comes out as it went in if each variable stands for itself.
func FuzzBareNames(f *testing.F) {
	f.Add("$A ${b_1} $1 $$C ${D:-x} ${E")
	f.Fuzz(func(t *testing.T, source string) {
		template, err := Parse(source, GNU)
		if err != nil || len(template.Errors) > 0 {
			t.Fatal(err, template)
		}
		next := 0
		text, _, err := template.ExpandWith(func(name string) (string, srcmap.Origin) {
			p := template.Placeholders[next]
			next++
			if written := source[p.Start:p.End]; written != "$"+name && written != "${"+name+"}" {
				t.Errorf("%s is written as %q", name, written)
			}
			return source[p.Start:p.End], srcmap.Supplied
		})
		if err != nil || text.String != source {
			t.Errorf("got %q, %v", text.String, err)
		}
	})
}

func TestExpansionIsLimited(t *testing.T) {
	values := Values(map[string]string{"A": strings.Repeat("x", 1<<20)})
	for source, dialect := range map[string]Dialect{strings.Repeat("${A}", 65): {}, "${A//x/${A}}": Current, "${A##*y}": Current} {
		template, err := Parse(source, dialect)
		if err == nil {
			_, _, err = template.Expand(values)
		}
		if !errors.Is(err, limits.ErrExpansion) {
			t.Errorf("%.20s gave %v", source, err)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	if _, err := Parse(strings.Repeat("${A:=", limits.Nesting+1), Current); !errors.Is(err, limits.ErrNesting) {
		t.Errorf("got %v", err)
	}
}
