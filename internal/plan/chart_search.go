package plan

import (
	"context"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/matrix"
)

// findChart returns the upgrades that take a release past a hop, or a sentence on why there are none.
func (p *planner) findChart(ctx context.Context, r *release, next versions) ([]trial, string) {
	content, err := p.open(ctx, r)
	if err != nil {
		return nil, sentence(err.Error())
	}
	if why := p.whyNoUpgrade(ctx, r, content); why != "" {
		return nil, why
	}
	source := p.sourceOf(ctx, r, content)
	if source.err != nil {
		return nil, sentence(source.err.Error())
	}
	s := &search{installed: r.version, record: source.record(ctx)}
	s.check = func(from, to matrix.Version, acrossHop bool) trial {
		p.Progress(fmt.Sprintf("trying %s %s for %s", r.chart, to.Text(), r.Title()))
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
		order := v.Compare(r.version)
		isInReach := order == 0 && r.Argo == nil || order > 0 && !strings.Contains(v.Text(), "-")
		if isInReach && !objected && !isWithdrawn(s.record, v) {
			s.candidates = append(s.candidates, v)
		}
	}
	upgrades, failure := s.run()
	return upgrades, sentence(strings.TrimSuffix(fmt.Sprintf("No release in %s was found that works on both sides of the hop; %s", source, failure), "; "))
}

// whyNoUpgrade returns a sentence if Helm would refuse to upgrade a release to any chart, and else "".
func (p *planner) whyNoUpgrade(ctx context.Context, r *release, content *installed.Content) string {
	if why := p.whyHelmRefuses(r); why != "" || r.upgraded {
		return why
	}
	objects, err := content.Objects(ctx)
	if err != nil {
		return sentence(err.Error())
	}
	if missing := p.unserved(objects, p.apis); len(missing) > 0 {
		return fmt.Sprintf("Helm refuses to upgrade it, since its stored manifest has %s, which the cluster does not serve. Install that API again, and plan again.", kindOf(missing[0]))
	}
	return ""
}
