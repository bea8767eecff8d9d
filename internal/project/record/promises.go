package record

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/matrix"
)

// Component returns the versions of another provider or chart that the release works with, and whether it names any.
// It accepts a nil row.
func (r *Release) Component(name string) (matrix.Set, bool) {
	if r != nil {
		if i := slices.IndexFunc(r.Components, func(c matrix.Requirement) bool { return c.Client == name }); i >= 0 {
			return r.Components[i].Versions, true
		}
	}
	return matrix.Set{}, false
}

// Upgrades reports whether the release can replace an installed one directly. It accepts a nil row.
func (r *Release) Upgrades(installed matrix.Version) bool {
	return r == nil || r.UpgradeFrom.IsZero() || Holds(matrix.AtLeast(r.UpgradeFrom), installed)
}

// Holds reports whether a recorded range holds a version. A pre-release counts as its final release.
func Holds(versions matrix.Set, v matrix.Version) bool {
	final, _ := matrix.ParseVersion(fmt.Sprintf("%d.%d.%d", v.Major(), v.Minor(), v.Patch()))
	return versions.Contains(v) || versions.Contains(final)
}

func (r *Release) hasPrerequisites() bool { return len(r.Components) > 0 || !r.UpgradeFrom.IsZero() }

// Promises returns a row that holds only what a policy promises for a release.
func Promises(policy *matrix.Policy, release matrix.Version) *Release {
	row := &Release{Version: release, Prerequisites: policy.Prerequisites(release)}
	promised, _ := policy.Supports(release)
	for _, requirement := range promised {
		row.Clients = append(row.Clients, Client{Name: requirement.Client, Promised: requirement.Versions})
	}
	row.Sort()
	return row
}

// Installed is a provider or chart that a cluster has once a command has run.
type Installed struct {
	Name    string
	Version matrix.Version
	Changes bool           // the command installs or upgrades it
	From    matrix.Version // the version that it replaces; zero if there is none, or it is unknown

	Record     *Record // what the release publishes; may be nil
	RecordPath string
}

// Row returns what the release's own record says of it, or nil.
func (i Installed) Row() *Release { return i.Record.Find(i.Version) }
