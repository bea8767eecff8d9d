package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

// providerSearch is the upgradable for a provider whose catalog has been read.
type providerSearch struct {
	p    *planner
	each *provider
	next versions
}

func (c *providerSearch) name() string { return c.each.label }

func (c *providerSearch) laterRows() []record.Release {
	return rowsAfter(c.each.catalog.Record, c.each.version)
}

func (c *providerSearch) objections(v matrix.Version) map[string]string {
	return c.objectionsIn(v, c.p.now, c.next)
}

// objectionsIn returns what newly speaks against a release in any of some clusters.
func (c *providerSearch) objectionsIn(v matrix.Version, clusters ...versions) map[string]string {
	before := c.p.providerObjections(c.each, c.each.version, c.p.now)
	delete(before, "the contract")
	var after []map[string]string
	for _, at := range clusters {
		after = append(after, c.p.providerObjections(c.each, v, at))
	}
	return objectionsSince(before, after...)
}

func (c *providerSearch) component(ctx context.Context, label string) upgradable {
	for _, other := range c.p.providers {
		if other.label != label || other.withCore {
			continue
		}
		if _, err := c.p.catalogOf(ctx, other); err == nil {
			return &providerSearch{c.p, other, c.next}
		}
	}
	return nil
}

// search returns one over the later releases among some, against which nothing new speaks in any of some clusters.
func (c *providerSearch) search(ctx context.Context, among matrix.Set, clusters ...versions) *search {
	p, each := c.p, c.each
	s := &search{installed: each.version, record: each.catalog.Record}
	s.candidates = slices.DeleteFunc(slices.Clone(each.catalog.Versions), func(v matrix.Version) bool {
		return v.Compare(each.version) <= 0 || !record.Holds(among, v) || isWithdrawn(s.record, v) || len(c.objectionsIn(v, clusters...)) > 0
	})
	s.check = func(from, to matrix.Version, acrossHop bool) trial {
		if acrossHop {
			return p.tryProvider(ctx, move{each, to}, from, c.next)
		}
		return p.tryProvider(ctx, move{each, to}, from, p.now)
	}
	return s
}

func (c *providerSearch) find(ctx context.Context, among matrix.Set) ([]trial, string) {
	upgrades, failure := c.search(ctx, among, c.p.now, c.next).run()
	return upgrades, sentence(strings.TrimSuffix("No release was found that works on both sides of the hop; "+failure, "; "))
}

// moveWithCore finds the lowest release that suits the next Cluster API alone, and adds the upgrades that its
// upgradeFrom needs first.
func (c *providerSearch) moveWithCore(ctx context.Context) (move, bool) {
	s := c.search(ctx, matrix.All(), c.next)
	if c.next[capi.Clusterctl] == c.p.now[capi.Clusterctl] || len(s.candidates) == 0 {
		return move{}, false
	}
	upgrades, outcome := s.withSteppingStones(trial{version: s.candidates[0], apply: func([]string) {}})
	applyAll(upgrades, nil)
	return move{c.each, s.candidates[0]}, outcome.works()
}
