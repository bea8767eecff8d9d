package helm_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// dependOnValues are the probes whose failure only an execution can show.
var dependOnValues = []string{
	"and-short-circuit", "or-short-circuit", "range-values-number", "eq-missing-vs-string", "eq-missing-vs-bool",
	"eq-float-vs-int", "schema-2020-keyword",
}

// mayWarn are the probes that render only by luck: the line is not executed, or it goes wrong in silence.
var mayWarn = []string{
	"range-int-untaken", "helmversion-untaken", "subcharts-if", "genprivatekey-ed25519", "scope-subchart-disabled",
}

func table(t *testing.T, path string) (rows [][]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func judge(t *testing.T, files map[string]string, clients ...string) *result.Report {
	t.Helper()
	chart := &releases.Release{Source: "p"}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		chart.Files = append(chart.Files, releases.NewFile("p/"+name, name, []byte(files[name])))
	}
	request := engine.Request{Sources: []*releases.Release{chart}}
	for _, client := range clients {
		requirement, err := matrix.ParseRequirement(client)
		if err != nil {
			t.Fatal(err)
		}
		request.Clients = append(request.Clients, requirement)
	}
	report, err := engine.Evaluate(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// Each row is what real builds made of a small chart. Those with --kube-version are in the tests of check.
func TestVerdictsAgreeWithRecordedRuns(t *testing.T) {
	goOf := map[string]string{}
	for _, row := range table(t, "../../../matrix/testdata/helm-versions.tsv") {
		goOf[row[0]] = row[12]
	}
	for _, row := range table(t, "testdata/helm-probes.tsv") {
		probe, outcome := row[0], row[3]
		if strings.Contains(row[4], "--kube-version") {
			continue
		}
		var template string
		files := map[string]string{"Chart.yaml": "apiVersion: v2\nname: p\nversion: 0.1.0\n"}
		if json.Unmarshal([]byte(row[1]), &template) != nil || json.Unmarshal([]byte(row[5]), &files) != nil {
			t.Fatalf("%s: unreadable row", probe)
		}
		files["templates/a.yaml"] = template
		for build := range strings.FieldsSeq(row[2]) {
			report := judge(t, files, "helm@"+build+"/"+goOf[build])
			got, want := worst(report), expected(probe, outcome)
			if lucky := strings.HasPrefix(outcome, "ok:") && got == result.Warning && slices.Contains(mayWarn, probe); got != want && !lucky {
				t.Errorf("%s on %s: %s, want %s, for %s\n%+v", probe, build, got, want, outcome, report.Findings)
			}
		}
	}
}

func worst(report *result.Report) result.Severity {
	for _, severity := range []result.Severity{result.Error, result.Warning} {
		if report.Count(severity) > 0 {
			return severity
		}
	}
	return result.Note
}

func expected(probe, outcome string) result.Severity {
	switch {
	case slices.Contains(dependOnValues, probe), strings.HasPrefix(outcome, "ok:"):
		return result.Note
	case strings.Contains(outcome, "executing "):
		return result.Warning
	}
	return result.Error
}
