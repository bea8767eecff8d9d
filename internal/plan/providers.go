package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cluster"
	"github.com/compatctl/compatctl/matrix"
)

// provider is a provider of Cluster API in the model.
type provider struct {
	entry    cluster.Provider
	label    string
	withCore bool                        // it has the core provider's releases, and is upgraded with it
	operated *installed.OperatedProvider // nil unless the Cluster API Operator manages it
	version  matrix.Version
	found    findings // what its files say of Kubernetes

	catalog    *clusterctl.Catalog // see catalogOf
	catalogErr error
}

// move is a provider with the version that it is to have.
type move struct {
	*provider

	to matrix.Version
}

func (m move) target() cluster.Provider {
	entry := m.entry
	entry.Version = m.to.Text()
	if !strings.HasPrefix(entry.Version, "v") && strings.HasPrefix(m.entry.Version, "v") {
		entry.Version = m.to.String() // as the user wrote it in --to
	}
	return entry
}

func (p *planner) providerJobs() []func(context.Context) {
	var jobs []func(context.Context)
	for _, entry := range p.inventory.Providers {
		each := &provider{entry: entry, label: clusterctl.Label(entry), withCore: clusterctl.IsReleasedWithCore(entry)}
		each.operated = p.inventory.Operated[each.label]
		each.version, _ = matrix.ParseVersion(entry.Version)
		p.providers = append(p.providers, each)
		if p.changesKubernetes() {
			jobs = append(jobs, func(ctx context.Context) { p.surveyProvider(ctx, each, p.inventory.Core(), p.inventory.Providers) })
		}
	}
	return jobs
}

func (p *planner) surveyProvider(ctx context.Context, each *provider, core matrix.Version, all []cluster.Provider) {
	each.found = nil
	report, err := p.judge.Provider(ctx, core, all, move{each, each.version}.target())
	if err != nil {
		p.notChecked(fmt.Sprintf("the provider %s %s", each.label, each.version.Text()), err)
		return
	}
	each.found = findingsOf(report)
}

func (p *planner) catalogOf(ctx context.Context, each *provider) (*clusterctl.Catalog, error) {
	if each.catalog == nil && each.catalogErr == nil {
		p.Progress("listing the releases of " + each.label)
		each.catalog, each.catalogErr = p.judge.Catalog(ctx, p.now[capi.Clusterctl], each.entry)
	}
	return each.catalog, each.catalogErr
}

// inventoryWith returns the providers of the model, after some moves.
func (p *planner) inventoryWith(moves ...move) []cluster.Provider {
	var all []cluster.Provider
	for _, each := range p.providers {
		m := move{each, each.version}
		if i := slices.IndexFunc(moves, func(m move) bool { return m.provider == each }); i >= 0 {
			m = moves[i]
		}
		all = append(all, m.target())
	}
	return all
}

// providerObjections returns what speaks against a release of a provider in a cluster, from its metadata and its record.
func (p *planner) providerObjections(each *provider, v matrix.Version, at versions) map[string]string {
	found := objections(each.catalog.Record.Find(v), at, func(label string) matrix.Version {
		switch i := slices.IndexFunc(p.providers, func(other *provider) bool { return other.label == label }); {
		case i < 0:
			return matrix.Version{}
		case p.providers[i].withCore:
			return at[capi.Clusterctl]
		default:
			return p.providers[i].version
		}
	})
	core := at[capi.Clusterctl]
	contract, coreContract := each.catalog.Contract(v), p.contractOfCore(core)
	if contract != "" && !capi.Admits(p.clients[capi.Clusterctl], core, coreContract, contract) {
		found["the contract"] = fmt.Sprintf("its contract is %s, and that of %s %s is %s", contract, clusterAPI, core, coreContract)
	}
	return found
}

// clearProviders upgrades each provider that a hop would break. It returns those that no release takes across a hop
// of Cluster API, and which must therefore change in the hop's own command.
func (p *planner) clearProviders(ctx context.Context, next versions) (together []move) {
	if p.now[capi.Clusterctl].IsZero() {
		return nil
	}
	for _, each := range p.providers {
		reasons := each.found.errors().newAt(p.now, next).lines()
		step := Step{Kind: Unresolved, Title: fmt.Sprintf("Upgrade or remove the provider %s %s", each.label, each.version.Text())}
		_, err := p.catalogOf(ctx, each)
		switch {
		case err != nil:
			p.notChecked("the releases of the provider "+each.label, err)
			step.Advice = []string{"Its releases could not be listed."}
		case each.withCore:
			step.Advice = []string{"It is upgraded together with the core provider."}
		default:
			reasons = append(reasons, newObjections(p.providerObjections(each, each.version, p.now), p.providerObjections(each, each.version, next))...)
		}
		if len(reasons) == 0 {
			continue
		}
		if step.Advice == nil {
			s := &providerSearch{p: p, each: each, next: next}
			failure := p.upgrade(ctx, s, matrix.All(), reasons, nil)
			if failure == "" {
				continue
			}
			if m, found := s.moveWithCore(ctx); found {
				together = append(together, m)
				continue
			}
			step.Advice = []string{failure}
		}
		step.Reasons = reasons
		p.plan.add(step)
	}
	return together
}

// tryProvider checks an upgrade that is made now, and must still hold with the versions after.
func (p *planner) tryProvider(ctx context.Context, m move, from matrix.Version, after versions) trial {
	p.Progress(fmt.Sprintf("trying %s %s", m.label, m.to.Text()))
	core := p.now[capi.Clusterctl]
	checked, err := p.checkProviders(ctx, core, p.inventoryWith(move{m.provider, from}), []move{m}, after)
	if err != nil {
		return trial{version: m.to, refusal: err.Error()}
	}
	t := trial{version: m.to, tooOld: checked.tooOld}
	if len(checked.refusals) > 0 {
		t.refusal = checked.refusals[0]
	}
	t.apply = func(reasons []string) {
		step := Step{Kind: Change, Title: fmt.Sprintf("Upgrade the provider %s from %s to %s", m.label, from.Text(), m.to.Text()), Reasons: reasons}
		p.applyProviders(core, []move{m}, checked, &step)
		p.plan.add(step)
	}
	return t
}

// providerCheck is the outcome of checking one clusterctl upgrade apply.
type providerCheck struct {
	tooOld     bool
	refusals   []string
	warnings   []string
	migrations []string
	crds       map[string]crdVersions
	done       func() // judges the new releases for the rest of the way
}

// checkProviders checks an upgrade as check would, in the cluster of the model.
func (p *planner) checkProviders(ctx context.Context, core matrix.Version, before []cluster.Provider, moves []move, after versions) (providerCheck, error) {
	upgrade := installed.ProviderUpgrade{
		Clusterctl: core, Installed: before, CRDs: map[string]artifact.LiveCRD{},
		Tolerates: map[string]string{"variable-unset": "Set it before you run the step."},
	}
	for _, m := range moves {
		upgrade.Targets = append(upgrade.Targets, m.target())
	}
	for name, crd := range p.crds { // older stored versions become a step of their own
		upgrade.CRDs[name] = artifact.LiveCRD{Storage: crd.Storage, Stored: []string{crd.Storage}}
	}
	judge := p.judge.For(engine.Exactly(kube.Client, p.now[kube.Client]), engine.Exactly(kube.Client, after[kube.Client]))
	run, report, err := judge.Upgrade(ctx, upgrade)
	if err != nil {
		return providerCheck{}, err
	}
	found, objects := findingsOf(report), slices.Collect(run.Set.Objects())
	checked := providerCheck{crds: storageVersions(objects), tooOld: len(found.errors().newAt(p.now, after)) > 0}
	now := p.now.with(capi.Clusterctl, core)
	checked.refusals = found.errors().at(now).lines()
	checked.warnings = found.warnings().at(now).where(concernsOperator).lines()
	// Whether the operator migrates depends on the clusterctl that it was built with.
	if !capi.InstallOf(run.Set).MigratesCRDs || slices.ContainsFunc(moves, func(m move) bool { return m.operated != nil }) {
		checked.migrations, _ = p.storageChanges(objects) // a dropped storage version is among the refusals
	}
	checked.done = func() {
		for _, m := range moves {
			if p.changesKubernetes() {
				p.surveyProvider(ctx, m.provider, core, p.inventoryWith())
			}
		}
	}
	return checked, nil
}

// concernsOperator leaves out what a step says in its own words.
func concernsOperator(f result.Finding) bool { return f.Rule != "management-cluster-untested" }

// applyProviders completes the step for an upgrade, adds what must come before it, and moves the model.
func (p *planner) applyProviders(core matrix.Version, moves []move, checked providerCheck, step *Step) {
	p.migrate(checked.migrations)
	var targets []cluster.Provider
	for _, m := range moves {
		if m.operated == nil {
			targets = append(targets, m.target())
		}
		if !m.withCore && len(moves) > 1 {
			step.Advice = append(step.Advice, fmt.Sprintf("No release of %s works with both versions of %s, so it changes in the same step.", m.label, clusterAPI))
		}
		m.version = m.to
		m.found = nil
	}
	if len(targets) > 0 {
		step.Commands = []string{p.command("--kubeconfig-context", append([]string{capi.Clusterctl}, clusterctl.UpgradeArguments(targets)...)...)}
		step.Advice = append(step.Advice, fmt.Sprintf("Use clusterctl %s.", core))
	}
	p.addOperatorCommands(moves, step)
	step.Warnings = append(step.Warnings, checked.warnings...)
	p.updateCRDs(checked.crds)
	if checked.done != nil {
		checked.done()
	}
}
