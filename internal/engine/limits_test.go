package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const repeatedKey = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  k: v\n  k: v\n"

func TestTooManyFindingsAreRefused(t *testing.T) {
	text := repeatedKey + strings.Repeat("  k: v\n", limits.Findings)
	source := &releases.Release{Source: "a.yaml", Single: true, Files: []releases.File{releases.NewFile("a.yaml", "a.yaml", []byte(text))}}
	if _, err := Evaluate(t.Context(), Request{Sources: []*releases.Release{source}}); !errors.Is(err, limits.ErrFindings) {
		t.Errorf("got %v", err)
	}
}

// waivedFiles returns a request with that many files, each with a warning and a waiver of its own.
func waivedFiles(tb testing.TB, count int) Request {
	source := &releases.Release{Source: "out"}
	var policy strings.Builder
	policy.WriteString("version: 1\nwaivers:\n")
	for i := range count {
		name := fmt.Sprintf("d%d/f%d.yaml", i, i)
		source.Files = append(source.Files, releases.NewFile("out/"+name, name, []byte(repeatedKey)))
		pattern := []string{name, fmt.Sprintf("./out/d%d/", i), fmt.Sprintf("**/f%d.yaml", i), fmt.Sprintf("d%d/*.yaml", i)}[i%4]
		fmt.Fprintf(&policy, "- {rule: yaml-duplicate-key, file: %q, reason: Known.}\n", pattern)
	}
	parsed, err := matrix.ParsePolicy("compatctl.yaml", []byte(policy.String()))
	if err != nil {
		tb.Fatal(err)
	}
	return Request{Sources: []*releases.Release{source}, Policy: parsed, Gate: true}
}

func TestEachWaiverFindsItsFile(t *testing.T) {
	const count = 12
	report, err := Evaluate(t.Context(), waivedFiles(t, count))
	if err != nil || len(report.Waived) != count || len(report.Findings) != 0 {
		t.Errorf("%+v, %v", report, err)
	}
}

func BenchmarkWaivers(b *testing.B) {
	request := waivedFiles(b, 2000)
	for b.Loop() {
		if _, err := Evaluate(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
}
