package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/matrix"
)

func testSet(t *testing.T) *artifact.Set {
	t.Helper()
	set := &artifact.Set{}
	for _, name := range []string{"helm", "kubernetes"} {
		client, err := matrix.Builtin().Client(name)
		if err != nil {
			t.Fatal(err)
		}
		set.Clients = append(set.Clients, client)
	}
	return set
}

// describe words a finding as its message, the versions that it breaks, and its marks.
func describe(f rule.Finding) string {
	text := f.Message
	if f.Need != nil {
		text += fmt.Sprintf("; %s %s", f.Need.Client.Name(), f.Need.Works.Complement().Finals())
	}
	if f.Possible {
		text += "; possible"
	}
	if f.Optional {
		text += "; optional"
	}
	return text
}

func TestFindingsAreConfinedToTheirVariants(t *testing.T) {
	set := testSet(t)
	only := func(clientsAndRanges ...string) map[string]matrix.Set {
		byClient := map[string]matrix.Set{}
		for pair := range slices.Chunk(clientsAndRanges, 2) {
			byClient[pair[0]] = versions(t, pair[1])
		}
		return byClient
	}
	removed := &rule.Need{Client: set.Client("kubernetes"), Works: versions(t, "<1.25.0-0")}
	oldServers := func(artifact.Asked) matrix.Set { return versions(t, "<1.25.0-0") }
	for _, row := range []struct {
		name     string
		variants []artifact.Variant // the rule finds the same in each
		need     *rule.Need
		advisory bool
		helm     string // the version that was asked for
		want     string
	}{
		{name: "a plain defect", variants: []artifact.Variant{{}}, want: "bad"},
		{name: "also in an optional variant", variants: []artifact.Variant{{Use: artifact.Optional, Label: "ci"}, {}}, want: "bad"},
		{name: "only in an optional variant", variants: []artifact.Variant{{Use: artifact.Optional, Label: "ci"}}, want: "bad (with ci); optional"},
		{name: "only in a conditional variant", variants: []artifact.Variant{{Use: artifact.Conditional}}, want: "bad; possible"},
		{name: "a defect that some versions give", variants: []artifact.Variant{{Versions: only("helm", "<3.10.0")}}, want: "gets a faulty result: bad; helm <3.10.0"},
		{name: "advice that some versions give", variants: []artifact.Variant{{Versions: only("helm", "<3.10.0")}}, advisory: true, want: "bad"},
		{name: "a defect that all versions give", variants: []artifact.Variant{{Versions: only("helm", "<3.10.0")}, {Versions: only("helm", ">=3.10.0")}}, want: "bad"},
		{name: "a defect for some servers only", variants: []artifact.Variant{{AppliedTo: oldServers}}, want: "bad"},
		{name: "a need of servers that never get it", variants: []artifact.Variant{{AppliedTo: oldServers}}, need: removed},
		{name: "a guard that is right", variants: []artifact.Variant{{Versions: only("kubernetes", "<1.25.0-0")}}, need: removed},
		{name: "a guard that is late", variants: []artifact.Variant{{Versions: only("kubernetes", "<1.27.0-0")}}, need: removed, want: "bad; kubernetes >=1.25.0 <1.27.0"},
		{
			name:     "a guard that only optional values defeat",
			variants: []artifact.Variant{{Versions: only("kubernetes", "<1.25.0-0")}, {Use: artifact.Optional, Label: "ci"}}, need: removed,
			want: "bad (with ci); kubernetes >=1.25.0; optional",
		},
		{name: "it hangs on a client that nobody named", variants: []artifact.Variant{{Versions: only("helm", "<3.10.0")}}, need: removed, want: "bad; kubernetes >=1.25.0; possible"},
		{name: "the named version gives it", variants: []artifact.Variant{{Versions: only("helm", "<3.10.0")}}, need: removed, helm: "3.9.0", want: "bad; kubernetes >=1.25.0"},
		{name: "the named version does not", variants: []artifact.Variant{{Versions: only("helm", "<3.10.0")}}, need: removed, helm: "3.16.0"},
	} {
		t.Run(row.name, func(t *testing.T) {
			unit := &artifact.Unit{}
			file := &artifact.File{Name: "a.yaml", Unit: unit}
			var findings []rule.Finding
			for i := range row.variants {
				d := &artifact.Document{File: file}
				row.variants[i].Documents = []*artifact.Document{d}
				unit.AddVariant(&row.variants[i])
				findings = append(findings, rule.Finding{At: artifact.Location{File: file, Document: d}, Message: "bad", Need: row.need, Advisory: row.advisory})
			}
			asked := artifact.Asked{}
			if row.helm != "" {
				asked["helm"] = set.Client("helm").Select(versions(t, row.helm))
			}
			var got []string
			for _, f := range (variantJoiner{set, asked}).join(findings) {
				got = append(got, describe(f))
			}
			if strings.Join(got, "\n") != row.want {
				t.Errorf("got %q, want %q", got, row.want)
			}
		})
	}
}

func TestAnOptionalPartRulesOutNoVersion(t *testing.T) {
	set := testSet(t)
	server, run, someRule := set.Client("kubernetes"), &Run{}, rules.All()[0]
	defect := run.weigh(rule.Finding{Optional: true}, someRule)
	need := run.weigh(rule.Finding{Optional: true, Need: &rule.Need{Client: server}}, someRule)
	o := &outcome{set: set, findings: []finding{defect, need}, waivers: run.waiversFor(matrix.Version{})}
	if got := o.compatible(server); !got.Equal(server.Known().Finals()) {
		t.Errorf("compatible with %s, want every version", got)
	}
	if severity := judgeDefect(defect).Severity; severity != result.Error || !need.Possible {
		t.Errorf("the defect is %s and the need possible=%v, want an error and true", severity, need.Possible)
	}
}
