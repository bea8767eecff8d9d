package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// upgradable is a Helm release or a provider, as the model has it before one hop.
type upgradable interface {
	// name is the one by which records know it as a component.
	name() string
	// find returns the upgrades to the lowest release among some that works on both sides of the hop, or a sentence on why there are none.
	find(ctx context.Context, among matrix.Set) ([]trial, string)
	// laterRows returns what its record says of the later releases, lowest first. find has run before.
	laterRows() []record.Release
	// objections returns what newly speaks against a release on either side of the hop, by subject.
	objections(v matrix.Version) map[string]string
	// component returns another of its sort that can be upgraded by itself, or nil.
	component(ctx context.Context, name string) upgradable
}

// upgrade adds the steps that take something to one of some releases, or says why there are none. If no release will do
// as things are, it first upgrades the components that one needs. waiting holds those for whose sake it is upgraded.
func (p *planner) upgrade(ctx context.Context, u upgradable, among matrix.Set, reasons, waiting []string) (failure string) {
	upgrades, failure := u.find(ctx, among)
	if len(upgrades) > 0 {
		applyAll(upgrades, reasons)
		return ""
	}
	waiting = append(slices.Clone(waiting), u.name())
	tried := map[string]bool{}
	ruledOut := ""
	for _, row := range u.laterRows() {
		objected := u.objections(row.Version)
		if len(objected) == 0 || row.Withdrawn != "" || row.Version.IsPrerelease() || !record.Holds(among, row.Version) {
			continue
		}
		ruledOut = fmt.Sprintf(" %s is ruled out, since %s.", row.Version.Text(), newObjections(nil, objected)[0])
		needs := slices.DeleteFunc(slices.Clone(row.Components), func(need matrix.Requirement) bool {
			return objected[need.Client] == "" || slices.Contains(waiting, need.Client) || u.component(ctx, need.Client) == nil
		})
		key := fmt.Sprint(needs)
		if len(needs) < len(objected) || tried[key] {
			continue
		}
		tried[key] = true
		if p.attempt(func() bool { return p.upgradeAfter(ctx, needs, u, among, reasons, waiting) }) {
			return ""
		}
	}
	return failure + ruledOut
}

// upgradeAfter upgrades some components and then what needs them, and reports whether all of that was possible.
func (p *planner) upgradeAfter(ctx context.Context, needs []matrix.Requirement, u upgradable, among matrix.Set, reasons, waiting []string) bool {
	for _, need := range needs {
		reason := fmt.Sprintf("the next upgrade of %s needs %s %s, by its compatibility.yaml", u.name(), need.Client, need.Versions)
		if p.upgrade(ctx, u.component(ctx, need.Client), need.Versions, []string{reason}, waiting) != "" {
			return false
		}
	}
	upgrades, _ := u.find(ctx, among)
	applyAll(upgrades, reasons)
	return len(upgrades) > 0
}

// attempt calls a function that adds upgrades of charts or providers. If that fails, it takes them back.
func (p *planner) attempt(addUpgrades func() bool) bool {
	steps, apis := len(p.plan.Steps), p.apis
	crds, owners := maps.Clone(p.crds), maps.Clone(p.crdOwners)
	restoreReleases, restoreProviders := snapshot(p.releases), snapshot(p.providers)
	if addUpgrades() {
		return true
	}
	p.plan.Steps = p.plan.Steps[:steps]
	p.apis = apis
	p.crds, p.crdOwners = crds, owners
	restoreReleases()
	restoreProviders()
	return false
}

// snapshot returns a function that gives some values back the fields that they have now.
func snapshot[T any](values []*T) (restore func()) {
	copies := make([]T, len(values))
	for i, value := range values {
		copies[i] = *value
	}
	return func() {
		for i, value := range values {
			*value = copies[i]
		}
	}
}

// rowsAfter returns the rows of a record, which may be nil, for the releases above one.
func rowsAfter(published *record.Record, v matrix.Version) []record.Release {
	if published == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(published.Releases), func(row record.Release) bool { return row.Version.Compare(v) <= 0 })
}

// objectionsSince joins some objections, without those about a subject to which there was one before.
func objectionsSince(before map[string]string, after ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, each := range after {
		maps.Copy(all, each)
	}
	maps.DeleteFunc(all, func(subject, _ string) bool { return before[subject] != "" })
	return all
}
