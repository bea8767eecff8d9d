//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/testutil/probes"
)

var recordOutcomes = flag.Bool("record", false, "ask every API server, and rewrite internal/testutil/probes/outcomes.txt")

// What a server does with an object, or what compatctl says that it does.
type fate string

const (
	kept    fate = "keeps"
	dropped fate = "drops a field of"
	refused fate = "refuses"
)

// Each written probe must meet the fate that compatctl foretells. Of the mutated ones, none may get a false error.
func TestObjectsMeetTheFateForetold(t *testing.T) {
	servers := probes.UsualServers
	if *recordOutcomes || os.Getenv("COMPATCTL_E2E_ALL") != "" {
		servers = probes.Servers
	}
	outcomes := probes.Recorded()
	for _, version := range servers {
		t.Run(version, func(t *testing.T) {
			all := probes.Written()
			if slices.Contains(probes.UsualServers, version) {
				all = append(all, probes.Mutated()...)
			}
			server := startAPIServer(t, version, "--allow-privileged")
			paths, foretold := collectionPaths(t, server), foretell(t, version, all)
			var refusals, found int
			for i, probe := range all {
				met, answer := server.dryRun(t, paths[probe.APIVersion+"."+probe.Kind], probe)
				outcomes[probe.ID] = outcomes[probe.ID].With(probes.Minor(version), met == refused, met == dropped && probe.Exact)
				said := foretold[i]
				if met == refused {
					refusals++
				}
				if met == refused && said.fate == refused {
					found++
				}
				if said.isFalse(met) || probe.Exact && met != said.fate {
					t.Errorf("%s\nthe server %s it: %.300s\ncompatctl says that it %s it: %s", probe.ID, met, answer, said.fate, said.message)
				}
			}
			t.Logf("%d objects, %d refused, %d of those foretold", len(all), refusals, found)
			if *recordOutcomes {
				saveFile(t, filepath.Join("..", "internal", "testutil", "probes", "outcomes.txt"), probes.Format(outcomes))
			}
		})
	}
}

type prediction struct {
	fate    fate
	isError bool
	message string
}

// isFalse reports whether the prediction is an error that the server's answer does not bear out.
func (p prediction) isFalse(met fate) bool {
	return p.isError && (met == kept || p.fate == refused && met != refused)
}

// foretell scans all probes in one file, in which each has two lines.
func foretell(t *testing.T, version string, all []probes.Probe) []prediction {
	t.Helper()
	var text strings.Builder
	predictions := make([]prediction, len(all))
	for i, probe := range all {
		text.WriteString("---\n" + probe.JSON + "\n")
		predictions[i].fate = kept
	}
	file := saveFile(t, filepath.Join(t.TempDir(), "objects.yaml"), text.String())
	scan := run(t, nil, binary, "scan", file, "--client", "kubernetes@"+version, "-o", "json")
	var report result.Report
	if err := json.Unmarshal([]byte(scan.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, scan.stderr)
	}
	for _, f := range report.Findings {
		if f.Line == 0 || f.Severity == result.Note {
			continue
		}
		said := prediction{refused, f.Severity == result.Error, f.Message}
		switch {
		case strings.Contains(f.Message, "silently drops"):
			said.fate = dropped
		case f.Rule == "list-key-repeated" || f.Rule == "node-label-absent" || strings.Contains(f.Detail, "is accepted") ||
			strings.Contains(f.Message, "but later patch releases"):
			said.fate = kept
		}
		if p := &predictions[(f.Line-1)/2]; p.fate == kept || said.fate == refused && (said.isError || p.fate == dropped) {
			*p = said
		}
	}
	return predictions
}

// dryRun asks the server to create a probe without storing it.
func (s *apiServer) dryRun(t *testing.T, path string, probe probes.Probe) (fate, string) {
	t.Helper()
	if path == "" {
		return refused, "no matches for kind"
	}
	status, answer := s.send(t, http.MethodPost, path+"?dryRun=All", probe.JSON)
	var sent, stored map[string]any
	if json.Unmarshal([]byte(probe.JSON), &sent) != nil || json.Unmarshal([]byte(answer), &stored) != nil {
		t.Fatalf("%s: not JSON: %s", probe.ID, answer)
	}
	delete(sent, "stringData") // it moves to data
	switch message, _ := stored["message"].(string); {
	case status != http.StatusCreated:
		return refused, message
	case isMissingFrom(stored, sent):
		return dropped, ""
	}
	return kept, ""
}

// isMissingFrom reports whether something that was sent, and is not empty, did not come back.
func isMissingFrom(stored, sent any) bool {
	switch sent := sent.(type) {
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for key, value := range sent {
			if isMissingFrom(fields[key], value) {
				return true
			}
		}
		return false
	case []any:
		items, _ := stored.([]any)
		for i, item := range sent {
			if i >= len(items) || isMissingFrom(items[i], item) {
				return true
			}
		}
		return false
	}
	// A gate that is off may also reset a number.
	return (stored == nil || stored == 0.0) && sent != nil && sent != "" && sent != 0.0
}
