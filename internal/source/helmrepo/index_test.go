package helmrepo

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

var base = &url.URL{Scheme: "https", Host: "charts.example", Path: "/stable/"}

const asHelmWritesIt = `apiVersion: v1
entries:
  tern:
  - description: |
      wren:
      - version: 9.9.9
    version: 5.0.0
  wren:
  - urls: [wren-1.1.0.tgz]
    version: 1.1.0
# a comment
  - urls: [gone.tgz]
    version: 1.0.1
    removed: true
  - urls:
    - https://files.example/wren-1.0.0.tgz
    version: 1.0.0
  wren-crds:
  - version: 7.0.0
generated: "2026-01-01T00:00:00Z"
`

func TestEveryLayoutOfAnIndexGivesTheSameEntries(t *testing.T) {
	const want = "1.1.0 https://charts.example/stable/wren-1.1.0.tgz;1.0.0 https://files.example/wren-1.0.0.tgz;"
	for name, text := range map[string]string{
		"as Helm writes it": asHelmWritesIt,
		"CRLF":              strings.ReplaceAll(asHelmWritesIt, "\n", "\r\n"),
		"an alias":          strings.NewReplacer("version: 5.0.0", "version: &v 1.1.0", "    version: 1.1.0", "    version: *v").Replace(asHelmWritesIt),
		"JSON": `{"apiVersion": "v1", "entries": {"wren": [{"version": "1.1.0", "urls": ["wren-1.1.0.tgz"]},
{"version": "1.0.0", "urls": ["https:\/\/files.example/wren-1.0.0.tgz"]}]}}`,
	} {
		entries, err := newIndex(text).entries("wren", base)
		got := ""
		for _, entry := range entries {
			got += fmt.Sprintf("%s %s;", entry.Version, entry.URL)
		}
		if got != want {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
	for _, text := range []string{"", "a: [", "title: Birds"} {
		if _, err := newIndex(text).entries("wren", base); err == nil {
			t.Errorf("%q passed for an index", text)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(asHelmWritesIt, "wren")
	f.Fuzz(func(t *testing.T, text, name string) {
		if cut := section(text, name); !strings.Contains(text, cut) {
			t.Errorf("the section %q is no part of the index", cut)
		}
		_, _ = newIndex(text).entries(name, base)
	})
}

func BenchmarkOneChartIn20MB(b *testing.B) {
	var text strings.Builder
	text.WriteString("apiVersion: v1\nentries:\n")
	for chart := range 100 {
		fmt.Fprintf(&text, "  chart-%d:\n", chart)
		for version := range 200 {
			fmt.Fprintf(&text, "  - description: %s\n    urls:\n    - chart.tgz\n    version: 1.%d.0\n", strings.Repeat("words ", 160), version)
		}
	}
	for b.Loop() {
		if entries, err := newIndex(text.String()).entries("chart-99", base); len(entries) != 200 {
			b.Fatal(len(entries), err)
		}
	}
}
