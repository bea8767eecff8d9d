package helmignore

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestIgnores(t *testing.T) {
	for _, c := range []struct {
		rules, name string
		want        bool
	}{
		{"", "templates/.a.yaml", true},
		{"", "templates/.d/a.yaml", true},
		{"", "templates/d/.a.yaml", false},
		{"# *.bak", "a.bak", false},
		{" *.bak \r\n", "templates/d/a.bak", true},
		{"/a.bak", "templates/a.bak", false},
		{"templates/*.bak", "templates/d/a.bak", false},
		{"tests/", "templates/tests/a.yaml", true},
		{"tests/", "templates/tests", false},
		{"*.txt\n!keep.txt", "Chart.yaml", true},
		{"!*.yaml", "Chart.yaml", false},
		{"!*.yaml", "templates/a.yaml", true},
		{"**/a.yaml", "templates/a.yaml", false},
	} {
		if got := Parse(c.rules).Ignores(c.name) != nil; got != c.want {
			t.Errorf("%q ignores %s: %v", c.rules, c.name, got)
		}
	}
}

func TestAnyFolderOfAFileIgnoresIt(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.StringMatching(`[a-c]{1,2}`), 2, 5).Draw(t, "parts")
		folder := "/" + strings.Join(parts[:rapid.IntRange(1, len(parts)-1).Draw(t, "depth")], "/") + "/"
		text := "# note\n\n  " + folder + "\n"
		if p := Parse(text).Ignores(strings.Join(parts, "/")); p == nil || text[p.Start:p.End] != folder {
			t.Fatalf("%s gives %+v", folder, p)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("*.bak\n!a/\n**\n[", "a/b.bak")
	f.Fuzz(func(t *testing.T, text, name string) {
		rules := Parse(text)
		if p := rules.Ignores(name); p != nil {
			rules.Invalid = append(rules.Invalid, *p)
		}
		for _, p := range rules.Invalid {
			if strings.Contains(text[p.Start:p.End], "\n") {
				t.Errorf("%+v spans lines", p)
			}
		}
	})
}
