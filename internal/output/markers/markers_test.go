package markers

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

// spell writes out the markers, for which the tables have « and ».
var spell = strings.NewReplacer("«", beginMarker("notes"), "»", endMarker("notes")).Replace

func TestReplace(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"empty":            {"", "«\n\nnew\n\n»\n"},
		"only a mark":      {"\ufeff", "\ufeff«\n\nnew\n\n»\n"},
		"append":           {"# A\n", "# A\n\n«\n\nnew\n\n»\n"},
		"no final newline": {"# A", "# A\n\n«\n\nnew\n\n»\n"},
		"append CRLF":      {"# A\r\n", "# A\r\n\r\n«\r\n\r\nnew\r\n\r\n»\r\n"},
		"replace":          {"\ufeffa \xe9\n«\nold\n»\nb", "\ufeffa \xe9\n«\n\nnew\n\n»\nb"},
		"one line":         {"a «» b", "a «\n\nnew\n\n» b"},
		"mixed line ends":  {"a\r\nb\r\n«\r\n\nnew\n\r\n»", "a\r\nb\r\n«\r\n\nnew\n\r\n»"},
		"code span":        {"Add `«`.\n", "Add `«`.\n\n«\n\nnew\n\n»\n"},
		"fenced":           {"```\n«\n»\n```\n«»", "```\n«\n»\n```\n«\n\nnew\n\n»"},
		"open fence":       {"~~~\n«»", "~~~\n«\n\nnew\n\n»"},
		"another name":     {beginMarker("matrix"), beginMarker("matrix") + "\n\n«\n\nnew\n\n»\n"},
	} {
		if got, err := Replace(spell(c.text), "notes", "new\n"); err != nil || got != spell(c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, spell(c.want))
		}
	}
}

func TestReplaceRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"a\n«\nb":    "line 2: « has no » after it",
		"»":          "line 1: » has no « before it",
		"»\n«":       "line 1: » has no « before it",
		"«\n»\n«\n»": "line 3: a second «",
		"«\n»\n»":    "line 3: a second »",
	} {
		if _, err := Replace(spell(text), "notes", "new"); err == nil || !strings.Contains(err.Error(), spell(want)) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Replace("", "notes", endMarker("notes")); err == nil {
		t.Error("a block that holds a marker was accepted")
	}
}

func TestWriteKeepsUTF16(t *testing.T) {
	wide := unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	before, _ := wide.NewEncoder().String("é\r\n")
	want, _ := wide.NewEncoder().String(spell("é\r\n\r\n«\r\n\r\nnew\r\n\r\n»\r\n"))
	path := filepath.Join(t.TempDir(), "notes.md")
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, wantChange := range []bool{true, false} {
		if changed, err := Write(path, "notes", "new"); err != nil || changed != wantChange {
			t.Fatalf("Write = %v, %v; want %v", changed, err, wantChange)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// checkStable checks that a second run changes nothing, and that only one stretch of the text was replaced.
func checkStable(t rapid.TB, text string) {
	once, err := Replace(text, "notes", "new")
	if err != nil {
		return
	}
	if twice, err := Replace(once, "notes", "new"); err != nil || twice != once {
		t.Fatalf("%q became %q, then %q, %v", text, once, twice, err)
	}
	before, after := text, ""
	if old, found, _ := locate(text, "notes"); found {
		before, after = text[:old.start], text[old.end:]
	}
	if !strings.HasPrefix(once, before) || !strings.HasSuffix(once, after) {
		t.Fatalf("%q became %q", text, once)
	}
}

func TestReplaceIsStable(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"«", "»", "«\n»", "\n", "\r\n", "```", "~~~", "`", "a", " ", "\ufeff"}))
	seeded.Check(t, 2000, func(t *rapid.T) { checkStable(t, spell(strings.Join(pieces.Draw(t, "text"), ""))) })
}

func FuzzReplace(f *testing.F) {
	f.Add(spell("a\r\n«\nold\n»\n```\n«"))
	f.Fuzz(func(t *testing.T, text string) { checkStable(t, text) })
}

func TestWritersOfOneFileLoseNoBlock(t *testing.T) {
	const writers = 6
	folder := t.TempDir()
	path := filepath.Join(folder, "README.md")
	if err := os.WriteFile(filepath.Join(folder, ".README.md.123.tmp"), nil, 0o644); err != nil { // as a killed run leaves it
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			if _, err := Write(path, strconv.Itoa(i), "a block"); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	text, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); strings.Count(string(text), "a block") != writers || len(entries) != 1 {
		t.Errorf("the folder has %v, and the file:\n%s", entries, text)
	}
}
