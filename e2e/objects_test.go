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
	servers, written := []string{"1.21.2", "1.25.3", "1.34.3"}, probes.Written()
	everywhere := *recordOutcomes || os.Getenv("COMPATCTL_E2E_ALL") != ""
	if everywhere {
		servers = probes.Servers
	}
	outcomes := map[string]probes.Outcome{}
	for _, version := range servers {
		t.Run(version, func(t *testing.T) {
			all := written
			if everywhere || version == servers[len(servers)-1] {
				all = slices.Concat(written, probes.Mutated())
			}
			server := startAPIServer(t, version, "--allow-privileged")
			paths, foretold := collectionPaths(t, server), foretell(t, version, all)
			var refusals, found int
			for i, probe := range all {
				met, answer := server.dryRun(t, paths[probe.APIVersion+"."+probe.Kind], probe)
				outcome := outcomes[probe.ID]
				if met == refused {
					outcome.Refused |= 1 << probes.Minor(version)
					refusals++
				} else if met == dropped && i < len(written) {
					outcome.Dropped |= 1 << probes.Minor(version)
				}
				outcomes[probe.ID] = outcome
				said := foretold[i]
				if met == refused && said.fate == refused {
					found++
				}
				isFalse := said.isError && (met == kept || said.fate == refused && met != refused)
				if isFalse || probe.Exact && met != said.fate {
					t.Errorf("%s\nthe server %s it: %.300s\ncompatctl says that it %s it: %s", probe.ID, met, answer, said.fate, said.message)
				}
			}
			t.Logf("%d objects, %d refused, %d of those foretold", len(all), refusals, found)
		})
	}
	if *recordOutcomes {
		saveFile(t, filepath.Join("..", "internal", "testutil", "probes", "outcomes.txt"), probes.Format(outcomes))
	}
}

type prediction struct {
	fate    fate
	isError bool
	message string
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
		case f.Rule == "list-key-repeated" || f.Rule == "node-label-absent" || strings.Contains(f.Detail, "is accepted"):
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
	return stored == nil && sent != nil && sent != "" && sent != 0.0
}
