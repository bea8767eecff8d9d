package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// release is a Helm release in the model. It keeps no chart, since a cluster may have hundreds.
type release struct {
	*installed.Release

	chart   string
	version matrix.Version
	found   findings        // in what is stored, and in what the chart renders
	row     *record.Release // what the chart's own record says of it; may be nil
	source  *chartSource    // nil until it has been looked for
}

// seenBy returns versions with the Helm that upgrades a release: the user's, or the one in Flux.
func (p *planner) seenBy(r *release, v versions) versions {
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
	asked := slices.DeleteFunc(slices.Clone(p.way), func(r matrix.Requirement) bool { return r.Client == flux.Client })
	stops := []versions{p.now, p.now.with(p.To.Client, p.To.Exact)}
	if p.To.Client == flux.Client {
		for _, v := range p.stopsOnTheWay(flux.Client, p.To.Exact, p.clients[flux.Client].Releases()) {
			stops = append(stops, p.now.with(flux.Client, v))
		}
	}
	for _, stop := range stops {
		if v := p.seenBy(r, stop)[helm.Client]; !v.IsZero() {
			asked = append(asked, installed.Exactly(helm.Client, v))
		}
	}
	return p.judge.For(asked...)
}

func (p *planner) releaseJobs() []func(context.Context) {
	var jobs []func(context.Context)
	for _, stored := range p.inventory.Releases {
		r := &release{Release: stored}
		p.releases = append(p.releases, r)
		jobs = append(jobs, func(ctx context.Context) {
			if err := p.surveyRelease(ctx, r); err != nil {
				p.notChecked("the Helm release "+r.String(), err)
			}
		})
	}
	return jobs
}

func (p *planner) surveyRelease(ctx context.Context, r *release) error {
	content, err := r.Open()
	if err != nil {
		return err
	}
	r.chart, r.version = content.ChartName, content.ChartVersion
	published, _, _ := history.Published(content.Chart) // a record only adds to what the files show
	r.row = published.Find(r.version)
	judge := p.judgeOf(r)
	stored, err := judge.Stored(ctx, content)
	if err != nil {
		return err
	}
	r.found = findingsOf(stored)
	if content.LacksSubcharts {
		if source := p.sourceOf(ctx, r, content); source.err == nil {
			if whole, err := source.open(ctx, r.version); err == nil {
				content.Chart, content.LacksSubcharts = whole, false
			}
		}
	}
	_, rendered, err := judge.Chart(ctx, content, nil)
	if err != nil {
		return err
	}
	r.found = append(r.found, findingsOf(rendered)...)
	p.lock.Lock()
	defer p.lock.Unlock()
	for _, entry := range rendered.NotChecked {
		if entry.File == r.Path() {
			p.plan.NotChecked = append(p.plan.NotChecked, entry)
			// Only the chart can tell whether another Helm takes it. For Kubernetes, the stored manifest tells the most.
			p.incomplete = p.incomplete || p.To.Client == helm.Client && r.Flux == nil
		}
	}
	return nil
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
	p.plan.add(Step{
		Kind: Change, Title: "Repair the stored manifest of the Helm release " + r.String(), Reasons: gone.lines(),
		Commands: []string{p.mapCommand(r)},
		Advice:   []string{"Until then Helm can neither upgrade nor uninstall it. The command is that of the plugin helm-mapkubeapis."},
	})
	r.found = r.found.without(gone)
}

func (p *planner) mapCommand(r *release) string {
	return p.command("--kube-context", "helm", "mapkubeapis", r.Name, "--namespace", r.Namespace)
}

// chartVersion returns the version of the first release of a chart in the model.
func (p *planner) chartVersion(name string) matrix.Version {
	if i := slices.IndexFunc(p.releases, func(r *release) bool { return r.chart == name }); i >= 0 {
		return p.releases[i].version
	}
	return matrix.Version{}
}

func (p *planner) chartObjections(r *release, row *record.Release, at versions) map[string]string {
	return objections(row, p.seenBy(r, at), p.chartVersion)
}

// clearReleases upgrades each release that a hop would break.
func (p *planner) clearReleases(ctx context.Context, next versions) {
	for _, r := range p.releases {
		broken := r.found.errors().newAt(p.seenBy(r, p.now), p.seenBy(r, next))
		reasons := append(broken.lines(), newObjections(p.chartObjections(r, r.row, p.now), p.chartObjections(r, r.row, next))...)
		if len(reasons) == 0 || ctx.Err() != nil {
			continue
		}
		p.mapAPIs(r)
		upgrades, failure := p.findChart(ctx, r, next)
		if len(upgrades) > 0 {
			applyAll(upgrades, reasons)
			continue
		}
		step := Step{
			Kind: Unresolved, Title: fmt.Sprintf("Upgrade or remove the Helm release %s (%s %s)", r, r.chart, r.version.Text()),
			Reasons: reasons, Advice: []string{failure},
		}
		if len(broken) > 0 && len(broken.where(isUnmappable)) == len(broken) {
			step.Advice = append(step.Advice, "The chart itself renders for the new version. So you may also go on, and then run: "+p.mapCommand(r))
		}
		p.plan.add(step)
	}
}

// findChart returns the upgrades that take a release past a hop, or a sentence on why there are none.
func (p *planner) findChart(ctx context.Context, r *release, next versions) ([]trial, string) {
	content, err := r.Open()
	if err != nil {
		return nil, sentence(err.Error())
	}
	source := p.sourceOf(ctx, r, content)
	if source.err != nil {
		return nil, sentence(source.err.Error())
	}
	s := &search{installed: r.version, record: source.record(ctx)}
	s.check = func(from, to matrix.Version, acrossHop bool) trial {
		p.Progress(fmt.Sprintf("trying %s %s for the release %s", r.chart, to.Text(), r))
		after := p.now
		if acrossHop {
			after = next
		}
		t, err := p.tryChart(ctx, chartUpgrade{r, *content, from, to}, after)
		if err != nil {
			return trial{version: to, refusal: err.Error()}
		}
		return t
	}
	before := p.chartObjections(r, r.row, p.now)
	for _, v := range source.versions() {
		row := s.record.Find(v)
		objected := len(newObjections(before, p.chartObjections(r, row, p.now))) > 0 || len(newObjections(before, p.chartObjections(r, row, next))) > 0
		// The installed release counts too: what it renders may have changed with the cluster since it was stored.
		if order := v.Compare(r.version); order >= 0 && !objected && !isWithdrawn(s.record, v) && (order == 0 || !strings.Contains(v.Text(), "-")) {
			s.candidates = append(s.candidates, v)
		}
	}
	upgrades, failure := s.run()
	return upgrades, sentence(strings.TrimSuffix(fmt.Sprintf("no release in %s was found that works on both sides of the hop; %s", source, failure), "; "))
}

// chartUpgrade is a helm upgrade that might be offered.
type chartUpgrade struct {
	*release

	content  installed.Content // as it is stored now
	from, to matrix.Version
}

// failsAsUpgrade holds the rules whose findings stop a helm upgrade even where, in a major step, they are only warnings.
var failsAsUpgrade = []string{"immutable-field-changed"}

// tryChart checks an upgrade that is made now, and must still hold with the versions after.
func (p *planner) tryChart(ctx context.Context, u chartUpgrade, after versions) (trial, error) {
	previous, err := u.source.open(ctx, u.from)
	if err != nil {
		previous = u.content.Chart // the repository has dropped it
	}
	content := u.content
	content.LacksSubcharts = false
	if content.Chart, err = u.source.open(ctx, u.to); err != nil {
		return trial{}, err
	}
	judge, now, after := p.judgeOf(u.release), p.seenBy(u.release, p.now), p.seenBy(u.release, after)
	run, rendered, err := judge.Chart(ctx, &content, previous)
	if err != nil {
		return trial{}, err
	}
	// What Helm renders before the hop is what it will find stored after it.
	var objects []*artifact.Object
	content.Manifest, objects = manifestAt(run.Set, now)
	stored, err := judge.Stored(ctx, &content)
	if err != nil {
		return trial{}, err
	}
	own, _, _ := history.Published(content.Chart)
	row := own.Find(u.to)
	found := findingsOf(rendered)
	// The stored objects were judged as rendered ones, where made-up values are known to be that.
	found = append(found, findingsOf(stored).where(func(f result.Finding) bool { return f.Client != "" })...)
	t := trial{version: u.to, tooOld: len(found.errors().newAt(now, after)) > 0}
	t.tooOld = t.tooOld || len(newObjections(objections(row, now, p.chartVersion), objections(row, after, p.chartVersion))) > 0
	fresh := found.at(now).without(u.found.at(now))
	refused := fresh.where(func(f result.Finding) bool {
		return f.Severity == result.Error || slices.Contains(failsAsUpgrade, f.Rule)
	})
	migrations, dropped := p.storageChanges(objects)
	switch {
	case len(refused) > 0:
		t.refusal = refused.lines()[0]
	case dropped != "":
		t.refusal = dropped
	case len(objects) == 0 && strings.TrimSpace(u.content.Manifest) != "":
		t.refusal = "it could not be rendered with the release's values"
	}
	step := u.source.upgradeStep(p, u.release, u.from, u.to)
	step.Warnings = fresh.warnings().lines()
	for _, entry := range rendered.NotChecked {
		step.Warnings = append(step.Warnings, fmt.Sprintf("not checked: %s: %s", entry.What, entry.Reason))
	}
	storage := storageVersions(objects)
	t.apply = func(reasons []string) {
		p.migrate(migrations)
		step.Reasons = reasons
		p.plan.add(step)
		u.release.version, u.release.found, u.release.row = u.to, found, row
		maps.Copy(p.crds, p.afterUpdate(storage))
	}
	return t, nil
}

// manifestAt returns what Helm stores of a chart when it runs with some versions, and the objects in that.
func manifestAt(set *artifact.Set, at versions) (string, []*artifact.Object) {
	var chosen *artifact.Variant
	for _, v := range set.Units[0].Variants {
		fits := v.Use == artifact.Required && v.VersionsOf(kube.Client).Contains(at[kube.Client])
		if helmVersion := at[helm.Client]; fits && (helmVersion.IsZero() || v.VersionsOf(helm.Client).Contains(helmVersion)) {
			if chosen == nil || len(v.Documents) > len(chosen.Documents) {
				chosen = v
			}
		}
	}
	if chosen == nil {
		return "", nil
	}
	var text strings.Builder
	var objects []*artifact.Object
	for _, d := range chosen.Documents {
		if len(d.Objects) > 0 && len(helm.HookEvents(d.Objects[0])) == 0 {
			text.WriteString("---\n" + d.Text + "\n")
			objects = append(objects, d.Objects...)
		}
	}
	return text.String(), objects
}

// raiseHelm plans the one hop to a version of Helm. Any Helm 3 or 4 reads what the others have stored.
func (p *planner) raiseHelm(ctx context.Context, target matrix.Version) {
	if now := p.now[helm.Client]; !now.IsZero() && target.Compare(now) <= 0 {
		return
	}
	if p.now[helm.Client].IsZero() {
		p.plan.notice("the upgrades of charts were checked only for the new Helm; say which you have now with --client helm@VERSION or helm@installed")
	}
	p.hop(ctx, p.now.with(helm.Client, target), Step{Kind: Hop, Title: "Switch to Helm " + target.String()})
}
