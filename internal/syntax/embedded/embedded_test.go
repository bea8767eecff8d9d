package embedded

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

// In each text ‸ marks a certain fault and ˘ a doubtful one.
var cases = []struct{ key, text string }{
	{"a.json", `{"a": 1‸,}`},
	{"A.JSON", `{"a": [1 ‸2]}`},
	{"a.json", "{\"a\": ‸1\n"},
	{"a.json", `{"a": tr‸u`},
	{"a.json", `{"a": 1}‸}`},
	{"a.json", "{\"a\": __MTU__\n ‸\"b\": 2}"},
	{"a.json", `{"a": "__X__", "b": ${B}‸,}`},
	{"a.json", "{\n__MORE__\n\"a\": [__ITEMS__], \"b\": {{ index . \"b\" }}, __LAST__\n}"},
	{"a.json", `{"a": %d, "b": @B@, "c": <size>, "d": CNI_MTU, "e": $(E), __KEY__: 1}`},
	{"a.json", `__ALL__`},
	{"a.json", `{"a": {{ if .A }} 1 {{ else }} 2 {{ end }}}`},
	{"a.json", `˘some/path`},
	{"a.json", "{˘/* why */}"},
	{"a.json", "\ufeff{}\n[]\n"},
	{"config", `{"a": ‸}`},
	{"config", `{"a": ˘b}`},
	{"config", `{"a": 1} ˘and more`},
	{"config", `{ a, }`},
	{"a.jsonnet", `{"a": 1,}`},
	{"a.yaml", `{"a": 1,}`},
	{"a.yml", "a: 1\n---\nb: ‸\"open\n"},
	{"a.yaml", "%YAML 1.2\n---\na: !Ref b\n"},
	{"a.yaml", "a: {{ .A }}\n${MORE}\nb: %B%\nc: ‸*d\n"},
	{"a.yaml", "a: ${ANCHOR}\n  b: [${B}, 1]\n"},
	{"data", "# why\n---\napiVersion: v1\nkind: A\n  name‸: b\n"},
	{"config", "a: 1\nb: c˘: d\n"},
	{"motd", "Note: read this: now\nand then go on\n"},
	{"value", "a: b: c"},
	{"a.json", `{"a": __CNI-MTU__, "b": <cni.mtu>, "c": @cni.mtu@, "d": ##D##, "e": %REQ(:PATH)%, "f": ((f)), "g": [[ .G ]], "h": ${h:${i}}‸,}`},
	{"a.json", `{"a": [[1, 2‸,]]}`},
	{"a.json", `{"a": ˘CHANGEME}`},
	{"a.json", `{"a": ˘NaN}`},
	{"a.json", `{"a": ‸TRUE}`},
	{"a.json", "{\"a\": \"${HOST}‸\n, \"b\": 1}"},
	{"a.yaml", "{{/* first\nsecond: a: b */}}\n{# third: a: b #}\na: %kernel.dir%/x\nb: ‸*c\n"},
	{"a.yaml", `a: "b˘\/c"`},
	{"a.json", `{"a": {{ "{{" }}, "b": {{ printf "{%d}" 1 }}‸,}`},
	{"10-a.conf", "{\n\"a\" ‸1,\n\"b\": 2\n}"},
	{"roles", "- name: a\n  user: b\n   groups˘: []\n"},
	{"note", "kind: of a note: no more"},
}

func TestCheck(t *testing.T) {
	unmark := strings.NewReplacer("‸", "", "˘", "")
	for _, c := range cases {
		text := unmark.Replace(c.text)
		got := text
		if format, found := Detect(c.key, text); found {
			fault, err := format.Check(Text{Value: text})
			if err != nil {
				t.Fatal(err)
			}
			if fault != nil {
				got = text[:fault.Index] + map[bool]string{false: "‸", true: "˘"}[fault.Doubtful] + text[fault.Index:]
			}
		}
		if got != c.text {
			t.Errorf("%s: got %q, want %q", c.key, got, c.text)
		}
	}
}

func TestNestingPastTheLimitIsAnError(t *testing.T) {
	for _, language := range []Language{JSON, YAML} {
		if _, err := (Format{language, ByKey}).Check(Text{Value: strings.Repeat("[", 20_000)}); err == nil {
			t.Errorf("%s: no error", language)
		}
	}
}

// Whatever is made up in place of values, valid JSON stays valid and a trailing comma is found where it is.
func TestUnknownValuesNeitherFailNorHide(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		text := Text{Value: "{"}
		for _, key := range rapid.SliceOfN(rapid.StringMatching(`[a-z "\\]{0,8}`), 1, 20).Draw(t, "keys") {
			quoted, _ := json.Marshal(key)
			madeUp := rapid.SampledFrom([]string{"", "standin", `"`, "{", "a b"}).Draw(t, "value")
			text.Value += "\n" + string(quoted) + ": "
			text.Unknown = append(text.Unknown, Range{len(text.Value), len(text.Value) + len(madeUp)})
			text.Value += madeUp + ","
		}
		open, format := text.Value, Format{JSON, ByKey}
		text.Value = open + `"last": 1}`
		if fault, _ := format.Check(text); fault != nil {
			t.Fatalf("%q: %v", text.Value, fault)
		}
		text.Value = open + "\n}"
		if fault, _ := format.Check(text); fault == nil || fault.Index != len(open)-1 {
			t.Fatalf("%q: %v", text.Value, fault)
		}
	})
}

func FuzzCheck(f *testing.F) {
	for i, c := range cases {
		f.Add(c.key, c.text, uint(i), uint(i%3))
	}
	f.Fuzz(func(t *testing.T, key, text string, start, length uint) {
		format, found := Detect(key, text)
		if !found {
			return
		}
		from := min(start, uint(len(text)))
		unknown := Range{int(from), int(from + min(length, uint(len(text))-from))}
		if fault, _ := format.Check(Text{Value: text, Unknown: []Range{unknown}}); fault != nil && (fault.Index < 0 || fault.Index > len(text)) {
			t.Fatalf("the fault is at %d of %d", fault.Index, len(text))
		}
	})
}
