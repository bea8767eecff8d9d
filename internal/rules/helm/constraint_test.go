package helm

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestSetHoldsWhatTheLibraryAccepts(t *testing.T) {
	terms := rapid.SliceOfN(rapid.StringMatching(`(>=|<=|>|<|=|!=|~|\^|)v?[0-2](\.[0-3x](\.[0-3x])?)?(-0)?( |, | \|\| )`), 1, 4)
	seeded.Check(t, 300, func(t *rapid.T) {
		c, err := parseConstraint(strings.TrimRight(strings.Join(terms.Draw(t, "terms"), ""), " ,|"))
		if err != nil {
			t.Fatal(err)
		}
		set := c.versions(nil)
		for n := range uint64(4 * 6 * 6) {
			v := release(n/36, n/6%6, n%6)
			if want := c.accepts(v.String()); set.Contains(v) != want || c.acceptsTermByTerm(v.String()) != want {
				t.Fatalf("%q gives %s, but %s is %v", c.text, set, v, want)
			}
		}
	})
}

func TestSuffixes(t *testing.T) {
	for text, want := range map[string]string{
		">=1.25.0": "false false", ">= 1.25.0-0": "true true", ">=1.25.0-0 <1.35.0": "true false", ">=1.25-0, <1.35-0": "true true",
		"1.25.0-0 - 1.35.0": "true false", "<1.20 || ^1.25.0-0": "true true", ">=1.25.0-0 !=1.27.1": "true true",
	} {
		c, err := parseConstraint(text)
		if got := fmt.Sprint(c.accepts("v1.30.2-eks-1"), c.acceptsTermByTerm("v1.30.2-eks-1")); err != nil || got != want {
			t.Errorf("%q: newer and older Helm say %s, want %s (%v)", text, got, want, err)
		}
	}
}

func FuzzConstraint(f *testing.F) {
	f.Add(">=1.25.0-0 <1.35 || 2.x")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseConstraint(text); err == nil {
			set := c.versions(nil)
			for _, edge := range c.edges() {
				if set.Contains(edge) != c.accepts(edge.String()) {
					t.Errorf("%q gives %s, which is wrong at %s", text, set, edge)
				}
			}
		}
	})
}
