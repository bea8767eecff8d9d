package matrix

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func version(t interface{ Fatal(...any) }, text string) Version {
	v, err := ParseVersion(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func set(t interface{ Fatal(...any) }, text string) Set {
	s, err := ParseSet(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestVersionsAsProgramsPrintThem(t *testing.T) {
	for text, want := range map[string]string{
		"1.9.4": "v1.9.4", "V1.2.3\n": "v1.2.3", "v0.3.2-dirty": "v0.3.2", "v0.3.7-5-0123456789abcd": "v0.3.7",
		"v1.0.0-rc.0.42-e09ed61cc9ba8b": "v1.0.0-rc.0", "v0.3.7-rc.1-5-gabcdef0-dirty": "v0.3.7-rc.1",
		"v3.3.3-rancher3": "v3.3.3", "v3.0.0-beta.3": "v3.0.0-beta.3", "v1.27.1-3136+af29f64acbf9e6-dirty": "v1.27.1",
		"v1.19.6-eks-49a6c0": "v1.19.6", "v1.29.13+k3s1": "v1.29.13", "1.22+": "v1.22.0", "1.27.3-gke.0100": "v1.27.3",
		"v1.20.1-5-g76a04fc": "v1.20.1", "Version 1.11.0-alpha.1 (git-bac89b8)": "v1.11.0-alpha.1",
		"v3.14+unreleased+g820aa0c": "v3.14.0", "v1.2.3-rke2r1": "v1.2.3", "v1.2.3-prem1": "v1.2.3",
	} {
		if got := version(t, text).String(); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", " ", "banana", "1234567", "1.2.3.4", "1.2.x", "v"} {
		if v, err := ParseVersion(text); err == nil {
			t.Errorf("%q was read as %s", text, v)
		}
	}
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		set, version string
		want         bool
	}{
		{"<0.3.7", "v0.3.2-dirty", true}, {">=0.3.7", "v0.3.2-dirty", false}, {">=0.3.2", "v0.3.2-dirty", true},
		{">=0.3.7", "v0.3.7-rc.1", false}, {">=1.11.0-alpha.0", "1.11.0-beta.1", true}, {"1.11.x", "1.11.0-alpha.1", true},
		{"1.10.x", "1.11.0-alpha.1", false}, {"3.17", "3.17.1", false}, {"<=1.27", "1.27.5", true}, {">1.27", "1.27.5", false},
		{"!= 0.3.7", "0.3.7", false}, {"^0.3.1", "0.4.0", false}, {"^1.2", "1.9.0", true}, {"~1.2.3", "1.3.0", false},
		{"1.2 - 1.4", "1.4.9", true}, {">=1.0, <2 || 3.x", "3.1.0", true}, {">=1.0.0-rc.2", "1.0.0-rc.10", true},
	} {
		if got := set(t, c.set).Contains(version(t, c.version)); got != c.want {
			t.Errorf("%s in %q: %v", c.version, c.set, got)
		}
	}
}

func TestFinalsPrintShort(t *testing.T) {
	for text, want := range map[string]string{
		">=0.3.7 <0.4.0-beta.0": ">=0.3.7 <0.4.0", ">=1.11.0-alpha.1 <1.11.1": "1.11.0", "*": "*", ">=2 <1": "none",
		">=1.0.0-rc.0 <1.11.0-alpha.1 || >=1.11.1": ">=1.0.0 !=1.11.0", "<0.3.7 || >=0.4.0-beta.0": "<0.3.7 || >=0.4.0",
		">=0.3.7-beta.0 <0.3.7": "none",
	} {
		if got := set(t, text).Finals().String(); got != want {
			t.Errorf("%q prints as %q, want %q", text, got, want)
		}
	}
}

func TestSeriesPrintAsWritten(t *testing.T) {
	for _, text := range []string{"3.x", "3.17.x", "3.x !=3.2.1"} {
		if got := set(t, text).String(); got != text {
			t.Errorf("%q prints as %q", text, got)
		}
	}
}

func TestBadRequirements(t *testing.T) {
	for _, text := range []string{"helm", "@1.0", "helm@", "helm@banana", "helm@3", "helm@>=2 <1", "helm@>=", "helm@1.0 ||", "helm@3.6-3.11", "helm@v3.6.0-v3.9.2"} {
		if r, err := ParseRequirement(text); err == nil {
			t.Errorf("%q was read as %s", text, r.Versions)
		}
	}
}

var anyVersion = rapid.Custom(func(t *rapid.T) string {
	digit := rapid.IntRange(0, 2)
	return fmt.Sprintf("%d.%d.%d%s", digit.Draw(t, "major"), digit.Draw(t, "minor"), digit.Draw(t, "patch"),
		rapid.SampledFrom([]string{"", "", "", "-rc.0", "-alpha.1", "-beta", "-dirty"}).Draw(t, "suffix"))
})

var anySet = rapid.Custom(func(t *rapid.T) Set {
	text := ""
	for i := range rapid.IntRange(1, 4).Draw(t, "terms") {
		if i > 0 {
			text += rapid.SampledFrom([]string{" ", " || "}).Draw(t, "joint")
		}
		text += rapid.SampledFrom([]string{"", ">=", ">", "<", "<=", "!=", "~", "^"}).Draw(t, "operator") +
			rapid.OneOf(anyVersion, rapid.SampledFrom([]string{"1.x", "1.1.x", "0.0.x", "2.1"})).Draw(t, "operand")
	}
	return set(t, text)
})

func TestSetAlgebra(t *testing.T) {
	seeded.Check(t, 5000, func(t *rapid.T) {
		a, b, v := anySet.Draw(t, "a"), anySet.Draw(t, "b"), version(t, anyVersion.Draw(t, "v"))
		inA, inB := a.Contains(v), b.Contains(v)
		if a.Union(b).Contains(v) != (inA || inB) || a.Intersect(b).Contains(v) != (inA && inB) ||
			a.Minus(b).Contains(v) != (inA && !inB) || a.Complement().Contains(v) == inA {
			t.Fatalf("%s with %s and %s", v, a, b)
		}
		if !v.IsPrerelease() && a.Finals().Contains(v) != inA {
			t.Fatalf("%s and %s differ at %s", a, a.Finals(), v)
		}
		for _, s := range []Set{a, a.Minus(b), a.Finals()} {
			if !set(t, s.String()).Equal(s) {
				t.Fatalf("%s parses back as %s", s, set(t, s.String()))
			}
		}
	})
}

func FuzzParseSet(f *testing.F) {
	for _, seed := range []string{">=0.3.7 <0.4.0 || 1.x", "1.2 - 1.4", ">1.0.0-rc.1", "!=1.2.3-0", "^0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := ParseSet(text); err == nil && !s.Intersect(s.Complement()).IsEmpty() {
			t.Fatalf("%s overlaps its complement", s)
		}
	})
}
