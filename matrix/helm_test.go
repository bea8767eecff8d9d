package matrix

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var updateHelm = flag.Bool("update-helm", false, "rewrite the generated part of data/helm.yaml")

// helmTable returns the rows of a table in testdata, by column name.
func helmTable(t *testing.T, name string) []map[string]string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	var rows []map[string]string
	for _, line := range lines[1:] {
		row, cells := map[string]string{}, strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t") {
			row[column] = cells[i]
		}
		if !strings.HasPrefix(row["tag"], "v2.") {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestHelmDataIsWhatTheTablesGive(t *testing.T) {
	const path, marker = "data/helm.yaml", "-update-helm\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(text), marker)
	want := written + marker + helmGrammar(t) + helmFunctions(t) + helmReleases(t)
	if *updateHelm {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, string(text)); diff != "" {
		t.Errorf("%s is out of date; run this test with -update-helm:\n%s", path, diff)
	}
}

// The two tables were made apart from each other.
func TestHelmHasAsManyFunctionsAsEachTag(t *testing.T) {
	helm := client(t, "helm")
	for _, row := range helmTable(t, "helm-versions.tsv") {
		v := version(t, row["tag"])
		has := slices.DeleteFunc(helm.Capabilities("func."), func(name string) bool { return !helm.Has(v, name) })
		if fmt.Sprint(len(has)) != row["function_count"] {
			t.Errorf("%s has %d functions, want %s", v, len(has), row["function_count"])
		}
	}
}

func TestVersionCarriesItsGo(t *testing.T) {
	built, official := version(t, "v3.16.4+conda-forge/go1.23.4"), version(t, "3.16.4")
	if built.Go().String() != "v1.23.4" || built.Text() != "v3.16.4+conda-forge" || built.Compare(official) != 0 {
		t.Errorf("read as %s, built with %s", built.Text(), built.Go())
	}
	if !official.Go().IsZero() || built.plain() != official.plain() {
		t.Error("the Go version is made up, or sticks to the plain version")
	}
}

func fromCandidates(v Version) string {
	if v.patch == 0 {
		return v.bare() + "-0"
	}
	return v.bare()
}

// helmGrammar dates each capability that depends on Go by the Go of the official builds.
func helmGrammar(t *testing.T) string {
	helm, rows := client(t, "helm"), helmTable(t, "helm-versions.tsv")
	var lines []string
	for name, facts := range helm.facts {
		capability, dependsOnGo := strings.CutPrefix(name, "go.")
		if !dependsOnGo {
			continue
		}
		has := func(row map[string]string) bool {
			built := strings.TrimPrefix(row["go_in_user_pastes"], "go")
			if built == "-" {
				built = row["go_ci"]
			}
			return set(t, facts[0].Value).Contains(version(t, built))
		}
		turn := slices.IndexFunc(rows, func(row map[string]string) bool { return has(row) != has(rows[0]) })
		if slices.ContainsFunc(rows[turn:], func(row map[string]string) bool { return has(row) == has(rows[0]) }) {
			t.Fatalf("%s comes and goes", capability)
		}
		bound := map[bool]string{false: ">=", true: "<"}[has(rows[0])] + fromCandidates(version(t, rows[turn]["tag"]))
		lines = append(lines, fmt.Sprintf("  %s: {versions: %q, evidence: %q}\n", capability, bound, facts[0].Evidence))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func helmFunctions(t *testing.T) string {
	var text strings.Builder
	anchors := map[string]bool{}
	for _, row := range helmTable(t, "helm-functions.tsv") {
		first, name := row["first_helm"], row["function"]
		switch {
		case row["last_helm_if_removed"] != "-":
			t.Fatalf("%s was removed, which this generator does not know how to write", name)
		case first == "never":
			fmt.Fprintf(&text, "  func.%s: {versions: none, note: %q, evidence: %q}\n", name,
				"Helm takes it out of Sprig.", "https://github.com/helm/helm/blob/v3.0.0/pkg/engine/funcs.go")
		default:
			anchor := row["origin"] + "-" + strings.ReplaceAll(first, ".", "-")
			if anchors[anchor] {
				fmt.Fprintf(&text, "  func.%s: *%s\n", name, anchor)
				continue
			}
			anchors[anchor] = true
			evidence := map[string]string{
				"go":    "https://github.com/golang/go/blob/go1.13/src/text/template/funcs.go",
				"helm":  "https://github.com/helm/helm/blob/" + first + "/pkg/engine/funcs.go",
				"sprig": "https://github.com/helm/helm/blob/" + first + "/go.mod",
			}[row["origin"]]
			fmt.Fprintf(&text, "  func.%s: &%s {versions: \">=%s\", evidence: %q}\n", name, anchor, fromCandidates(version(t, first)), evidence)
		}
	}
	return text.String()
}

func helmReleases(t *testing.T) string {
	var runs [][2]Version
	for _, row := range helmTable(t, "helm-versions.tsv") {
		v := version(t, row["tag"])
		if last := len(runs) - 1; last >= 0 && runs[last][1].SameSeries(v) && runs[last][1].patch+1 == v.patch {
			runs[last][1] = v
		} else {
			runs = append(runs, [2]Version{v, v})
		}
	}
	var text strings.Builder
	text.WriteString("\nreleases:\n")
	for _, run := range runs {
		fmt.Fprintf(&text, "  - %s..%s\n", run[0].bare(), run[1].bare())
	}
	return text.String()
}
