package matrix_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// The data file that the architecture page shows must be all that a client which expands variables needs.
func TestTheManualsExampleClient(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)## Adding a client.*?```yaml\n(.*?)```").FindSubmatch(page)
	if block == nil {
		t.Fatal("the page has no example")
	}
	const file = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${NAME:=wren}\n"
	source := &releases.Release{Source: "a.yaml", Single: true, Files: []releases.File{releases.NewFile("a.yaml", "a.yaml", []byte(file))}}
	for version, want := range map[string]result.Verdict{"1.1.0": result.Incompatible, "1.2.0": result.Compatible} {
		asked, err := matrix.ParseRequirement("stamp@" + version)
		if err != nil {
			t.Fatal(err)
		}
		options := compat.Options{Clients: []matrix.Requirement{asked}, Policy: matrix.WithDataFile("stamp", string(block[1]))}
		report, err := compat.Scan(t.Context(), []*releases.Release{source}, options)
		if err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(report.Clients, func(c result.Client) bool { return c.Name == "stamp" })
		if report.Verdict != want || i < 0 || report.Clients[i].Minimum != "v1.2.0" {
			t.Errorf("stamp %s: %s with %+v, want %s and the minimum v1.2.0", version, report.Verdict, report.Clients, want)
		}
	}
}
