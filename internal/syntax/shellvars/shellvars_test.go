package shellvars

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

var scripts = map[string]string{
	`A=1`:                                        "A",
	`"export A=\"x y\" B=2\nlocal -r C+=3"`:      "A B C",
	`if true; then A=$(cat a | wc -l); fi`:       "A",
	`X=1; echo ${X}`:                             "X",
	`for f in *; do :; done`:                     "f",
	`for ((i=0; i<3; i++)); do :; done`:          "i",
	`cat a | while IFS= read -r K V; do :; done`: "IFS K V",
	`- bash -c 'A=1; echo'`:                      "A",
	`A=$${A:-1}`:                                 "A",
	`A=${A} B="v${B#v}" C=$(echo ${C} | tr a b)`: "",
	`let A=1; printf -v B %s c; printf D`:        "A B",
	`Environment="A=1" "B=${B}"`:                 "A",
	`A=${AB}`:                                    "A",
	`awk -v A=1; echo "B=2" >> c; [ C == 3 ]`:    "",
	`# A=1`:                "",
	`echo ready to read A`: "",
}

func TestAssigned(t *testing.T) {
	for script, want := range scripts {
		if got := strings.Join(slices.Compact(Assigned(script)), " "); got != want {
			t.Errorf("Assigned(%q) = %q, want %q", script, got, want)
		}
	}
}

func TestAnAssignmentOnItsOwnLineIsFoundAfterAnything(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		before := rapid.StringOf(rapid.RuneFrom([]rune("ab=$;{}()'\"\\n \n`é"))).Draw(t, "before")
		name := rapid.StringMatching(`[A-Z_][A-Z0-9_]{0,20}`).Draw(t, "name")
		if !slices.Contains(Assigned(before+"\n  "+name+"=1\n"), name) || slices.Contains(Assigned(before+"\n"+name+"=${"+name+"}"), name) {
			t.Fatal("the text before the line changed the answer")
		}
	})
}

func FuzzAssigned(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, name := range Assigned(script) {
			if name == "" || !strings.Contains(script, name) {
				t.Fatalf("%q is not a name in the script", name)
			}
		}
	})
}
