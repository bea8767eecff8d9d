package engine

import (
	"path"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rules"
)

// identity is what makes a finding the same as one of the previous release. Line numbers are no part of it.
type identity struct {
	rule, need, message string
	possible, optional  bool
	file, object, text  string
}

// likenesses go from the closest match to the loosest. Each leaves out what an edit may change
// while the fault stays: the text around it, the name of its object, or the name of its file.
var likenesses = []func(identity) identity{
	func(id identity) identity { return id },
	func(id identity) identity { id.text = ""; return id },
	func(id identity) identity { id.object = ""; return id },
	func(id identity) identity { id.file = ""; return id },
	func(id identity) identity { id.text, id.object = "", ""; return id },
}

// inherited returns, for each finding of the current release, whether the previous one had it too.
// One earlier finding accounts for one later one, so a fault that was copied is new. A possible need is different:
// the news is that some versions are at risk, and that is old if the same rule said the same of them before.
func inherited(before, current *outcome) []bool {
	earlier, later := before.identities(), current.identities()
	spent, matched := make([]bool, len(earlier)), make([]bool, len(later))
	for _, like := range likenesses {
		waiting := map[identity][]int{}
		for i, id := range earlier {
			if !spent[i] {
				waiting[like(id)] = append(waiting[like(id)], i)
			}
		}
		for i, id := range later {
			if candidates := waiting[like(id)]; !matched[i] && len(candidates) > 0 {
				matched[i] = true
				spent[candidates[0]] = true
				waiting[like(id)] = candidates[1:]
			}
		}
	}
	atRisk := map[risk]bool{}
	for _, f := range before.findings {
		atRisk[riskOf(f)] = true
	}
	for i, f := range current.findings {
		matched[i] = matched[i] || f.Need != nil && f.Possible && !f.Optional && atRisk[riskOf(f)]
	}
	return matched
}

// risk is what a possible need says, wherever it is.
type risk struct{ rule, need, detail, fix string }

func riskOf(f finding) risk {
	if f.Need == nil || !f.Possible || f.Optional {
		return risk{}
	}
	return risk{f.rule.ID, f.Need.Client.Name() + " " + f.Need.Works.String(), f.Detail, f.Fix}
}

func (o *outcome) identities() []identity {
	// A message may name the release, by its path or by its version.
	var names []string
	if strings.ContainsAny(o.set.Source, `/\`) {
		names = append(names, o.set.Source, "")
	}
	if !o.set.Version.IsZero() {
		names = append(names, strings.TrimPrefix(o.set.Version.Text(), "v"), "")
	}
	anonymous := strings.NewReplacer(names...)
	ids := make([]identity, len(o.findings))
	for i, f := range o.findings {
		id := identity{rule: f.rule.ID, message: anonymous.Replace(f.Message), possible: f.Possible, optional: f.Optional}
		if f.Need != nil {
			id.need = f.Need.Client.Name() + " " + f.Need.Works.String()
		}
		if file := f.At.File; file != nil {
			id.file = path.Base(file.Name)
			id.text = artifact.Shorten(file.Source[f.At.Start:f.At.End])
		}
		if d := f.At.Document; d != nil && len(d.Objects) > 0 {
			id.object = d.Objects[0].Kind + "/" + d.Objects[0].Name
		}
		ids[i] = id
	}
	return ids
}

// demoteInherited turns the warnings that the previous release had too into notes. It runs after the waivers,
// so that a waiver still lists what it covers.
func demoteInherited(report *result.Report) {
	for i := range report.Findings {
		if f := &report.Findings[i]; f.Inherited {
			f.Severity = result.Note
		}
	}
}

// demoteRepeats leaves one warning for each cause that drops versions which nobody has asked for.
// Its other places become notes.
func demoteRepeats(report *result.Report, judges map[string]*judge) {
	type cause struct{ rule, client, affects, detail, fix string }
	seen := map[cause]bool{}
	for i := range report.Findings {
		f := &report.Findings[i]
		if f.Severity != result.Warning || f.Client == "" || !judges[f.Client].promise.soft || rules.ByID(f.Rule).Compares {
			continue
		}
		key := cause{f.Rule, f.Client, f.Affects, f.Detail, f.Fix}
		if seen[key] {
			f.Severity = result.Note
		}
		seen[key] = true
	}
}
