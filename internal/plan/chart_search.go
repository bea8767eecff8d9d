package plan

import (
	"context"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/installed"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// chartSearch is the upgradable for a release.
type chartSearch struct {
	p    *planner
	r    *release
	next versions

	record *record.Record // set by find; may be nil
}

func (c *chartSearch) name() string { return c.r.chart }

func (c *chartSearch) laterRows() []record.Release { return rowsAfter(c.record, c.r.version) }

func (c *chartSearch) objections(v matrix.Version) map[string]string {
	p, r, row := c.p, c.r, c.record.Find(v)
	return objectionsSince(p.chartObjections(r, r.row, p.now), p.chartObjections(r, row, p.now), p.chartObjections(r, row, c.next))
}

func (c *chartSearch) component(_ context.Context, name string) upgradable {
	if r := c.p.releaseOfChart(name); r != nil {
		return &chartSearch{p: c.p, r: r, next: c.next}
	}
	return nil
}

func (c *chartSearch) find(ctx context.Context, among matrix.Set) ([]trial, string) {
	p, r := c.p, c.r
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
	c.record = source.record(ctx)
	s := &search{installed: r.version, record: c.record}
	s.check = func(from, to matrix.Version, acrossHop bool) trial {
		p.Progress(fmt.Sprintf("trying %s %s for %s", r.chart, to.Text(), r.Title()))
		after := p.now
		if acrossHop {
			after = c.next
		}
		t, err := p.tryChart(ctx, chartUpgrade{r, *content, from, to}, after)
		if err != nil {
			return trial{version: to, refusal: err.Error()}
		}
		return t
	}
	for _, v := range source.versions() {
		// The installed release counts too: what it renders may have changed with the cluster since it was stored.
		order := v.Compare(r.version)
		isInReach := order == 0 && r.Argo == nil || order > 0 && !strings.Contains(v.Text(), "-")
		if isInReach && record.Holds(among, v) && len(c.objections(v)) == 0 && !isWithdrawn(s.record, v) {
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
