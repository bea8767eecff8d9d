package plan

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/matrix"
)

// minorsUpTo returns the versions that Kubernetes passes on its way to a target. No minor version may be skipped.
func (p *planner) minorsUpTo(target matrix.Version) []matrix.Version {
	var hops []matrix.Version
	last := p.now[kube.Client]
	for _, v := range p.clients[kube.Client].Releases() {
		switch {
		case v.Compare(last) <= 0 || v.SameSeries(last):
		case v.SameSeries(target):
			return append(hops, target)
		case v.Compare(target) < 0:
			hops = append(hops, v)
			last = v
		}
	}
	if len(hops) == 0 && target.Compare(last) > 0 {
		return []matrix.Version{target} // a later patch
	}
	return hops
}

// changesKubernetes reports whether a hop of Kubernetes is still ahead.
func (p *planner) changesKubernetes() bool { return len(p.minorsUpTo(p.lastKubernetes())) > 0 }

// raiseKubernetes plans the hops to a version. reason says which other client needs it, if it is not the plan's target.
func (p *planner) raiseKubernetes(ctx context.Context, target matrix.Version, reason string) {
	hops := p.minorsUpTo(target)
	for i, v := range hops {
		p.keepClusterAPISupported(ctx, v)
		next := p.now.with(kube.Client, v)
		p.clearProviders(ctx, next)
		p.keepNodesInSkew(v, i == 0 && p.now[kube.Client] == p.inventory.Kubernetes)
		step := Step{Kind: p.kindOfHop(kube.Client), Title: "Upgrade the control plane to Kubernetes " + shortName(v)}
		if reason != "" {
			step.Reasons = []string{reason}
		}
		p.hop(ctx, next, step)
	}
	if len(hops) > 0 && p.To.Client == kube.Client && !p.kubelet.IsZero() {
		p.plan.add(Step{Kind: Hop, Title: "Upgrade the nodes to Kubernetes " + shortName(target)})
	}
}

// shortName leaves out a patch number of 0, which stands for any.
func shortName(v matrix.Version) string {
	if v.Patch() == 0 {
		return series(v)
	}
	return fmt.Sprintf("%s.%d", series(v), v.Patch())
}

// keepNodesInSkew upgrades the nodes if the next control plane would be too far ahead of the oldest.
// Before the first hop that is something in the way. Later it is a part of the upgrade.
func (p *planner) keepNodesInSkew(next matrix.Version, isFirstHop bool) {
	text, _ := p.clients[kube.Client].Fact(p.kubelet, "skew.kubelet-minors")
	most, err := strconv.ParseUint(text, 10, 64)
	if p.kubelet.IsZero() || err != nil || next.Minor() <= p.kubelet.Minor()+most {
		return
	}
	step := Step{
		Kind: p.kindOfHop(kube.Client), Title: "Upgrade the nodes to Kubernetes " + series(p.now[kube.Client]),
		Reasons: []string{fmt.Sprintf("a kubelet of %s may be at most %d minor versions behind the API server", series(p.kubelet), most)},
	}
	if isFirstHop {
		step.Kind = Change
	}
	p.plan.add(step)
	p.kubelet = p.now[kube.Client]
}

// supportedKubernetes returns the versions of Kubernetes on which a version of a client is documented to run.
func (p *planner) supportedKubernetes(client string, v matrix.Version) matrix.Set {
	supported := matrix.All()
	if text, has := p.clients[client].Fact(v, "kubernetes.minimum"); has {
		minimum, _ := matrix.ParseVersion(text)
		supported = matrix.AtLeast(minimum)
	}
	if text, has := p.clients[client].Fact(v, "kubernetes.documented"); has {
		documented, _ := matrix.ParseSet(text)
		supported = supported.Intersect(documented)
	}
	return supported
}

// kubernetesFloor returns the lowest Kubernetes that a version of a client supports.
func (p *planner) kubernetesFloor(client string, v matrix.Version) matrix.Version {
	return p.clients[kube.Client].Minimum(p.supportedKubernetes(client, v))
}

// needKubernetesFor raises Kubernetes to what a version of a client needs, and reports whether it had to.
func (p *planner) needKubernetesFor(ctx context.Context, client string, v matrix.Version, name string) bool {
	floor := p.kubernetesFloor(client, v)
	if len(p.minorsUpTo(floor)) == 0 {
		return false
	}
	p.raiseKubernetes(ctx, floor, fmt.Sprintf("%s %s needs Kubernetes %s or newer", name, v, shortName(floor)))
	return true
}

// stopsOnTheWay returns, highest first, where a client may stop between its version and a target:
// the target itself, and the last patch of each series below it.
func (p *planner) stopsOnTheWay(client string, target matrix.Version, published []matrix.Version) []matrix.Version {
	stops := []matrix.Version{target}
	for _, v := range slices.Backward(published) {
		if v.Compare(target) < 0 && v.Compare(p.now[client]) > 0 && !v.SameSeries(stops[len(stops)-1]) && !v.SameSeries(p.now[client]) {
			stops = append(stops, v)
		}
	}
	return stops
}
