package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Clients are those for which a plan can be made.
var Clients = []string{kube.Client, capi.Clusterctl, helm.Client, flux.Client}

// Request asks for a plan.
type Request struct {
	Source string // cluster:[CONTEXT]
	To     matrix.Requirement
	// Present gives versions that the cluster does not show: that of Helm, or of a Flux without its labels.
	Present []matrix.Requirement
	// Charts says where charts are published, by NAMESPACE/RELEASE, or by the chart's name.
	Charts   map[string]string
	Policy   *matrix.Policy
	Opener   *releases.Opener
	Progress func(string) // may be called from several goroutines
}

// versions holds the version of each of Clients. That of clusterctl is the core provider's. An unknown one is absent.
type versions map[string]matrix.Version

func (v versions) with(client string, version matrix.Version) versions {
	other := maps.Clone(v)
	other[client] = version
	return other
}

// planner makes one plan.
type planner struct {
	Request

	plan      *Plan
	inventory *installed.Inventory
	judge     *installed.Judge
	way       []matrix.Requirement // see versionsOnTheWay
	clients   map[string]*matrix.Client

	// The model of the cluster after the steps so far.
	now       versions
	kubelet   matrix.Version
	releases  []*release
	objects   []*object
	providers []*provider
	crds      map[string]artifact.LiveCRD
	crdOwners map[string]string // by the name of a CRD, as installed.CRD.Release
	apis      customAPIs
	stuckCore matrix.Version // a Cluster API for which a step has said that no successor was found

	lock       sync.Mutex // for notChecked
	incomplete bool       // something that may be in the way was not checked
}

// Make reads the cluster and plans its way. An error means that it could not tell.
func Make(ctx context.Context, request Request) (*Plan, error) {
	p := &planner{Request: request, clients: map[string]*matrix.Client{}, now: versions{}}
	if err := p.readRequest(); err != nil {
		return nil, err
	}
	var err error
	if p.inventory, err = installed.Read(ctx, request.Source, request.Progress); err != nil {
		return nil, err
	}
	if err := p.start(); err != nil {
		return nil, err
	}
	if err := p.survey(ctx); err != nil {
		return nil, err
	}
	switch target := p.To.Exact; p.To.Client {
	case kube.Client:
		p.mendWhatIsAlreadyBroken()
		p.raiseKubernetes(ctx, target, "")
	case capi.Clusterctl:
		p.raiseClusterAPI(ctx, target, "")
	case helm.Client:
		p.raiseHelm(ctx, target)
	case flux.Client:
		p.raiseFlux(ctx, target)
	}
	p.conclude()
	return p.plan, ctx.Err()
}

func (p *planner) readRequest() (err error) {
	for _, name := range Clients {
		if p.clients[name], err = p.Policy.Matrix().Client(name); err != nil {
			return err
		}
	}
	client, target := p.clients[p.To.Client], p.To.Exact
	switch {
	case client == nil:
		return fmt.Errorf("--to: a plan is for %s, and not for %q", strings.Join(Clients, ", "), p.To.Client)
	case target.IsZero():
		return fmt.Errorf("--to takes one version, such as %s@%s, and not a range", client.Name(), series(client.Newest()))
	case !client.Known().Contains(target):
		return fmt.Errorf("--to: %s %s is older than the data, which starts at %s", client.Name(), target.Text(), client.Releases()[0])
	case client.JudgedAs(target) != target:
		return fmt.Errorf("--to: %s %s is newer than the data, which ends at %s; use a newer compatctl", client.Name(), target.Text(), series(client.Newest()))
	}
	for _, present := range p.Present {
		if present.Exact.IsZero() || present.Client != helm.Client && present.Client != flux.Client {
			return errors.New("--client takes the one version of helm or flux that you have now; the cluster tells the others")
		}
		p.now[present.Client] = present.Exact
	}
	return nil
}

// start sets up the model, and checks that the target lies ahead of it.
func (p *planner) start() error {
	inventory, client, target := p.inventory, p.clients[p.To.Client], p.To.Exact
	p.now[kube.Client] = inventory.Kubernetes
	p.kubelet = inventory.Kubelet
	if core := inventory.Core(); !core.IsZero() {
		p.now[capi.Clusterctl] = core
	}
	if p.now[flux.Client].IsZero() && !inventory.Flux.Version.IsZero() {
		p.now[flux.Client] = inventory.Flux.Version
	}
	p.apis = inventory.CustomAPIs()
	p.crds, p.crdOwners = map[string]artifact.LiveCRD{}, map[string]string{}
	for _, crd := range inventory.CRDs {
		p.crds[crd.Name] = crd.LiveCRD
		p.crdOwners[crd.Name] = crd.Release
	}
	from := p.now[client.Name()]
	switch {
	case from.IsZero() && client.Name() == capi.Clusterctl:
		return p.cannotSee("core provider of Cluster API from clusterctl or the Cluster API Operator")
	case client.Name() == flux.Client && !inventory.Flux.Installed:
		return p.cannotSee("CRDs of Flux")
	case from.IsZero() && client.Name() == flux.Client:
		return errors.New("the CRDs of Flux do not say which version it is; give it with --client flux@VERSION")
	case from.IsZero():
	case !client.Known().Contains(from):
		return fmt.Errorf("the cluster has %s %s, and the data starts at %s", client.DisplayName(), from.Text(), client.Releases()[0])
	case target.Compare(from) < 0 && !target.SameSeries(from):
		return fmt.Errorf("%s is at %s, and a plan cannot go back to %s", client.DisplayName(), from.Text(), target.Text())
	}
	p.plan = &Plan{Schema: schema, Client: client.Name(), To: target.Text(), Steps: []Step{}, Notices: []string{}, title: client.DisplayName()}
	if client.Name() == capi.Clusterctl {
		p.plan.title = clusterAPI
	}
	if !from.IsZero() {
		p.plan.From = from.Text()
	}
	p.way = p.versionsOnTheWay()
	p.judge = installed.NewJudge(inventory, engine.Request{Policy: p.Policy, Opener: p.Opener, Clients: p.way})
	return nil
}

func (p *planner) cannotSee(what string) error {
	if i := slices.IndexFunc(p.inventory.Gaps, func(gap installed.Gap) bool { return gap.Essential }); i >= 0 {
		return fmt.Errorf("no %s could be seen, and %s were not read: %s", what, p.inventory.Gaps[i].What, p.inventory.Gaps[i].Why)
	}
	return fmt.Errorf("the cluster has no %s", what)
}

// versionsOnTheWay returns every version that the model may come to have. Everything is judged once, for all of them.
func (p *planner) versionsOnTheWay() []matrix.Requirement {
	all := []matrix.Requirement{engine.Exactly(kube.Client, p.now[kube.Client])}
	for _, v := range p.minorsUpTo(p.lastKubernetes()) {
		all = append(all, engine.Exactly(kube.Client, v))
	}
	if p.To.Client == flux.Client {
		ahead := matrix.AtLeast(p.now[flux.Client]).Minus(matrix.AtLeast(p.To.Exact)).Union(p.To.Versions)
		all = append(all, matrix.Requirement{Client: flux.Client, Versions: ahead})
	}
	return all
}

// lastKubernetes returns the highest version of Kubernetes that the plan may need.
func (p *planner) lastKubernetes() matrix.Version {
	if p.To.Client == kube.Client {
		return p.To.Exact
	}
	return p.kubernetesFloor(p.To.Client, p.To.Exact)
}

// survey judges all that is installed.
func (p *planner) survey(ctx context.Context) error {
	p.plan.NotChecked = installed.Unchecked(p.inventory.Gaps)
	p.incomplete = slices.ContainsFunc(p.inventory.Gaps, p.mayHideBlocker)
	if _, err := p.judge.Objects(ctx, nil); err != nil { // a fault of the policy file, which each part would meet
		return err
	}
	jobs := p.releaseJobs()
	if p.To.Client != helm.Client {
		jobs = slices.Concat(jobs, p.argoJobs(), p.objectJobs(), p.providerJobs())
	}
	err := installed.InParallel(ctx, len(jobs), p.Progress, func(i int) { jobs[i](ctx) })
	p.leaveObjectsToCharts()
	slices.SortStableFunc(p.plan.NotChecked, func(a, b result.Unchecked) int { return strings.Compare(a.File+a.What, b.File+b.What) })
	return err
}

// mayHideBlocker reports whether a gap matters to this plan. A kind that keeps all its API versions on the way does not.
func (p *planner) mayHideBlocker(gap installed.Gap) bool {
	if gap.Essential {
		return true
	}
	if p.To.Client == flux.Client && strings.HasSuffix(gap.Group, ".fluxcd.io") {
		return true
	}
	server, first, last := p.clients[kube.Client], p.now[kube.Client], p.lastKubernetes()
	return gap.Group != "" && slices.ContainsFunc(server.Capabilities("api."+gap.Group+"/"), func(api string) bool {
		return (gap.Kind == "" || strings.HasSuffix(api, "."+gap.Kind)) && last.Compare(first) > 0 && server.Has(first, api) && !server.Has(last, api)
	})
}

// notChecked lists something that may be in the way, and could not be judged.
func (p *planner) notChecked(what string, why error) {
	p.list(result.Unchecked{What: what, Reason: why.Error()}, true)
}

// list adds to what was not checked.
func (p *planner) list(entry result.Unchecked, mayBeInTheWay bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.incomplete = p.incomplete || mayBeInTheWay
	if !slices.Contains(p.plan.NotChecked, entry) {
		p.plan.NotChecked = append(p.plan.NotChecked, entry)
	}
}

// hop adds the steps that clear the way to other versions, and then the step itself.
func (p *planner) hop(ctx context.Context, next versions, step Step) {
	p.clearWay(ctx, next)
	p.arrive(next, step)
}

func (p *planner) clearWay(ctx context.Context, next versions) {
	p.clearReleases(ctx, next)
	p.clearObjects(ctx, next)
}

// arrive adds the step of a hop whose way is clear, and moves the model.
func (p *planner) arrive(next versions, step Step) {
	step.Warnings = append(step.Warnings, p.risks(next)...)
	p.plan.add(step)
	p.now = next
}

// kindOfHop returns the kind of a step that raises a client, which is a Change if it only makes way for another.
func (p *planner) kindOfHop(client string) Kind {
	if client == p.To.Client {
		return Hop
	}
	return Change
}

func (p *planner) conclude() {
	p.noteLockedReleases()
	p.plan.notice("the cluster has " + p.inventory.Summary())
	switch {
	case p.plan.count(Hop) < len(p.plan.Steps):
		p.plan.Verdict = Blocked
	case p.incomplete:
		p.plan.Verdict = Unknown
	default:
		p.plan.Verdict = Clear
	}
}

// series returns a version as MAJOR.MINOR.
func series(v matrix.Version) string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }
