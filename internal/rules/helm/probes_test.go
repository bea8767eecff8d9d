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

// mayWarn are the probes that render only by luck: the line is not executed, or it goes wrong in silence.
var mayWarn = []string{
	"range-int-untaken", "helmversion-untaken", "subcharts-if", "genprivatekey-ed25519", "scope-subchart-disabled", "big-number",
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

func requirements(t *testing.T, clients ...string) []matrix.Requirement {
	t.Helper()
	var all []matrix.Requirement
	for _, client := range clients {
		requirement, err := matrix.ParseRequirement(client)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, requirement)
	}
	return all
}

func load(t *testing.T, files map[string]string, clients ...string) *engine.Run {
	t.Helper()
	chart := &releases.Release{Source: "p"}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		chart.Files = append(chart.Files, releases.NewFile("p/"+name, name, []byte(files[name])))
	}
	run, err := engine.Load(t.Context(), engine.Request{Sources: []*releases.Release{chart}, Clients: requirements(t, clients...)})
	if err != nil {
		t.Fatal(err)
	}
	return run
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
		// The first and the last build of a row lie next to those that differ.
		builds := strings.Fields(row[2])
		for _, build := range slices.Compact([]string{builds[0], builds[len(builds)-1]}) {
			run := load(t, files, "helm@"+build+"/"+goOf[build])
			report, err := run.Judge()
			if err != nil {
				t.Fatal(err)
			}
			got, want := worst(report), result.Error
			text, rendered := strings.CutPrefix(outcome, "ok: ")
			if rendered {
				want = result.Note
			}
			if lucky := rendered && got == result.Warning && slices.Contains(mayWarn, probe); got != want && !lucky {
				t.Errorf("%s on %s: %s, want %s, for %s", probe, build, got, want, outcome)
			}
			text = strings.TrimPrefix(text, "---") // alone in a template, that starts a document
			if printed := printedBy(t, run, build); rendered && printed != text && !slices.Contains(printsItsBuild, probe) {
				t.Errorf("%s on %s: prints %q, want %q", probe, build, printed, text)
			}
		}
	}
}

// printsItsBuild are the probes whose text depends on how Helm was built, or on what helm template takes for a cluster.
var printsItsBuild = []string{"helmversion", "helmversion-guard-paren", "kubeclientversion", "kubeversion-default"}

func printedBy(t *testing.T, run *engine.Run, build string) string {
	t.Helper()
	for _, v := range run.Set.Units[0].Variants {
		for _, d := range v.Documents {
			if v.VersionsOf("helm").Contains(requirements(t, "helm@"+build)[0].Exact) && d.File.Name == "templates/a.yaml" {
				return strings.TrimSpace(d.Text)
			}
		}
	}
	return ""
}

// worst looks at Helm's rules alone, since a probe prints no Kubernetes object.
func worst(report *result.Report) result.Severity {
	for _, severity := range []result.Severity{result.Error, result.Warning} {
		if slices.ContainsFunc(report.Findings, func(f result.Finding) bool { return f.Severity == severity && strings.HasPrefix(f.Rule, "helm-") }) {
			return severity
		}
	}
	return result.Note
}
