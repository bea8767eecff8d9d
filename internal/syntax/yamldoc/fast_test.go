package yamldoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

// compareParsers reports whether the fast parser reads a text, and how its result differs from that of yaml.v3.
func compareParsers(text string) (read bool, difference error) {
	var fastBudget, fullBudget Budget
	fast, err := fastBudget.parseFast(text)
	if fast == nil {
		return false, err
	}
	full, err := fullBudget.parseFully(text)
	switch {
	case err != nil:
		return true, fmt.Errorf("only yaml.v3 refuses it: %w", err)
	case full.Fault != nil:
		return true, fmt.Errorf("only yaml.v3 finds a fault: %+v", *full.Fault)
	case fastBudget.used.Load() != fullBudget.used.Load():
		return true, fmt.Errorf("%d nodes are counted, want %d", fastBudget.used.Load(), fullBudget.used.Load())
	}
	sameDuplicate := func(a, b Duplicate) bool {
		return samePlace(a.Mapping, b.Mapping) && samePlace(a.First, b.First) && samePlace(a.Repeat, b.Repeat)
	}
	for _, n := range full.scalars {
		for offset := n.Offset - 1; offset <= n.Offset+1; offset++ {
			if a, b := fast.lastScalar(offset), full.lastScalar(offset); (a == nil) != (b == nil) || a != nil && !samePlace(a, b) {
				return true, fmt.Errorf("the scalars before offset %d differ", offset)
			}
		}
	}
	if !slices.EqualFunc(fast.Duplicates, full.Duplicates, sameDuplicate) {
		return true, errors.New("the lists of repeated keys differ")
	}
	return true, compareNodes(fast.Root, full.Root)
}

func samePlace(a, b *Node) bool {
	return a == nil && b == nil || a != nil && b != nil && a.Offset == b.Offset && a.Kind == b.Kind
}

func compareNodes(got, want *Node) error {
	if got == nil && want == nil {
		return nil
	}
	if !samePlace(got, want) || got.Style != want.Style || got.Tag() != want.Tag() || got.Value != want.Value ||
		len(got.children()) != len(want.children()) || !samePlace(got.owner, want.owner) || got.role != want.role {
		return fmt.Errorf("got %+v, want %+v", got, want)
	}
	for i := range got.children() {
		if err := compareNodes(got.children()[i], want.children()[i]); err != nil {
			return err
		}
	}
	return nil
}

// ordinaryTexts must stay on the fast path.
var ordinaryTexts = []string{
	"", "# only a comment\n\n",
	"# Source: chart/templates/a.yaml\nkind: Pod\nmetadata:\n  labels:\n    \n    a: b # why\n  name: \"x\"\n",
	"a:\n- b\n-\n- - c\n  - d: e\n    f:\n-\n  g: h\ni:",
	"  a: 1\n  a : 2\n  'a': http://x#y\n  é: -1",
	"a: one\n  two\n\n  - three\nb:\n  four\n  five # end\n",
	"a: |\n\n  x\n  \t\n",
	"a: |-\n  x\n   \ty\n\n  # z\n # comment\nb: |+\n  x\n\nc: |2-\n    x\nd: |\ne: >\n  x\n  y\n\n   z\n  w",
	"a: 'it''s\n\n  two '\nb: \"\\n\\t\\\"\\\\\\u00e9\\x41\\U0001F600 \\\n  \\ c \n d\"\n",
	"a: []\nb: {}\nc: [x, \"y\", [z], {k: v, 'l':w},]\nd: [\n  a:b, # c\n]\n",
	`{"a":{"b":[1,true,null,"\u0007"]},"a":2}`,
}

func TestFastParserReadsOrdinaryYAML(t *testing.T) {
	for _, text := range ordinaryTexts {
		if read, err := compareParsers(text); !read || err != nil {
			t.Errorf("%q: read %t, %v", text, read, err)
		}
	}
}

func TestFastParserAtItsLimits(t *testing.T) {
	for n := range 5 {
		key := strings.Repeat("k", longestKey-2+n*12)
		depth := limits.Nesting - 2 + n
		for _, text := range []string{
			key + ": v", "{" + key + ": v}", strings.Repeat("- ", depth) + "x", strings.Repeat("- ", depth) + "k:",
			strings.Repeat("[", depth) + "x" + strings.Repeat("]", depth),
		} {
			if _, err := compareParsers(text); err != nil {
				t.Errorf("%.20q, %d bytes: %v", text, len(text), err)
			}
		}
	}
	for r := range rune(0x10100) {
		if r < 0x100 || r&0xff00 == 0x2000 || r >= 0xfef0 {
			if _, err := compareParsers("key: some" + string(r) + "text and more"); err != nil {
				t.Errorf("%U: %v", r, err)
			}
		}
	}
}

// fragments are what the property tests build and damage texts with.
var fragments = []string{
	"a", "b c", "é", " ", "  ", "\n", "\n", "\n ", "\n  ", "\n    ", ": ", ":", ":\n", "- ", "-", "#", " # c", "'", "''", `"`, `\`, `\n`, `\u00e9`,
	"|", "|-", ">", ">+", "|2", "[", "]", "{", "}", ",", "?", "\t", "---", "...", "<<", "&x ", "*x", "!t ", "%", "\r", "~",
}

func drawTree(t *rapid.T, depth int) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	if depth == 0 || depth < 4 && rapid.Bool().Draw(t, "collection") {
		n.Kind = rapid.SampledFrom([]yaml.Kind{yaml.MappingNode, yaml.SequenceNode}).Draw(t, "kind")
		n.Style = rapid.SampledFrom([]yaml.Style{0, 0, 0, yaml.FlowStyle}).Draw(t, "style")
		for range rapid.IntRange(0, 3).Draw(t, "members") {
			if n.Kind == yaml.MappingNode {
				n.Content = append(n.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: rapid.SampledFrom(fragments[:4]).Draw(t, "key")})
			}
			n.Content = append(n.Content, drawTree(t, depth+1))
		}
		return n
	}
	n.Value = strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 5).Draw(t, "value"), "")
	n.Style = rapid.SampledFrom([]yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}).Draw(t, "style")
	return n
}

func TestParsersAgreeOnGeneratedAndDamagedTexts(t *testing.T) {
	const inputs = 6000
	read := 0
	seeded.Check(t, inputs, func(t *rapid.T) {
		text := rapid.SampledFrom(ordinaryTexts).Draw(t, "sample")
		if rapid.Bool().Draw(t, "generated") {
			written, err := yaml.Marshal(drawTree(t, 0))
			if err != nil {
				t.Fatal(err)
			}
			text = string(written)
		}
		for range 4 {
			wasRead, err := compareParsers(text)
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			if wasRead {
				read++
			}
			start := rapid.IntRange(0, len(text)).Draw(t, "start")
			end := min(start+rapid.IntRange(0, 2).Draw(t, "cut"), len(text))
			text = text[:start] + rapid.SampledFrom(fragments).Draw(t, "inserted") + text[end:]
		}
	})
	if read < inputs {
		t.Errorf("the fast parser read only %d texts", read)
	}
}

func FuzzParsersAgree(f *testing.F) {
	for _, text := range ordinaryTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := compareParsers(text); err != nil {
			t.Fatal(err)
		}
	})
}

// TestParsersAgreeOnFiles compares the parsers on every document below the folders in COMPATCTL_YAML_FOLDERS,
// or else on the repository's own files. Each is also tried as JSON and as Kubernetes' library writes it.
func TestParsersAgreeOnFiles(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("COMPATCTL_YAML_FOLDERS"))
	if len(folders) == 0 {
		folders = []string{"../../../matrix", "../../../schemas"}
	}
	documents, read := 0, 0
	compareFile := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".yaml", ".yml", ".json", ".template"}, filepath.Ext(path)) {
			return err
		}
		data, err := os.ReadFile(path)
		text, _ := DecodeText(data)
		for _, chunk := range Split(text) {
			documents++
			for i, form := range formsOf(text[chunk.Start:chunk.End]) {
				wasRead, difference := compareParsers(form)
				if difference != nil {
					t.Errorf("%s, at byte %d, form %d: %v", path, chunk.Start, i, difference)
				}
				if wasRead && i == 0 {
					read++
				}
			}
		}
		return err
	}
	for _, folder := range folders {
		if err := filepath.WalkDir(folder, compareFile); err != nil {
			t.Fatal(err)
		}
	}
	if t.Logf("the fast parser read %d of %d documents", read, documents); read == 0 {
		t.Fail()
	}
}

func formsOf(document string) []string {
	asJSON, err := sigsyaml.YAMLToJSON([]byte(document))
	if err != nil || !json.Valid(asJSON) {
		return []string{document}
	}
	rewritten, _ := sigsyaml.JSONToYAML(asJSON)
	return []string{document, string(asJSON), string(rewritten)}
}

func TestNodeLimits(t *testing.T) {
	for _, text := range []string{"[a, b, c]", "[a, b, &x c]"} {
		var budget Budget
		budget.used.Store(limits.Nodes - 8)
		for i, want := range []error{nil, nil, limits.ErrNodes} {
			if _, err := budget.Parse(text); !errors.Is(err, want) {
				t.Errorf("%s, document %d: got %v, want %v", text, i, err, want)
			}
		}
	}
	if chunks := Split(strings.Repeat("---\n", 2*mostChunks)); len(chunks) != mostChunks || new(Budget).AddDocuments(len(chunks)) == nil {
		t.Errorf("%d chunks were not refused", len(chunks))
	}
	for _, line := range []string{"- a\n", "#\n\n"} {
		decoder, guard := newDecoder("a:\n  b:\n" + strings.Repeat("  "+line+"  - c # d\n", limits.DocumentNodes/20))
		guard.allowance = 1000
		if err := decoder.Decode(new(yaml.Node)); err == nil || !guard.exceeded {
			t.Errorf("%q: the guard did not stop yaml.v3: %v", line, err)
		}
	}
}

// BenchmarkParse reads the file in COMPATCTL_BENCH_FILE with each parser.
func BenchmarkParse(b *testing.B) {
	text := strings.Repeat(strings.Join(ordinaryTexts[2:6], "\n---\n")+"\n---\n", 1000)
	if path := os.Getenv("COMPATCTL_BENCH_FILE"); path != "" {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		text = string(data)
	}
	for name, parse := range map[string]func(*Budget, string) (*Document, error){"fast": (*Budget).Parse, "yaml.v3": (*Budget).parseFully} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				var budget Budget
				for _, chunk := range Split(text) {
					if _, err := parse(&budget, text[chunk.Start:chunk.End]); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(budget.used.Load()), "nodes")
			}
		})
	}
}
