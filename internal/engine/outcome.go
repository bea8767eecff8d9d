package engine

import (
	"fmt"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/matrix"
)

// outcome is what the rules reported about one set.
type outcome struct {
	set        *artifact.Set
	findings   []finding
	unchecked  []rule.Unchecked
	incomplete map[*rule.Rule]bool // the rules that left something unchecked
	waivers    *waivers
}

type finding struct {
	rule.Finding

	rule *rule.Rule
}

func (r *Run) check(given rule.Pass) (*outcome, error) {
	o := &outcome{set: given.Set, incomplete: map[*rule.Rule]bool{}, waivers: r.waiversFor(given.Set.Version)}
	variants := variantJoiner{given.Set, given.Asked}
	o.unchecked = unread(given.Set)
	var preparing sync.WaitGroup
	defer preparing.Wait()
	for _, family := range rules.Families {
		if family.Prepare != nil {
			preparing.Go(func() { family.Prepare(given.Set) })
		}
	}
	for _, each := range rules.All() {
		if each.Check == nil || each.Compares && given.Previous == nil && len(given.Changes) == 0 {
			continue
		}
		pass := given
		each.Check(&pass)
		if len(o.findings)+len(o.unchecked)+len(pass.Findings)+len(pass.Unchecked) > limits.Findings {
			return nil, fmt.Errorf("%s: %w; the rule %s went past it", given.Set.Source, limits.ErrFindings, each.ID)
		}
		for _, f := range r.forHosts(given.Set, variants.join(inSource(joinBranches(pass.Findings)))) {
			o.findings = append(o.findings, r.weigh(f, each))
		}
		o.unchecked = append(o.unchecked, pass.Unchecked...)
		o.incomplete[each] = len(pass.Unchecked) > 0
	}
	return o, nil
}

// weigh makes a finding only possible if it is a need of an optional part, or if the command goes on in spite of it.
func (r *Run) weigh(f rule.Finding, found *rule.Rule) finding {
	if f.Optional && f.Need != nil {
		f.Possible = true
	}
	if command := r.request.Command; command != nil && command.Tolerates[found.ID] != "" && !f.Possible {
		f.Possible, f.Detail = true, command.Tolerates[found.ID]
	}
	return finding{f, found}
}

// certain reports whether the finding rules out versions.
func (f finding) certain() bool {
	return !f.Possible && !f.Optional && (f.Need != nil || !f.rule.Compares)
}

// needed returns the versions of a client that meet every certain need.
func (o *outcome) needed(client *matrix.Client) matrix.Set {
	versions := client.Known()
	var last matrix.Set // a rule's findings come together, and mostly repeat one need
	for _, f := range o.findings {
		if !f.certain() || f.Need == nil || f.Need.Client != client {
			continue
		}
		if last.IsEmpty() || !last.Equal(f.Need.Works) {
			versions = versions.Intersect(f.Need.Works)
			last = f.Need.Works
		}
	}
	return versions
}

// compatible returns the versions of a client that can take the files: none, if there is a defect.
// A waiver sets a defect aside, but not a need: it cannot give a client what the client lacks.
func (o *outcome) compatible(client *matrix.Client) matrix.Set {
	for _, f := range o.findings {
		isDefect := f.certain() && f.Need == nil
		if isDefect && !rules.FamilyOf(f.rule).Circumstantial && o.waivers.covering(f.rule.ID, f.At.Path) == nil {
			return matrix.Set{}
		}
	}
	return o.needed(client).Finals()
}
