package plan

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/matrix"
)

// argoJobs judge the charts of Argo CD's Applications. Where one cannot be had, its objects stand in for it, as they were applied.
func (p *planner) argoJobs() []func(context.Context) {
	if !p.changesKubernetes() {
		return nil
	}
	var jobs []func(context.Context)
	for _, chart := range p.inventory.ArgoCharts {
		r := &release{Release: chart}
		p.releases = append(p.releases, r)
		jobs = append(jobs, func(ctx context.Context) {
			if err := p.surveyArgoChart(ctx, r); err != nil {
				p.list(result.Unchecked{File: r.Path(), What: installed.ChartRendering, Reason: err.Error()}, false)
			}
		})
	}
	return jobs
}

func (p *planner) surveyArgoChart(ctx context.Context, r *release) error {
	content, err := p.open(ctx, r)
	if err != nil {
		return err
	}
	r.row = rowOf(content.Chart, r.version)
	run, report, err := p.judgeOf(r).Chart(ctx, content, nil)
	if err != nil {
		return err
	}
	now := p.seenBy(r, p.now)
	r.found = findingsOf(report)
	r.renders = map[[2]string]bool{}
	for _, o := range renderingAt(run.Set, now).objects {
		r.renders[[2]string{o.Kind, o.Name}] = true
	}
	if isPartial(run.Set, r.found, now) {
		p.list(result.Unchecked{File: r.Path(), What: installed.ChartRendering, Reason: "the rendering stops"}, true)
	}
	return nil
}

// leaveObjectsToCharts takes the objects out of the model that an Application's chart was seen to render.
// Argo CD renders it anew for each sync, so how they were last applied does not matter.
func (p *planner) leaveObjectsToCharts() {
	for _, r := range p.releases {
		if len(r.renders) > 0 {
			owner := r.Title()
			p.objects = slices.DeleteFunc(p.objects, func(o *object) bool { return o.Owner == owner && r.renders[[2]string{o.Resource.Kind, o.Name}] })
		}
	}
}

// argoUpgradeStep completes the step for a chart that Argo CD renders.
func (p *planner) argoUpgradeStep(step Step, r *release, to matrix.Version) Step {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value string `json:"value"`
	}
	patch, _ := json.Marshal([]operation{{"add", "/" + strings.Join(r.Argo.Field, "/"), to.Text()}}) // only strings
	step.Commands = []string{p.command("--context", "kubectl", "patch", "applications.argoproj.io", r.Name, "--namespace", r.Namespace, "--type", "json", "--patch", string(patch))}
	step.Advice = setAtOwner(strings.Join(r.Argo.Field, "."), r.Argo.Owner)
	if !r.Argo.Automated {
		step.Advice = append(step.Advice, "Then sync the Application.")
	}
	return step
}
