package install

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestSetReadsBackWhatWasEscaped(t *testing.T) {
	escape := strings.NewReplacer(".", `\.`, ",", `\,`)
	seeded.Check(t, 200, func(t *rapid.T) {
		path := rapid.SliceOfN(rapid.StringMatching(`[a-c.,]{1,3}`), 1, 4).Draw(t, "path")
		want := rapid.Bool().Draw(t, "value")
		var key []string
		for _, name := range path {
			key = append(key, escape.Replace(name))
		}
		text := `list={a,b},text=a\,b,` + strings.Join(key, ".") + "=" + strconv.FormatBool(want)
		for flag, wantBoolean := range map[string]bool{"set": true, "set-string": false} {
			layers, _ := assignments(flag, text)
			if got, isBoolean := layers[len(layers)-1].Get(path...).Bool(); isBoolean != wantBoolean || isBoolean && got != want {
				t.Fatalf("--%s %s gives %v, %v", flag, text, got, isBoolean)
			}
		}
	})
}

func TestSetKeepsAListWhole(t *testing.T) {
	if layers, _ := assignments("set", "a={x,s.enabled=true},b=1"); len(layers) != 2 || layers[1].Get("b") == nil {
		t.Errorf("got %d assignments", len(layers))
	}
}

func FuzzHelmSet(f *testing.F) {
	f.Add(`a.b\.c=true,d={1,2}\`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, flag := range helmSetFlags {
			if layers, complete := assignments(flag, text); flag != "set-json" && (!complete || len(layers) == 0) {
				t.Errorf("--%s %q gives nothing", flag, text)
			}
		}
	})
}
