package kubernetes

import (
	"fmt"
	"slices"
	"sync"

	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// latest stands for the newest version in the data, since all above it are judged alike.
var latest = table.Since(table.All.Highest())

// lastPatches holds a version from the end of each minor.
var lastPatches = sync.OnceValue(func() []matrix.Version {
	versions := make([]matrix.Version, table.All.Highest()+1)
	for minor := range versions {
		versions[minor], _ = matrix.ParseVersion(fmt.Sprintf("1.%d.999", minor)) // it is well formed
	}
	return versions
})

// minorsOf returns the minors whose late patches are in a set.
func minorsOf(set matrix.Set) table.Versions {
	var minors table.Versions
	for minor, version := range lastPatches() {
		if set.Contains(version) {
			minors |= 1 << minor
		}
	}
	return minors
}

var sets sync.Map // table.Versions to matrix.Set

func setOf(minors table.Versions) matrix.Set {
	if minors == 0 {
		return matrix.Set{}
	}
	found, known := sets.Load(minors)
	if !known {
		found, _ = matrix.ParseSet(minors.Constraint()) // it is well formed
		sets.Store(minors, found)
	}
	set, _ := found.(matrix.Set)
	return set
}

// askedMinors returns the minors that must work, as they are judged.
func askedMinors(p *rule.Pass, server *matrix.Client) table.Versions {
	var minors table.Versions
	for _, v := range p.Asked[kube.Client] {
		minors |= 1 << server.JudgedAs(v).Minor()
	}
	return minors
}

// needWithout returns the need for any version but some. Nobody means to rule out the newest one.
func needWithout(server *matrix.Client, broken table.Versions) *rule.Need {
	return &rule.Need{Client: server, Works: setOf(^broken), WarnIfUnrequested: broken&latest != 0}
}

// beyondData goes by the built-in data, since a release that a policy file adds brings no schema with it.
func beyondData(p *rule.Pass, server *matrix.Client) bool {
	if builtin, err := matrix.Builtin().Client(kube.Client); err == nil {
		server = builtin
	}
	return kube.BeyondData(server, p.Asked[kube.Client])
}

// allHave reports whether each version of a client that was asked for is capable.
// If none was asked for, each known version must.
func allHave(p *rule.Pass, client *matrix.Client, capable matrix.Set) bool {
	asked := p.Asked[client.Name()]
	if len(asked) == 0 {
		asked = client.Releases()
	}
	return !slices.ContainsFunc(asked, func(v matrix.Version) bool { return !capable.Contains(client.JudgedAs(v)) })
}
