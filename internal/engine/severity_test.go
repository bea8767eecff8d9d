package engine

import (
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// The severity policy, one row for each way in which a need can meet what was asked for.
// The tool is Helm, and the server is Kubernetes.
func TestSeverityPolicy(t *testing.T) {
	const tool, server = "helm", "kubernetes"
	type need struct {
		works                       string
		possible, suspect, declares bool
		compares                    bool
	}
	for _, row := range []struct {
		name, client string
		asked        string // the versions that must work
		soft         bool   // dropping them is allowed
		need         need
		others       []need
		want         result.Severity
	}{
		{name: "breaks a version that must work", client: tool, asked: "3.9.0", need: need{works: ">=3.10"}, want: result.Error},
		{name: "breaks a server that must work", client: server, asked: "1.25.0", need: need{works: "<1.25"}, want: result.Error},
		{name: "may break a version that must work", client: tool, asked: "3.9.0", need: need{works: ">=3.10", possible: true}, want: result.Warning},
		{name: "drops a version where that is allowed", client: tool, asked: "3.9.0", soft: true, need: need{works: ">=3.10"}, want: result.Warning},
		{name: "sets a bound below what was asked for", client: tool, asked: "3.16.0", need: need{works: ">=3.10"}, want: result.Note},
		{name: "sets a bound that nobody asked about", client: tool, need: need{works: ">=3.10"}, want: result.Note},
		{name: "lies below another bound", client: tool, need: need{works: ">=3.10"}, others: []need{{works: ">=3.14"}}, want: hidden},
		{name: "leaves no version", client: tool, need: need{works: "none"}, want: result.Error},
		{name: "leaves no version together with another", client: tool, need: need{works: ">=3.14"}, others: []need{{works: "<3.10"}}, want: result.Error},
		{name: "is not to blame where another leaves no version", client: tool, need: need{works: ">=3.14"}, others: []need{{works: "none"}}, want: hidden},
		{name: "leaves none of the declared target", client: tool, need: need{works: ">=3.14"}, others: []need{{works: "<3.10", declares: true}}, want: result.Error},
		{name: "declares a target that another rules out", client: tool, need: need{works: "<3.10", declares: true}, others: []need{{works: ">=3.14"}}, want: hidden},
		{name: "leaves no server that nobody asked about", client: server, need: need{works: ">=1.25"}, others: []need{{works: "<1.22"}}, want: result.Note},
		{name: "may break versions that work otherwise", client: tool, need: need{works: ">=3.10", possible: true}, want: result.Warning},
		{name: "may break only versions that are ruled out", client: tool, need: need{works: ">=3.10", possible: true}, others: []need{{works: ">=3.14"}}, want: hidden},
		{name: "may break versions other than those asked for", client: tool, asked: "3.16.0", need: need{works: ">=3.10", possible: true}, want: result.Note},
		{name: "may break versions that the previous release had dropped", client: tool, asked: "3.16.0", soft: true, need: need{works: ">=3.10", possible: true}, want: result.Note},
		{name: "may break versions that another need drops", client: tool, asked: "3.9.0", soft: true, need: need{works: ">=3.10", possible: true}, others: []need{{works: ">=3.14"}}, want: hidden},
		{name: "is a need that no author means, below another bound", client: tool, need: need{works: ">=3.10", suspect: true}, others: []need{{works: ">=3.14"}}, want: hidden},
		{name: "drops versions that another need drops too", client: tool, asked: ">=3.0", soft: true, need: need{works: ">=3.10"}, others: []need{{works: ">=3.14"}}, want: hidden},
		{name: "may break a server that nobody asked about", client: server, need: need{works: ">=1.25", possible: true}, want: hidden},
		{name: "is a need that no author means", client: tool, need: need{works: ">=3.10", suspect: true}, want: result.Warning},
		{name: "is such a need outside what was asked for", client: tool, asked: "3.16.0", need: need{works: ">=3.10", suspect: true}, want: result.Note},
		{name: "fails the step with nothing asked for", client: tool, need: need{works: ">=3.10", compares: true}, want: result.Error},
		{name: "fails the step where dropping is allowed", client: tool, asked: "3.9.0", soft: true, need: need{works: ">=3.10", compares: true}, want: result.Error},
		{name: "fails the step for other versions", client: tool, asked: "3.16.0", need: need{works: ">=3.10", compares: true}, want: result.Note},
	} {
		t.Run(row.name, func(t *testing.T) {
			client, err := matrix.Builtin().Client(row.client)
			if err != nil {
				t.Fatal(err)
			}
			var o outcome
			for _, n := range append([]need{row.need}, row.others...) {
				works := &rule.Need{Client: client, Works: versions(t, n.works), WarnIfUnrequested: n.suspect, DeclaresTarget: n.declares}
				o.findings = append(o.findings, finding{Finding: rule.Finding{Need: works, Possible: n.possible}, rule: &rule.Rule{Compares: n.compares}})
			}
			p := promise{soft: row.soft}
			if row.asked != "" {
				p.set = versions(t, row.asked)
				p.versions = client.Select(p.set)
			}
			judged, reported := newJudge(client, &o, p).judge(o.findings[0])
			if judged.Severity != row.want || reported != (row.want != hidden) {
				t.Errorf("severity %q, want %q", judged.Severity, row.want)
			}
		})
	}
}

func versions(t *testing.T, text string) matrix.Set {
	t.Helper()
	set, err := matrix.ParseSet(text)
	if err != nil {
		t.Fatal(err)
	}
	return set
}
