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

func TestProse(t *testing.T) {
	for sentence, want := range map[string]string{
		"raise `supports` to >=1.2.0 for ${A_B}": "raise `supports` to `>=1.2.0` for `${A_B}`",
		"a lone ` and <img>":                     "a lone \\` and \\<img\\>",
		"``<img>`":                               "\\`\\`\\<img\\>\\`",
	} {
		if got := Prose(sentence); got != want {
			t.Errorf("%s gives %s", sentence, got)
		}
	}
}
