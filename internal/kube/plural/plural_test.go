package plural

import (
	"strings"
	"testing"

	"github.com/gobuffalo/flect"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestAgreesWithFlect(t *testing.T) {
	check := func(t interface{ Errorf(string, ...any) }, word string) {
		// For a word that it knows as an acronym, flect returns upper case, which no CRD's name can match.
		if got, want := Of(word), flect.Pluralize(word); got != want && want == strings.ToLower(want) {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(words+endings, ":", " ")) {
		check(t, word)
		check(t, "metal3"+word)
	}
	seeded.Check(t, 20_000, func(t *rapid.T) { check(t, rapid.StringMatching(`wren[a-z0-9]{0,5}`).Draw(t, "kind")) })
}
