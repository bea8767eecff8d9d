package markdown

import "testing"

func TestEscaping(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Text("*a* <b> [c](d)\n| @e"), `\*a\* \<b\> \[c\](d) \| @<!---->e`},
		{Text("https://example.com"), "https:<!---->//example.com"},
		{Code("a`b"), "`` a`b ``"},
		{Cell("a || b"), "`a \\|\\| b`"},
		{Block("```"), "````\n```\n````\n"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
