package upgrade

import (
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// report adds a finding about a change, confined to the client versions for which the change happens. It is dropped
// if none of them was asked for. If nobody named a client, a change that spares its newest version is only possible.
// A failing upgrade rules out no version for a new install, so the finding never becomes a need.
func report(p *rule.Pass, c diff.Change, finding rule.Finding) {
	finding.At = c.At
	if c.Scope == nil {
		p.Report(finding)
		return
	}
	servers := matrix.All()
	if c.Immutable != nil && !c.Immutable.Versions.IsEmpty() {
		servers = c.Immutable.Versions
	}
	var current, past []*artifact.Variant
	reached := map[string]matrix.Set{} // by client, the versions that give the past variants
	for _, v := range c.Scope.Variants {
		versions := maps.Clone(v.Versions)
		if versions == nil {
			versions = map[string]matrix.Set{}
		}
		versions[kube.Client] = v.VersionsOf(kube.Client).Intersect(servers)
		spared, matters := sparedClients(p, versions)
		// Without versions, the engine takes only the use and the label from it.
		plain := &artifact.Variant{Label: v.Label, Use: v.Use, Unit: v.Unit}
		switch {
		case !matters:
		case len(spared) == 0:
			current = append(current, plain)
		default:
			past = append(past, plain)
			reached[spared[0]] = reached[spared[0]].Union(versions[spared[0]])
		}
	}
	finding.Variants = current
	switch {
	case len(current) > 0 && !servers.Equal(matrix.All()) && !servers.Contains(newest(p, kube.Client)):
		finding.Message += " (on " + kube.Client + " " + servers.Finals().String() + ")"
	case len(current) > 0:
	case len(past) == 0, c.Immutable != nil && c.Immutable.OnlyIfAsked:
		return
	default:
		client := slices.Min(slices.Collect(maps.Keys(reached)))
		finding.Variants = past
		finding.Possible = true
		finding.Message += " (on " + client + " " + reached[client].Finals().String() + ")"
	}
	p.Report(finding)
}

// sparedClients returns the clients that nobody named and whose newest version is not among some versions.
// Those versions do not matter if they leave out all that were asked for.
func sparedClients(p *rule.Pass, versions map[string]matrix.Set) (spared []string, matters bool) {
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		client := p.Set.Client(name)
		isAmong := func(v matrix.Version) bool { return versions[name].Contains(client.JudgedAs(v)) }
		switch asked := p.Asked[name]; {
		case client == nil:
		case versions[name].IsEmpty(), len(asked) > 0 && !slices.ContainsFunc(asked, isAmong):
			return nil, false
		case len(asked) == 0 && !isAmong(client.Newest()):
			spared = append(spared, name)
		}
	}
	return spared, true
}

func newest(p *rule.Pass, name string) matrix.Version {
	if client := p.Set.Client(name); client != nil {
		return client.Newest()
	}
	return matrix.Version{}
}

// isMajor reports whether the step may break upgrades: the major version rises, or the minor one below 1.0.
func isMajor(p *rule.Pass) bool {
	if p.Previous == nil || p.Previous.Version.IsZero() || p.Set.Version.IsZero() {
		return false
	}
	from, to := p.Previous.Version, p.Set.Version
	return to.Major() > from.Major() || to.Major() == 0 && from.Major() == 0 && to.Minor() > from.Minor()
}
