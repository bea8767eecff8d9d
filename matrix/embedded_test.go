package matrix

import (
	"os"
	"strings"
	"testing"
)

// rowsOf returns the rows of a table in testdata, without its heading.
func rowsOf(t *testing.T, name string) [][]string {
	t.Helper()
	table, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func TestEmbeddedVersionsAgreeWithEveryTag(t *testing.T) {
	for _, c := range []struct {
		client, table, fact string
		column              int
	}{
		{"kubectl", "kubectl-kustomize.tsv", "embeds.kustomize", 1},
		{"argocd", "argocd-versions.tsv", "embeds.helm", 1},
		{"argocd", "argocd-versions.tsv", "embeds.kustomize", 2},
		{"flux", "flux-versions.tsv", "embeds.helm", 5},
		{"flux", "flux-versions.tsv", "kubernetes.minimum", 6},
	} {
		host := client(t, c.client)
		for _, row := range rowsOf(t, c.table) {
			want, _, _ := strings.Cut(strings.TrimPrefix(row[c.column], "v"), "-flux") // Flux's own build of that Helm
			if got, _ := host.Fact(version(t, row[0]), c.fact); got != strings.TrimSuffix(want, " (snapshot)") {
				t.Errorf("%s %s: %s is %q, want %s", c.client, row[0], c.fact, got, want)
			}
		}
	}
}

func TestFluxServesWhatItsCRDsSay(t *testing.T) {
	flux := client(t, "flux")
	for _, row := range rowsOf(t, "flux-versions.tsv") {
		served := map[string]string{}
		for item := range strings.FieldsSeq(row[7]) {
			kind, versions, _ := strings.Cut(item, ":")
			served[kind] = "," + versions + ","
		}
		for _, name := range flux.Capabilities("serves.") {
			parts := strings.Split(name, "/")
			versions, isListed := served[parts[2]]
			isUnknown := !isListed && served["?"] != ""
			if want := strings.Contains(versions, ","+parts[1]+","); !isUnknown && flux.Has(version(t, row[0]), name) != want {
				t.Errorf("flux %s: %s should be %v", row[0], name, want)
			}
		}
	}
}
