package yamldoc

import (
	"strings"
	"testing"
)

func TestPathsFollowWhereANodeIsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b:\n  - c: here\n":                "a.b.[].c",
		"a:\n  here: 1\n":                        "a.here",
		"a: &k name\nb:\n  *k : here\n":          "b.name",
		"a: &m {c: here}\nb:\n  <<: *m\n":        "a.c",
		"a:\n  <<: {c: !!str here}\n  d: more\n": "a.c",
	} {
		doc, err := Parse(text)
		if err != nil || doc.Fault != nil {
			t.Fatalf("%q does not parse", text)
		}
		if got := strings.Join(doc.Locate(strings.Index(text, "here")).Path, "."); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
