package gotmpl

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func lastPath(source string) string {
	template, err := Parse(source)
	if err != nil || template.Error != nil {
		return "does not parse"
	}
	chains := template.Trace().Chains
	return strings.Join(chains[len(chains)-1].Path, ".")
}

func TestTraceFollowsVariablesAndDot(t *testing.T) {
	for source, want := range map[string]string{
		`{{ $a := .A }}{{ $a.B }}`:                                "A.B",
		`{{ ((.A).B).C }}`:                                        "A.B.C",
		`{{ with .A }}{{ else }}{{ .B }}{{ end }}`:                "B",
		`{{ with .A }}{{ $.B }}{{ end }}`:                         "B",
		`{{ range $v := .A }}{{ $v.B }}{{ end }}`:                 "?.B",
		`{{ $a := .A }}{{ if 1 }}{{ $a := .B }}{{end}}{{ $a.C }}`: "A.C",
		`{{ $a := .A }}{{ if 1 }}{{ $a = .B }}{{end}}{{ $a.C }}`:  "?.C",
	} {
		if got := lastPath(source); got != want {
			t.Errorf("%s leads to %s, want %s", source, got, want)
		}
	}
}

func TestEveryWayToAFieldGivesOnePath(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[A-Z]`), 1, 8).Draw(t, "names")
		var opening, closing, value string
		for _, name := range names {
			switch value += "." + name; rapid.IntRange(0, 3).Draw(t, "way") {
			case 0:
				opening, closing, value = opening+"{{ with "+value+" }}", closing+"{{ end }}", ""
			case 1:
				opening, value = opening+"{{ $v := "+value+" }}", "$v"
			case 2:
				value = "(" + value + ")"
			}
		}
		source := opening + "{{ " + value + ".End }}" + closing
		if got := lastPath(source); got != strings.Join(names, ".")+".End" {
			t.Fatalf("%s leads to %s", source, got)
		}
	})
}

func FuzzTrace(f *testing.F) {
	f.Add(`{{ define "a" }}{{ with $x := .A.B }}{{ (f $x.C).D | g nil }}{{ else }}{{ (a) and 1 }}{{ end }}{{ end }}{{ template "a" }}`)
	f.Fuzz(func(t *testing.T, source string) {
		template, err := Parse(source)
		if err != nil {
			return
		}
		trace := template.Trace()
		for _, e := range append(trace.Chains, trace.Calls...) {
			if e.Start < 0 || e.Start > e.End || e.End > len(source) || e.Scope == nil {
				t.Errorf("%+v lies outside the source", e)
			}
		}
	})
}
