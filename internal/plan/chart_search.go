package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/matrix"
)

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
	// The step's command does not reuse the old chart's defaults.
	step.Warnings = fresh.warnings().where(func(f result.Finding) bool { return f.Rule != "chart-reuse-values-fails" }).lines()
	for _, entry := range rendered.NotChecked {
		step.Warnings = append(step.Warnings, fmt.Sprintf("not checked: %s: %s", entry.What, entry.Reason))
	}
	storage := storageVersions(objects)
	t.apply = func(reasons []string) {
		p.migrate(migrations)
		step.Reasons = reasons
		p.plan.add(step)
		u.version = u.to
		u.found = found
		u.row = row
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
