package matrix

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Client is a program that takes release files, with what each of its versions can do.
type Client struct {
	name         string
	displayName  string
	server       bool
	releases     []Version
	capabilities map[string]Capability
	facts        map[string][]Fact

	versionCommand []string
}

// Fact is a value that holds for some versions of a client, such as the lowest Kubernetes it accepts.
type Fact struct {
	Versions Set
	Value    string
	Evidence string
}

// Name returns the name by which users ask for the client.
func (c *Client) Name() string { return c.name }

// DisplayName returns the name as it is written in prose, such as "Kubernetes".
func (c *Client) DisplayName() string { return cmp.Or(c.displayName, c.name) }

// IsServer reports whether the client is the place that files are sent to, as Kubernetes is.
// Its range is always reported, and judged only where versions are asked for.
func (c *Client) IsServer() bool { return c.server }

// VersionCommand returns the program and arguments that print the client's version, if a policy file gave them.
func (c *Client) VersionCommand() []string { return slices.Clone(c.versionCommand) }

// Releases returns the known final releases, lowest first. There is at least one.
func (c *Client) Releases() []Version { return slices.Clone(c.releases) }

// Newest returns the highest known release. Later versions are judged as if they were this one.
func (c *Client) Newest() Version { return c.releases[len(c.releases)-1] }

// Known returns the versions that can be judged: the oldest release with its pre-releases, and all above.
func (c *Client) Known() Set {
	oldest := c.releases[0]
	oldest.pre = lowestPre
	return AtLeast(oldest)
}

// Capability returns a capability, and whether the client's data has it.
func (c *Client) Capability(name string) (Capability, bool) {
	capability, found := c.capabilities[name]
	if !found && c.name == apiServer {
		return schemaCapability(name)
	}
	return capability, found
}

// Capabilities returns the sorted names that start with prefix. Of the fields and feature gates of Kubernetes, which
// Capability knows too, it lists only those that a policy file names.
func (c *Client) Capabilities(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.capabilities)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// With returns the versions that have a capability: none, if the data does not have it.
func (c *Client) With(capability string) Set {
	found, _ := c.Capability(capability)
	return found.Versions
}

// Has reports whether one version has a capability.
func (c *Client) Has(v Version, capability string) bool {
	return c.With(capability).Contains(c.JudgedAs(v))
}

// Facts returns every value of a fact.
func (c *Client) Facts(name string) []Fact { return slices.Clone(c.facts[name]) }

// FactNames returns the sorted names of the facts that start with prefix.
func (c *Client) FactNames(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.facts)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// Fact returns the value of a fact for one version, and whether it has one.
func (c *Client) Fact(v Version, name string) (string, bool) {
	for _, fact := range c.facts[name] {
		if fact.Versions.Contains(c.JudgedAs(v)) {
			return fact.Value, true
		}
	}
	return "", false
}

// JudgedAs returns v, or the newest known release if v belongs to a later series.
func (c *Client) JudgedAs(v Version) Version {
	if newest := c.Newest(); v.Compare(newest) > 0 && !v.SameSeries(newest) {
		return newest
	}
	return v
}

// Select returns the versions that represent a set, lowest first: the known releases in it, and any
// lower bound of its own, which may be a pre-release or a release that the data does not list.
func (c *Client) Select(s Set) []Version {
	selected := slices.DeleteFunc(c.Releases(), func(v Version) bool { return !s.Contains(v) })
	for i := 0; i < len(s.edges); i += 2 {
		from, until := s.edges[i], s.edges[i+1]
		// An exclusive bound such as >1.2.3 names no version. The version after it is used only if the interval has no known release.
		if _, exclusive := from.previous(); exclusive || from.pre == lowestPre {
			if slices.ContainsFunc(selected, between(from, until).Contains) {
				continue
			}
			from = from.final()
		}
		if from.Compare(until) < 0 && c.Known().Contains(from) {
			selected = append(selected, from)
		}
	}
	slices.SortStableFunc(selected, Version.Compare)
	return slices.CompactFunc(selected, func(a, b Version) bool { return a.Compare(b) == 0 })
}

// Minimum returns the lowest final release in a set, or the zero Version if it has none.
func (c *Client) Minimum(s Set) Version {
	if selected := c.Select(s.Finals()); len(selected) > 0 {
		return selected[0]
	}
	return Version{}
}
