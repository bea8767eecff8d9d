package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// chartUpgrade is a helm upgrade that might be offered.
type chartUpgrade struct {
	*release

	content  installed.Content // as it is stored now
	from, to matrix.Version
}

// dryRun is what an upgrade would do in the cluster of the model.
type dryRun struct {
	rendering

	report   *result.Report
	crdFiles []crdFile  // those of crds/ that bring a kind which the objects need
	apis     customAPIs // what is served once they are applied
	refusal  string     // why an object's kind would still not be served
}

// rehearse renders an upgrade. If it needs CRDs from the chart's crds/, it renders it again with those installed,
// since a chart may look at what is served.
func (p *planner) rehearse(ctx context.Context, r *release, content *installed.Content, previous *releases.Release) (*dryRun, error) {
	d := &dryRun{apis: p.apis}
	for {
		run, report, err := p.judgeOf(r).Serving(d.apis).Chart(ctx, content, previous)
		if err != nil {
			return nil, err
		}
		d.report = report
		d.rendering = renderingAt(run.Set, p.seenBy(r, p.now))
		missing := p.unserved(d.objects, d.apis)
		if r.Argo != nil { // it applies CRDs before it looks their kinds up
			missing = p.unserved(missing, customAPIs{}.with(storageVersions(d.objects)))
		}
		if len(missing) == 0 {
			return d, nil
		}
		files, before := crdFilesOf(run.Set), len(d.crdFiles)
		for _, file := range files {
			isTaken := slices.ContainsFunc(d.crdFiles, func(other crdFile) bool { return other.name == file.name })
			if file.name != "" && !isTaken && definesAny(file.objects, missing...) {
				d.crdFiles = append(d.crdFiles, file)
			}
		}
		if len(d.crdFiles) == before {
			d.refusal = whyUnserved(missing[0], d.objects, files)
			return d, nil
		}
		d.apis = p.apis.with(storageVersions(objectsOf(d.crdFiles)))
	}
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
	chart, err := u.source.open(ctx, u.to)
	if err != nil {
		return trial{}, err
	}
	if err := content.SetChart(chart); err != nil {
		return trial{}, err
	}
	now, after := p.seenBy(u.release, p.now), p.seenBy(u.release, after)
	d, err := p.rehearse(ctx, u.release, &content, previous)
	if err != nil {
		return trial{}, err
	}
	if u.Argo == nil { // what Helm renders before the hop is what it will find stored after it
		content.Manifest = d.manifest
	}
	stored, err := p.judgeOf(u.release).Stored(ctx, &content)
	if err != nil {
		return trial{}, err
	}
	row := rowOf(content.Chart, u.to)
	found := findingsOf(d.report)
	// The stored objects were judged as rendered ones, where made-up values are known to be that.
	found = append(found, findingsOf(stored).where(func(f result.Finding) bool { return f.Client != "" })...)
	t := trial{version: u.to, tooOld: len(found.errors().newAt(now, after)) > 0}
	t.tooOld = t.tooOld || len(newObjections(objections(row, now, p.chartVersion), objections(row, after, p.chartVersion))) > 0
	fresh := found.at(now).without(u.found.at(now))
	refused := append(found.at(now).where(stopsHelm), fresh.where(func(f result.Finding) bool {
		return f.Severity == result.Error || slices.Contains(failsAsUpgrade, f.Rule)
	})...)
	applied := slices.Concat(objectsOf(d.crdFiles), d.objects)
	migrations, dropped := p.storageChanges(applied)
	foreign := p.foreignCRD(ctx, u, d.objects)
	unmet := newObjections(p.chartObjections(u.release, u.row, p.now), p.chartObjections(u.release, row, p.now))
	switch {
	case len(refused) > 0:
		t.refusal = refused.lines()[0]
	case d.refusal != "":
		t.refusal = d.refusal
	case len(unmet) > 0:
		t.refusal = unmet[0]
	case foreign != "":
		t.refusal = foreign
	case dropped != "":
		t.refusal = dropped
	case len(d.objects) == 0 && (strings.TrimSpace(u.content.Manifest) != "" || len(u.renders) > 0):
		t.refusal = "it could not be rendered with the release's values"
	}
	steps := u.source.upgradeSteps(p, u, d.crdFiles)
	step := &steps[len(steps)-1]
	// The step's command does not reuse the old chart's defaults.
	step.Warnings = fresh.warnings().where(func(f result.Finding) bool { return f.Rule != "chart-reuse-values-fails" }).lines()
	step.Warnings = append(step.Warnings, p.hookWarnings(d.rendering, d.apis)...)
	for _, entry := range d.report.NotChecked {
		step.Warnings = append(step.Warnings, fmt.Sprintf("not checked: %s: %s", entry.What, entry.Reason))
	}
	crds, ownCRDs := storageVersions(applied), storageVersions(d.objects)
	t.apply = func(reasons []string) {
		p.unlock(u.release)
		p.migrate(migrations)
		step.Reasons = reasons
		step.Warnings = append(u.stateWarnings(), step.Warnings...)
		for _, each := range steps {
			p.plan.add(each)
		}
		u.version = u.to
		u.found = found
		u.row = row
		u.settled, u.upgraded = true, true
		p.updateCRDs(crds)
		for name := range ownCRDs {
			p.crdOwners[name] = u.String()
		}
	}
	return t, nil
}
