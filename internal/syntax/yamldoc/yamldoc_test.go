package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func mustParse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestFaultPositions(t *testing.T) {
	for _, c := range []struct {
		name, text string
		line       int
	}{
		{"short indent", "a:\n  b:\n    c: 1\n    d: 2\n    e: 3\n    f: 4\n   g: 5\n", 7},
		{"deep indent", "a: 1\nb: 2\n  c: 3\n", 3},
		{"open bracket", "a: 1\nb: 2\nc: [x, y\nd: 3\ne: 4\nf: 5\n", 3},
		{"open quote", "a: 1\nb: \"x\nc: 2\nd: 3\n", 2},
		{"open quote before another", "a: 1\nb: \"x\nc: 2\nd: 3\ne: \"y\"\n", 2},
		{"open quote before empty ones", "a: 1\nb: \"x\nc: \"\"\nd: \"\"\ne: \"y\"\n", 2},
		{"open quote before a backslash", "a: 1\nb: \"x\nc: a\\.b\nd: \"y\"\n", 2},
		{"bad escape in a long quote", "a: 1\nb: \"x\n  a\\.b\"\n", 3},
		{"open bracket before a block", "a: 1\nb: [x,\nc:\n- d\n", 2},
		{"first key without a space", "a:\n  b:1\n  # note\n  c: 2\n", 2},
		{"first key too deep", "a:\n    b: 1\n  c:\n    x: 2\n  d: 3\n", 2},
		{"second key too shallow", "a:\n    b: 1\n  c: 2\n    d: 3\n", 3},
		{"indented with no-break spaces", "a:\n  b: 1\n\u00a0\u00a0c: 2\n  d: 3\n", 3},
		{"key after an item", "a:\n  - b\n  c: 2\n", 3},
		{"text after a quote", "a:\n  b: 1\n  c: 2\n  d: \"x\"-y\n", 4},
		{"no colon", "a: 1\nb\nc: 2\n", 2},
		{"comma missing in JSON", "{\n\"a\": 1,\n\"b\": 2,\n\"c\": \"3\"\n\"d\": 4\n}\n", 5},
		{"tab", "a:\n  b: 1\nc:\n\td: 2\n", 4},
		{"first line", "@a: 1\nb: 2\n", 1},
		{"unknown anchor", "a: 1\nb: 2\nc: *secret\n", 3},
		{"control character", "a: 1\nb: 2\nc: x\x01\n", 3},
		{"invalid UTF-8", "a: 1\nb: caf\xe9 noir\n", 2},
		{"CRLF", "a: 1\r\nb: 2\r\n  c: 3\r\n", 3},
		{"after a line separator", "a: \"x\u2028y\"\nb: 2\n  c: 3\n", 3},
		{"text after the document", "  a: 1\n  b: 2\nc: 3\n", 3},
		{"lone CR", "a: 1\nb: 2\r---\rc: 3\n", 2},
		{"mapping as key", "a: 1\nb: {{ .secret }}\n", 2},
	} {
		fault := mustParse(t, c.text).Fault
		if fault == nil {
			t.Errorf("%s: no fault", c.name)
		} else if got := srcmap.NewCursor(c.text).Position(fault.Offset).Line; got != c.line || strings.Contains(fault.Message, "secret") {
			t.Errorf("%s: line %d (%s), want %d", c.name, got, fault.Message, c.line)
		}
	}
}

func TestFaultsNameWhatCannotBeSeen(t *testing.T) {
	for text, want := range map[string]string{"a:\n  b:\u00a01\n  c: 2\n": "no-break space", "%YAML 1.1\n": "directive"} {
		if fault := mustParse(t, text).Fault; fault == nil || !strings.Contains(fault.Message, want) {
			t.Errorf("%q: %v", text, fault)
		}
	}
}

func TestTypes(t *testing.T) {
	for text, want := range map[string]Type{
		"yes": Boolean, "Off": Boolean, "n": Boolean, `"yes"`: String, "!!str 1": String, "1.10": Number, "1234e56": Number,
		"0644": Integer, "1_000": Integer, "-0x1f": Integer, "2020-07-14": String, "1.2.3": String, "true,": String,
		"~": Null, "": Null, "[]": Array, "{}": Object, ".inf": Number, "10:30": String,
	} {
		if got := mustParse(t, "a: "+text).Root.Get("a").Type(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	text := "a: 1\n---\r\nb: 2\n--- # c\nc: 3\n--- {d: 4}\n...\n...e: 5"
	var got []string
	for _, c := range Split(text) {
		got = append(got, fmt.Sprintf("%d %q", c.Separator, text[c.Start:c.End]))
	}
	if diff := cmp.Diff([]string{`0 "a: 1\n"`, `1 "b: 2\n"`, `2 "c: 3\n"`, `3 " {d: 4}\n"`, `4 "...e: 5"`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSplitJSONStream(t *testing.T) {
	if chunks := Split("{\"a\": {}}\n{\"b\": 2}\n"); len(chunks) != 2 || chunks[1].Start != 10 {
		t.Errorf("got %+v", chunks)
	}
}

func TestMergesAndDuplicates(t *testing.T) {
	doc := mustParse(t, "base: &b {x: 1, z: 2}\nm:\n  <<: *b\n  x: 3\nk: 1\nk: 2\n")
	if got := doc.Root.Text("m", "x") + doc.Root.Text("m", "z") + doc.Root.Text("k"); got != "322" {
		t.Errorf("values are %s", got)
	}
	if len(doc.Duplicates) != 1 || doc.Duplicates[0].Repeat.Value != "k" {
		t.Errorf("duplicates: %v", doc.Duplicates)
	}
}

func TestJSONEscapes(t *testing.T) {
	if got := mustParse(t, `{"a": "x\/y\\/", "b": "\ud83d\ude00"}`).Root.Text("a"); got != `x/y\/` {
		t.Errorf("got %q", got)
	}
}

func TestLocate(t *testing.T) {
	text := "# HEAD\na:\n  - b: one # TAIL\n    KEY: |\n      # BODY\n    # AFTER\n    c: &x \"two # QUOTED\"\n"
	doc := mustParse(t, text)
	for word, want := range map[string]string{
		"HEAD": "comment", "TAIL": "comment", "AFTER": "comment", "KEY": "a.[].KEY key", "BODY": "a.[].KEY", "QUOTED": "a.[].c",
	} {
		place := doc.Locate(strings.Index(text, word))
		got := strings.Join(place.Path, ".")
		if place.InKey {
			got += " key"
		}
		if place.InComment {
			got = "comment"
		}
		if got != want {
			t.Errorf("%s is at %q, want %q", word, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := 1; i < 30; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	nested := func(n int) string { return strings.Repeat("[", n) + "x" + strings.Repeat("]", n) }
	for text, want := range map[string]error{
		bomb.String(): limits.ErrAliasedNodes, "&x [*x]": limits.ErrAliasCycle,
		nested(limits.Nesting): nil, nested(limits.Nesting + 1): limits.ErrNesting, nested(20_000): limits.ErrNesting,
	} {
		if _, err := Parse(text); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
}

func TestDecodeText(t *testing.T) {
	for data, want := range map[string]Encoding{
		"a: é": UTF8, "\xef\xbb\xbfa: é": UTF8, "\xff\xfea\x00:\x00 \x00\xe9\x00": UTF16, "\x00a\x00:\x00 \x00\xe9": UTF16, "\x7fELF\x02\x01\x01\x00\x00": Binary,
	} {
		if text, got := DecodeText([]byte(data)); got != want || got != Binary && text != "a: é" {
			t.Errorf("%q: got %q, %d", data, text, got)
		}
	}
}

func TestOffsetsInScalarsOfEveryStyle(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", " ", "\n", "'", `"`, `\`, "#", ": ", "\u0007", "long words to fold"}), 0, 12)
	styles := rapid.SampledFrom([]yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle})
	seeded.Check(t, 3000, func(t *rapid.T) {
		value := "b" + strings.Join(words.Draw(t, "before"), "") + "X" + strings.Join(words.Draw(t, "after"), "")
		text, err := yaml.Marshal(map[string]any{"k": &yaml.Node{Kind: yaml.ScalarNode, Style: styles.Draw(t, "style"), Value: value}, "z": 1})
		if err != nil {
			t.Fatal(err)
		}
		doc, _ := Parse(string(text))
		n := doc.Root.Get("k")
		if got := doc.OffsetIn(n, strings.Index(n.Value, "X")); got != strings.Index(doc.Text, "X") {
			t.Fatalf("X is not at %d in %q", got, text)
		}
		if rest := strings.TrimSpace(doc.Text[doc.End(n):]); rest != "z: 1" {
			t.Fatalf("%q follows the scalar in %q", rest, text)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x [1, *x]", "a: |\n  b\n--- # c\nd: 'e''f'", `{"a": "\/"}`, "? [a]\n: !t \"\\x41\"", "a: \"b\nc: \"d\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, chunk := range Split(text) {
			doc, err := Parse(text[chunk.Start:chunk.End])
			if err != nil {
				continue
			}
			if doc.Fault != nil && (doc.Fault.Offset < 0 || doc.Fault.Offset > len(doc.Text)) {
				t.Fatalf("fault at %d of %d bytes", doc.Fault.Offset, len(doc.Text))
			}
			for offset := range len(doc.Text) {
				if n := doc.Locate(offset).Scalar; n != nil && (n.Offset > offset || doc.End(n) < offset || n.Type() == "") {
					t.Fatalf("offset %d is outside its scalar", offset)
				}
			}
		}
	})
}
