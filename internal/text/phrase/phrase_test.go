package phrase

import (
	"strings"
	"testing"
)

func TestPhrases(t *testing.T) {
	items := strings.Fields("a b c d")
	for _, c := range [][2]string{
		{List(items, 4), "a, b, c, d"},
		{List(items, 3), "a, b, c and 1 more"},
		{Series(nil, 2, strings.ToUpper), ""},
		{Series(items[:1], 2, strings.ToUpper), "A"},
		{Series(items[:3], 2, strings.ToUpper), "A, B and C"},
		{Series(items, 2, strings.ToUpper), "A, B and 2 more"},
		{Count(0, "file"), "0 files"},
		{Count(1, "file"), "1 file"},
		{Opening("the previous release"), "The previous release"},
		{Opening("theta"), "theta"},
		{Shorten("été", 3), "été"},
		{Shorten("été", 2), "ét…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
