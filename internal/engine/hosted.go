package engine

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// hostsOf returns the clients whose own copy of a tool takes a unit: the unit's host, or else those that were named in the tool's place.
func (r *Run) hostsOf(set *artifact.Set, u *artifact.Unit, tool *matrix.Client) []*matrix.Client {
	candidates := r.named
	if u != nil && u.Host != "" {
		candidates = []*matrix.Client{set.Client(u.Host)}
	} else if slices.Contains(r.named, tool) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c *matrix.Client) bool { return c == nil || !artifact.Embeds(c, tool.Name()) })
}

// unitAt returns the unit that a location lies in, or nil.
func unitAt(set *artifact.Set, at artifact.Location) *artifact.Unit {
	if variants := at.Variants(); len(variants) > 0 {
		return variants[0].Unit
	}
	if at.File != nil {
		return at.File.Unit
	}
	for u := range set.AllUnits() {
		if u.Path == at.Path {
			return u
		}
	}
	return nil
}

// forHosts turns each need for a tool that a host embeds into a need for that host, since users choose only the host's version.
func (r *Run) forHosts(set *artifact.Set, findings []rule.Finding) []rule.Finding {
	var turned []rule.Finding
	for _, f := range findings {
		var hosts []*matrix.Client
		if f.Need != nil && !f.Need.Client.IsServer() {
			hosts = r.hostsOf(set, unitAt(set, f.At), f.Need.Client)
		}
		if len(hosts) == 0 || slices.Contains(r.named, f.Need.Client) {
			turned = append(turned, f)
		}
		for _, host := range hosts {
			if hosted := forHost(f, host); !breaksNothing(hosted) {
				turned = append(turned, hosted)
			}
		}
	}
	return turned
}

func forHost(f rule.Finding, host *matrix.Client) rule.Finding {
	tool, need := f.Need.Client, *f.Need
	f.Message = "has " + tool.DisplayName() + " " + need.Works.Complement().Finals().String() + ", which " + f.Message
	need.Client = host
	need.Works = artifact.HostVersions(host, tool.Name(), need.Works)
	need.WarnIfUnrequested = need.WarnIfUnrequested || !need.Works.Contains(host.Newest())
	f.Need = &need
	if need.Works.IsEmpty() && !f.Possible {
		f.Need = nil
		f.Message = "every " + host.DisplayName() + " " + f.Message
	}
	return f
}

// isOnlyEmbedded reports whether a client takes the files only as a part of others, so that it has no range of its own.
func (r *Run) isOnlyEmbedded(client *matrix.Client) bool {
	consumes := false
	for u := range r.Set.AllUnits() {
		if slices.Contains(u.Clients, client.Name()) {
			if len(r.hostsOf(r.Set, u, client)) == 0 {
				return false
			}
			consumes = true
		}
	}
	return consumes && !slices.Contains(r.named, client)
}
