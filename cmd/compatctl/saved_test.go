package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// forms are ways in which editors and shells save a file, and two ways to damage one.
var forms = map[string]func(string) string{
	"crlf":           func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"cr":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"bom":            func(text string) string { return "\ufeff" + text },
	"utf16":          encodeAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"utf16-unmarked": encodeAs(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
	"utf32":          encodeAs(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
	"latin1":         encodeAs(charmap.Windows1252),
	"unended":        func(text string) string { return strings.TrimSuffix(text, "\n") },
	"separators":     func(text string) string { return strings.Replace(text, "# first", "---", 1) + "...\n---\n---\n" },
	"nul":            func(text string) string { return text + "\x00" },
	"binary":         func(string) string { return "\x7fELF\x02\x01\x01\x00\x00\x00" },
}

func encodeAs(e encoding.Encoding) func(string) string {
	return func(text string) string {
		encoded, _ := e.NewEncoder().String(text)
		return encoded
	}
}

// resave FORM FILE... is a script command.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args[1:] {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(forms[args[0]](ts.ReadFile(file))), 0o644))
	}
}

const faulty = `# first
apiVersion: apps/v1
kind: Deployment
metadata: &shared
  name: "${NAME:=café}"
spec:
  replicas: many
  template:
    metadata: {<<: *shared, name: a, name: b}
---
apiVersion: v1
kind: ConfigMap
data:
  a.json: |
    {"a": 1,
     "b": 2,}
---
apiVersion: v1
kind: Secret
 type: Opaque
`

func findingsIn(t *testing.T, name, text string) []string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "mes données")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	source, err := new(releases.Opener).Open(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	old, _ := matrix.ParseRequirement("clusterctl@v0.3.6")
	report, err := compat.Scan(t.Context(), []*releases.Release{source}, compat.Options{Clients: []matrix.Requirement{old}})
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, f := range report.Findings {
		if f.Rule != "file-encoding" {
			found = append(found, fmt.Sprintf("%d:%d %s %s", f.Line, f.Column, f.Severity, f.Message))
		}
	}
	return found
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := findingsIn(t, "app.yaml", faulty)
	if len(want) < 4 {
		t.Fatalf("the sample has too few findings to compare: %q", want)
	}
	for _, form := range []string{"crlf", "bom", "utf16", "unended", "separators"} {
		for _, name := range []string{"app.yml", "APP.YAML"} {
			if diff := cmp.Diff(want, findingsIn(t, name, forms[form](faulty))); diff != "" {
				t.Errorf("%s as %s:\n%s", form, name, diff)
			}
		}
	}
}
