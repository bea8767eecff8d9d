package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// release is a Helm release in the model, or a chart that Argo CD renders. It keeps no chart, since a cluster may have hundreds.
type release struct {
	*installed.Release

	chart   string
	version matrix.Version
	found   findings        // in what is stored, and in what the chart renders
	row     *record.Release // what the chart's own record says of it; may be nil
	source  *chartSource    // nil until it has been looked for

	foundPending findings // see surveyPending
	settled      bool     // a step has given it a new revision
	upgraded     bool     // and that step was an upgrade

	renders map[[2]string]bool // the kinds and names of the objects in a chart of Argo CD
}

// seenBy returns versions with the Helm that upgrades a release: the user's, the one in Flux, or an unknown one in Argo CD.
func (p *planner) seenBy(r *release, v versions) versions {
	if r.Argo != nil {
		return v.with(helm.Client, matrix.Version{})
	}
	if r.Flux == nil {
		return v
	}
	var embedded matrix.Version
	if !v[flux.Client].IsZero() {
		text, _ := p.clients[flux.Client].Fact(v[flux.Client], "embeds.helm")
		embedded, _ = matrix.ParseVersion(text)
	}
	return v.with(helm.Client, embedded)
}

// judgeOf returns the judge for a release, which also asks about each Helm that the release meets on the way.
func (p *planner) judgeOf(r *release) *installed.Judge {
	asked := slices.Clone(p.way)
	stops := []versions{p.now, p.now.with(p.To.Client, p.To.Exact)}
	if p.To.Client == flux.Client {
		for _, v := range p.stopsOnTheWay(flux.Client, p.To.Exact, p.clients[flux.Client].Releases()) {
			stops = append(stops, p.now.with(flux.Client, v))
		}
	}
	for _, stop := range stops {
		if v := p.seenBy(r, stop)[helm.Client]; !v.IsZero() {
			asked = append(asked, engine.Exactly(helm.Client, v))
		}
	}
	return p.judge.For(asked...).Serving(p.apis)
}

func (p *planner) releaseJobs() []func(context.Context) {
	var jobs []func(context.Context)
	for _, stored := range p.inventory.Releases {
		r := &release{Release: stored}
		p.releases = append(p.releases, r)
		jobs = append(jobs, func(ctx context.Context) {
			if err := p.surveyRelease(ctx, r); err != nil {
				p.notChecked(r.Title(), err)
			}
		})
	}
	return jobs
}

// open returns what a release holds in the cluster. The chart of an Argo CD Application comes from its source.
func (p *planner) open(ctx context.Context, r *release) (*installed.Content, error) {
	content, err := r.Open()
	if err != nil {
		return nil, err
	}
	if r.chart == "" {
		r.chart, r.version = content.ChartName, content.ChartVersion
	}
	if r.Argo == nil {
		return content, nil
	}
	return content, p.fetchChart(ctx, r, content)
}

// fetchChart gives a release the chart that it has, whole, from where that is published.
func (p *planner) fetchChart(ctx context.Context, r *release, content *installed.Content) error {
	source := p.sourceOf(ctx, r, content)
	if source.err != nil {
		return source.err
	}
	whole, err := source.open(ctx, content.ChartVersion)
	if err != nil {
		return err
	}
	return content.SetChart(whole)
}

// rowOf returns what a chart's own record says of a version, or nil.
func rowOf(chart *releases.Release, v matrix.Version) *record.Release {
	published, _, _ := history.Published(chart) // a record only adds to what the files show
	return published.Find(v)
}

func (p *planner) surveyRelease(ctx context.Context, r *release) error {
	content, err := p.open(ctx, r)
	if err != nil {
		return err
	}
	r.row = rowOf(content.Chart, r.version)
	judge := p.judgeOf(r)
	stored, err := judge.Stored(ctx, content)
	if err != nil {
		return err
	}
	r.found = findingsOf(stored)
	if err := r.surveyPending(ctx, judge); err != nil {
		p.notChecked("the pending revision of the Helm release "+r.String(), err)
	}
	if content.LacksSubcharts {
		_ = p.fetchChart(ctx, r, content) // listGaps tells of the subcharts that are still lacking
	}
	run, rendered, err := judge.Chart(ctx, content, nil)
	if err != nil {
		return err
	}
	r.found = append(r.found, findingsOf(rendered)...)
	p.listGaps(r, content, isPartial(run.Set, findingsOf(rendered), p.seenBy(r, p.now)) || lacksOwnObjects(rendered))
	return nil
}

// lacksOwnObjects reports whether the missing subcharts of a stored chart have kept its own templates from rendering.
func lacksOwnObjects(report *result.Report) bool {
	return slices.ContainsFunc(report.NotChecked, func(entry result.Unchecked) bool { return entry.What == installed.ChartRendering })
}

// listGaps lists what is not known of the rendering of a release's chart.
func (p *planner) listGaps(r *release, content *installed.Content, stops bool) {
	gap := result.Unchecked{File: r.Path(), What: installed.ChartRendering, Reason: `the rendering stops; "compatctl scan cluster:" says where`}
	switch {
	case content.LacksSubcharts:
		gap.Reason = "Helm stores a chart without its subcharts; run helm repo add, or give --chart"
		if !stops {
			gap.What = installed.SubchartRendering
		}
	case !stops:
		return
	}
	// For Kubernetes, the stored objects of a subchart stand in for it. Only its templates can tell whether another Helm takes it.
	p.list(gap, p.changesHelmOf(r) || stops && p.changesKubernetes())
}

// changesHelmOf reports whether the plan leads to another Helm for a release.
func (p *planner) changesHelmOf(r *release) bool {
	return p.seenBy(r, p.now)[helm.Client].Compare(p.seenBy(r, p.now.with(p.To.Client, p.To.Exact))[helm.Client]) != 0
}

// isUnmappable reports whether a finding is of an API in a stored manifest, which Helm must map to upgrade the release.
func isUnmappable(f result.Finding) bool {
	return f.Rule == installed.NotServedRule && strings.Contains(f.File, "/stored/")
}

// mendWhatIsAlreadyBroken deals with the APIs that the cluster has already lost.
func (p *planner) mendWhatIsAlreadyBroken() {
	for _, r := range p.releases {
		p.mapAPIs(r)
	}
	for _, o := range p.objects {
		for _, f := range o.found.errors().at(p.now).where(isAboutAPI) {
			p.plan.notice(fmt.Sprintf("%s was last applied in an API that is already gone: %s", o, f.Message))
		}
	}
}

// mapAPIs adds a step for a release that Helm can no longer upgrade.
func (p *planner) mapAPIs(r *release) {
	gone := r.found.errors().at(p.now).where(isUnmappable)
	if len(gone) == 0 {
		return
	}
	step := Step{
		Kind: Change, Title: "Repair the stored manifest of the Helm release " + r.String(), Reasons: gone.lines(),
		Commands: []string{p.mapCommand(r)},
		Advice:   []string{"Until then Helm can neither upgrade nor uninstall it. The command is that of the plugin helm-mapkubeapis."},
	}
	if r.Last() != r.HelmRevision {
		step.Advice = append(step.Advice, fmt.Sprintf(
			"The plugin repairs only the last revision, and %s. First delete Helm's records of the revisions after %d.", r.state(), r.Revision))
	}
	p.plan.add(step)
	r.settled = true
	r.foundPending = nil
	r.found = r.found.without(gone)
}

func (p *planner) mapCommand(r *release) string {
	return p.helmCommand(r, "helm", "mapkubeapis", r.Name)
}

// helmCommand completes a command line with where Helm keeps a release.
func (p *planner) helmCommand(r *release, words ...string) string {
	line := p.command("--kube-context", append(words, "--namespace", r.Namespace)...)
	if r.InConfigMap {
		return "HELM_DRIVER=configmap " + line
	}
	return line
}

// releaseOfChart returns the first release of a chart in the model, or nil.
func (p *planner) releaseOfChart(name string) *release {
	if i := slices.IndexFunc(p.releases, func(r *release) bool { return r.chart == name }); i >= 0 {
		return p.releases[i]
	}
	return nil
}

func (p *planner) chartVersion(name string) matrix.Version {
	if r := p.releaseOfChart(name); r != nil {
		return r.version
	}
	return matrix.Version{}
}

func (p *planner) chartObjections(r *release, row *record.Release, at versions) map[string]string {
	return objections(row, p.seenBy(r, at), p.chartVersion)
}

// clearReleases upgrades each release that a hop would break.
func (p *planner) clearReleases(ctx context.Context, next versions) {
	for _, r := range p.releases {
		if gone := r.foundPending.newAt(p.now, next); len(gone) > 0 {
			p.mapAPIs(r)
			p.unlock(r, gone.lines()...)
		}
		broken := r.found.errors().newAt(p.seenBy(r, p.now), p.seenBy(r, next))
		reasons := append(broken.lines(), newObjections(p.chartObjections(r, r.row, p.now), p.chartObjections(r, r.row, next))...)
		if len(reasons) == 0 || ctx.Err() != nil {
			continue
		}
		p.mapAPIs(r)
		failure := p.upgrade(ctx, &chartSearch{p: p, r: r, next: next}, matrix.All(), reasons, nil)
		if failure == "" {
			continue
		}
		step := Step{
			Kind: Unresolved, Title: fmt.Sprintf("Upgrade or remove %s (%s %s)", r.Title(), r.chart, r.version.Text()),
			Reasons: reasons, Advice: []string{failure},
		}
		if len(broken) > 0 && len(broken.where(isUnmappable)) == len(broken) {
			step.Advice = append(step.Advice, "The chart itself renders for the new version. So you may also go on, and then run: "+p.mapCommand(r))
		}
		p.plan.add(step)
	}
}

// raiseHelm plans the one hop to a version of Helm. Any Helm 3 or 4 reads what the others have stored.
func (p *planner) raiseHelm(ctx context.Context, target matrix.Version) {
	if now := p.now[helm.Client]; !now.IsZero() && target.Compare(now) <= 0 {
		return
	}
	if p.now[helm.Client].IsZero() {
		p.plan.notice("the upgrades of charts were checked only for the new Helm; say which you have now with --client helm@VERSION")
	}
	p.hop(ctx, p.now.with(helm.Client, target), Step{Kind: Hop, Title: "Switch to Helm " + target.String()})
}
