package plan

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/matrix"
)

const clusterAPI = "Cluster API"

// coreReleases returns the releases of Cluster API that both the data and its repository have.
func (p *planner) coreReleases(ctx context.Context) []matrix.Version {
	known := p.clients[capi.Clusterctl].Releases()
	i := slices.IndexFunc(p.providers, func(each *provider) bool { return each.label == capi.CoreLabel })
	catalog, err := p.catalogOf(ctx, p.providers[i])
	if err != nil {
		return known // the check of the step will say what is wrong
	}
	return slices.DeleteFunc(slices.Clone(catalog.Versions), func(v matrix.Version) bool {
		return !slices.ContainsFunc(known, v.SameSeries) || isWithdrawn(catalog.Record, v)
	})
}

// raiseClusterAPI plans the hops to a version. reason says why Kubernetes needs it, if it is not the plan's target.
func (p *planner) raiseClusterAPI(ctx context.Context, target matrix.Version, reason string) {
	for p.now[capi.Clusterctl].Compare(target) < 0 && ctx.Err() == nil {
		v := p.nextClusterAPI(target, p.coreReleases(ctx))
		// The hops of Kubernetes may themselves have needed a newer Cluster API, so the next stop is chosen again.
		if reason == "" && p.needKubernetesFor(ctx, capi.Clusterctl, v, clusterAPI) {
			continue
		}
		next := p.now.with(capi.Clusterctl, v)
		moves := p.clearProviders(ctx, next)
		for _, each := range p.providers {
			if each.withCore {
				moves = append(moves, move{each, v})
			}
		}
		step := Step{Kind: p.kindOfHop(capi.Clusterctl), Title: fmt.Sprintf("Upgrade %s from %s to %s", clusterAPI, p.now[capi.Clusterctl], v)}
		if reason != "" {
			step.Reasons = []string{reason}
		}
		if supported := p.supportedKubernetes(capi.Clusterctl, v); !supported.Contains(p.now[kube.Client]) {
			step.Warnings = []string{fmt.Sprintf("%s %s is documented only for Kubernetes %s", clusterAPI, v, supported.Finals())}
		}
		p.hopWithProviders(ctx, next, moves, step)
	}
}

// nextClusterAPI returns the highest stop that one upgrade can reach. If it can, it takes one whose Kubernetes the
// present Cluster API supports too.
func (p *planner) nextClusterAPI(target matrix.Version, published []matrix.Version) matrix.Version {
	now := p.now[capi.Clusterctl]
	stops := p.stopsOnTheWay(capi.Clusterctl, target, published)
	inReach := slices.DeleteFunc(slices.Clone(stops), func(v matrix.Version) bool { return !p.canUpgradeClusterAPI(now, v) })
	if len(inReach) == 0 {
		return stops[len(stops)-1]
	}
	for _, v := range inReach {
		floor := p.kubernetesFloor(capi.Clusterctl, v)
		if floor.Compare(p.now[kube.Client]) <= 0 || p.supportedKubernetes(capi.Clusterctl, now).Contains(floor) {
			return v
		}
	}
	return inReach[len(inReach)-1]
}

func (p *planner) canUpgradeClusterAPI(from, to matrix.Version) bool {
	data := p.clients[capi.Clusterctl]
	text, _ := data.Fact(to, "upgrade.minors-documented")
	most, _ := strconv.ParseUint(text, 10, 64)
	minors := to.Minor() - from.Minor()
	if to.Major() != from.Major() {
		minors = to.Minor() + 1
	}
	return minors <= most && data.Has(to, "upgrade.from."+p.contractOfCore(from))
}

func (p *planner) contractOfCore(v matrix.Version) string {
	return clusterctl.Client{Data: p.clients[capi.Clusterctl], Version: v}.Contract()
}

// keepClusterAPISupported upgrades Cluster API if its documentation ends before the next version of Kubernetes.
func (p *planner) keepClusterAPISupported(ctx context.Context, kubernetes matrix.Version) {
	core := p.now[capi.Clusterctl]
	if core.IsZero() || !p.clients[capi.Clusterctl].Known().Contains(core) {
		return
	}
	supported := p.supportedKubernetes(capi.Clusterctl, core)
	if !supported.Intersect(matrix.AtLeast(kubernetes)).Finals().IsEmpty() {
		return
	}
	reason := fmt.Sprintf("%s %s is documented only for Kubernetes %s", clusterAPI, core, supported.Finals())
	for _, v := range p.coreReleases(ctx) {
		if other := p.supportedKubernetes(capi.Clusterctl, v); v.Compare(core) > 0 && other.Contains(kubernetes) && other.Contains(p.now[kube.Client]) {
			p.raiseClusterAPI(ctx, v, reason)
			return
		}
	}
	if p.stuckCore == core {
		return
	}
	p.stuckCore = core
	p.plan.add(Step{
		Kind: Unresolved, Title: fmt.Sprintf("Find a %s for Kubernetes %s", clusterAPI, series(kubernetes)), Reasons: []string{reason},
		Advice: []string{"No known release is documented for both sides of the hop. It may work all the same."},
	})
}

// hopWithProviders checks and adds the one command that upgrades the core provider, and others with it.
func (p *planner) hopWithProviders(ctx context.Context, next versions, moves []move, step Step) {
	p.Progress("checking the upgrade to " + clusterAPI + " " + next[capi.Clusterctl].String())
	checked, err := p.checkProviders(ctx, next[capi.Clusterctl], p.inventoryWith(), moves, p.now)
	switch {
	case err != nil:
		p.notChecked(fmt.Sprintf("the upgrade to %s %s", clusterAPI, next[capi.Clusterctl]), err)
		step.Warnings = append(step.Warnings, "this step could not be checked")
	case len(checked.refusals) > 0:
		p.plan.add(Step{
			Kind: Unresolved, Title: "Clear what would stop the next upgrade", Reasons: checked.refusals,
			Advice: []string{`Put "compatctl check --" before its command for the details.`},
		})
	}
	p.applyProviders(next[capi.Clusterctl], moves, checked, &step)
	p.hop(ctx, next, step)
}
