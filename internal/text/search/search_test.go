package search

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestIndexAgreesWithTheStandardLibrary(t *testing.T) {
	seeded.Check(t, 3000, func(t *rapid.T) {
		text, word := rapid.StringMatching(`[ekD]{0,12}`).Draw(t, "text"), rapid.StringMatching(`[ekD]{0,4}`).Draw(t, "word")
		if got, want := Index(text, word), strings.Index(text, word); got != want {
			t.Fatalf("Index(%q, %q) = %d, want %d", text, word, got, want)
		}
	})
}
