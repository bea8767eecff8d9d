package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

// In each sample, «…» is what must be hidden, and all else must stay.
var samples = []string{
	"kind: Secret\nmetadata:\n  name: a\ndata:\n  pw: «abc»\n  q: \"«a b»\"\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  pw: abc\n",
	"stringData:\n  file: |\n    «user: a»\n    «pw: b»\n  «# old: c»\nkind: Secret\n",
	"kind: Secret\ndata:\n  a: ${A}\n  b: ${B:=«x»}\n  c: ${C:=\"\"}\n  d: «x»${D}«y»\n  e: ${E:=${F}}\n  f: «a${b»\n",
	"kind: Secret\ndata:\n{{- if .Values.a }}\n  a: {{ .Values.a | default \"«x»\" | b64enc }}\n{{- end }}\n  b: {{ include \"name\" . }}\n  c: «{{abc}}»\n",
	"items:\n- kind: ConfigMap\n  data:\n    a: b\n- data:\n    a: «b»\n  kind: Secret\n- kind: ConfigMap\n  data:\n    a: b\n",
	"spec:\n  resources:\n  - kind: Secret\n    name: a\n  data: b\n",
	"kind: Secret\ndata:\npw: «abc»\n",
	"kind: Secret\rdata:\r  pw: «abc»\r",
	`{"data":{"«a":"}\"","b":"c»"},"kind":"Secret","metadata":{"name":"a"}}`,
	`a: "{\"data\":{«\"a\":\"}\»"},\"kind\":\"Secret\"}"`,
	"secretGenerator:\n- name: a\n  literals:\n  - A=«b»\n  - «|»\n    «C=d»\n  envs:\n  - e.env\nconfigMapGenerator:\n- literals:\n  - A=b\n",
	"secretGenerator: [{name: a, literals«: [A=b]}]»\n",
	"target:\n  kind: Secret\npatch: |\n  - op: add\n    path: /data/pw\n    value: «abc»\n",
}

func TestSecrets(t *testing.T) {
	for _, sample := range samples {
		text := strings.NewReplacer("«", "", "»", "").Replace(sample)
		var got strings.Builder
		at := 0
		for _, r := range Secrets(text) {
			got.WriteString(text[at:r.Start] + "«" + text[r.Start:r.End] + "»")
			at = r.End
		}
		if got.WriteString(text[at:]); got.String() != sample {
			t.Errorf("got\n%s\nwant\n%s", &got, sample)
		}
	}
}

func FuzzSecrets(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ranges := Secrets(text)
		if masked := ranges.Apply(text, 0, len(text)); len(ranges) == 0 && masked != text || strings.Count(masked, Mask) < len(ranges) {
			t.Errorf("%d ranges give %q", len(ranges), masked)
		}
	})
}

func TestURLs(t *testing.T) {
	for message, want := range map[string]string{
		`parse "https://u:p@h:x": bad port`:    `parse "https://***@h:x": bad port`,
		"http://u:a/b@c@h/p":                   "http://***@h/p",
		"https://token@h/p":                    "https://***@h/p",
		"oci://h:5000/chart@sha256:ab":         "oci://h:5000/chart@sha256:ab",
		"helm:https://h/charts/c@1.0 is wrong": "helm:https://h/charts/c@1.0 is wrong",
	} {
		if got := URLs(message); got != want {
			t.Errorf("%s gives %s", message, got)
		}
	}
}

func TestArguments(t *testing.T) {
	for _, row := range []struct{ arg, message, want string }{
		{"-set=A=x", "unknown shorthand flag: 's' in -set=A=x", "unknown shorthand flag: 's' in -set=***"},
		{`T=a"b`, `cannot check "T=a\"b"`, `cannot check "T=***"`},
		{"--output=yaml", `unknown output format "yaml"`, `unknown output format "yaml"`},
		{"helm@>=9", `no version satisfies ">=9"`, `no version satisfies ">=9"`},
	} {
		if got := Arguments(row.message, []string{row.arg}); got != row.want {
			t.Errorf("%s gives %s", row.arg, got)
		}
	}
}

func TestTheQuickTestSparesOnlyDocumentsWithoutSecrets(t *testing.T) {
	parts := []string{
		"kind", ":", " ", "\n", "\r", "Secret", "Secrets", "SecretList", "kind: Secret", "kind:\n", "\ndata: x", "{", ",", `"`, `\`,
		"path: ", "/data", "\nvalue: x", "stringData: ", "data: {a: b}",
	}
	seeded.Check(t, 20_000, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 12).Draw(t, "parts"), "")
		s := scanner{text: text}
		if s.document(splitLines(text, 0, len(text))); len(s.found) > 0 && !mayHoldSecret(text) {
			t.Fatalf("%q is not scanned, and has values to hide", text)
		}
	})
}
