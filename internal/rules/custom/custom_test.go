package custom_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat"
	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules/custom"
	"github.com/compatctl/compatctl/internal/testutil/crdcases"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

func isAboutValue(f result.Finding) bool {
	return f.Rule != "resource-field-unknown" && strings.HasPrefix(f.Rule, "resource-") && f.Severity != result.Note
}

// The end-to-end tests send the same table to real servers.
func TestRefusalsAreThoseOfTheServers(t *testing.T) {
	cases := crdcases.All()
	files := &releases.Release{Source: "cases"}
	for i, c := range cases {
		name := fmt.Sprint(i, ".json")
		files.Files = append(files.Files, releases.NewFile(name, name, []byte(c.Object)))
	}
	// In one file with its CRD, a custom resource is not judged by the other cases' CRDs.
	for i, c := range cases {
		if name := files.Files[i].Name; c.CRD != "" {
			files.Files[i] = releases.NewFile(name+".yaml", name+".yaml", []byte(c.CRD+"\n---\n"+c.Object))
		}
	}
	for _, minor := range []int{17, 24, 25, 28, 29, 30, 31, 32, 33, 34} {
		asked, err := matrix.ParseRequirement(fmt.Sprintf("kubernetes@1.%d.0", minor))
		if err != nil {
			t.Fatal(err)
		}
		report, err := compat.Scan(t.Context(), []*releases.Release{files}, compat.Options{Clients: []matrix.Requirement{asked}})
		if err != nil {
			t.Fatal(err)
		}
		found := map[string][]result.Finding{}
		for _, f := range report.Findings {
			if slices.ContainsFunc(custom.Rules, func(r *rule.Rule) bool { return r.ID == f.Rule }) {
				found[f.File] = append(found[f.File], f)
			}
		}
		for i, c := range cases {
			if own := found[files.Files[i].Path]; !agrees(c, asked.Exact, own) {
				var messages []string
				for _, f := range own {
					messages = append(messages, f.Message)
				}
				t.Errorf("1.%d: %s\ngot %q", minor, c.Name, messages)
			}
		}
	}
}

// agrees reports whether the findings about a case say what a server does with it.
func agrees(c crdcases.Case, server matrix.Version, own []result.Finding) bool {
	has := func(severity result.Severity) bool {
		return slices.ContainsFunc(own, func(f result.Finding) bool { return f.Severity == severity })
	}
	refused := c.Refused.Contains(server)
	warnsOfCost := slices.ContainsFunc(own, func(f result.Finding) bool { return f.Rule == "cel-cost" && f.Severity == result.Warning })
	switch {
	case refused && server.Minor() < 34 && warnsOfCost: // near the budget, older servers' estimates are not known exactly
		return true
	case !c.Served.Contains(server):
		return true
	case c.CRD != "" && !refused && slices.ContainsFunc(own, isAboutValue):
		return false
	case c.Warning:
		return !has(result.Error) && has(result.Warning) == refused
	}
	return has(result.Error) == refused
}
