package plan

import (
	"fmt"
	"slices"
	"sort"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
)

const (
	// fewReleases is how many releases are simply tried in turn.
	fewReleases = 12
	// mostTrials bounds the releases that are tried in turn after a bisection.
	mostTrials = 24
)

// trial is the outcome of checking one upgrade of a chart or a provider.
type trial struct {
	version matrix.Version
	tooOld  bool   // the hop would still break it
	refusal string // why it cannot be offered for another reason
	// apply adds the upgrade's steps to the plan, and puts the new release into the model.
	apply func(reasons []string)
}

func (t trial) works() bool { return !t.tooOld && t.refusal == "" }

// search looks for the lowest release of a chart or provider that works on both sides of a hop.
type search struct {
	installed  matrix.Version
	candidates []matrix.Version // lowest first
	record     *record.Record   // what the project publishes; may be nil
	// check judges an upgrade. With acrossHop, the new release must also work after the hop.
	check func(from, to matrix.Version, acrossHop bool) trial
}

// run returns the upgrades that lead to the release, in order, or else why none was found.
func (s *search) run() (upgrades []trial, failure string) {
	tried := map[int]trial{}
	try := func(i int) trial {
		if _, known := tried[i]; !known {
			way := s.wayTo(s.candidates[i])
			tried[i] = s.check(way[len(way)-2], s.candidates[i], true)
		}
		return tried[i]
	}
	first := 0
	if len(s.candidates) > fewReleases {
		first = firstNotTooOld(len(s.candidates), func(i int) bool { return try(i).tooOld })
	}
	end := min(len(s.candidates), first+mostTrials)
	for i := first; i < end; i++ {
		found := try(i)
		if found.works() {
			if upgrades, found = s.withSteppingStones(found); found.works() {
				return upgrades, ""
			}
		}
		if failure == "" && !found.tooOld {
			failure = fmt.Sprintf("%s was refused: %s", found.version.Text(), found.refusal)
		}
	}
	if end < len(s.candidates) {
		failure += fmt.Sprintf("; the releases after %s were not tried", s.candidates[end-1].Text())
	}
	return nil, failure
}

// firstNotTooOld assumes that once a release has mended a fault, the later ones have too. It doubles its stride from
// the lowest, so that it downloads few releases, and mostly near ones.
func firstNotTooOld(count int, tooOld func(int) bool) int {
	low, high := 0, 0
	for tooOld(high) {
		if high == count-1 {
			return count
		}
		low = high + 1
		high = min(2*high+1, count-1)
	}
	return low + sort.Search(high-low, func(i int) bool { return !tooOld(low + i) })
}

// wayTo returns the installed release, those that upgradeFrom makes it pass, and the target.
func (s *search) wayTo(target matrix.Version) []matrix.Version {
	way := []matrix.Version{target}
	for row := s.record.Find(target); !row.Upgrades(s.installed); row = s.record.Find(way[0]) {
		stone := row.UpgradeFrom
		for _, other := range s.record.Releases { // the lowest that may be installed
			if other.Version.Compare(stone) >= 0 && other.Version.Compare(way[0]) < 0 && other.Withdrawn == "" && !other.Version.IsPrerelease() {
				stone = other.Version
				break
			}
		}
		if stone.Compare(way[0]) >= 0 {
			break
		}
		way = slices.Insert(way, 0, stone)
	}
	return slices.Insert(way, 0, s.installed)
}

// withSteppingStones returns the upgrades on the way to one that works. If one of them fails, it returns that.
func (s *search) withSteppingStones(last trial) (upgrades []trial, outcome trial) {
	way := s.wayTo(last.version)
	for i := 1; i < len(way)-1; i++ {
		stone := s.check(way[i-1], way[i], false)
		if !stone.works() {
			return nil, stone
		}
		upgrades = append(upgrades, stone)
	}
	return append(upgrades, last), last
}

// applyAll adds the upgrades that run has found.
func applyAll(upgrades []trial, reasons []string) {
	for i, upgrade := range upgrades {
		if i+1 < len(upgrades) {
			upgrade.apply([]string{upgrades[i+1].version.Text() + " cannot be installed over an older release, by its compatibility.yaml"})
		} else {
			upgrade.apply(reasons)
		}
	}
}

// objections returns what a release's row in a record has against a cluster, by the name of the client or component.
// components returns the version of another provider or chart, or the zero Version.
func objections(row *record.Release, at versions, components func(string) matrix.Version) map[string]string {
	found := map[string]string{}
	if row == nil {
		return found
	}
	for _, c := range row.Clients {
		switch v := at[c.Name]; {
		case v.IsZero():
		case !record.Holds(c.Compatible, v):
			found[c.Name] = fmt.Sprintf("its compatibility.yaml says that it works with %s %s", c.Name, c.Compatible)
		case !c.Promised.IsEmpty() && !record.Holds(c.Promised, v):
			found[c.Name] = fmt.Sprintf("its compatibility.yaml promises %s %s", c.Name, c.Promised)
		}
	}
	for _, need := range row.Components {
		if v := components(need.Client); !v.IsZero() && !record.Holds(need.Versions, v) {
			found[need.Client] = fmt.Sprintf("its compatibility.yaml says that it needs %s %s", need.Client, need.Versions)
		}
	}
	return found
}

// newObjections returns, sorted, those about a subject to which there was none before.
func newObjections(before, after map[string]string) []string {
	var reasons []string
	for subject, reason := range after {
		if before[subject] == "" {
			reasons = append(reasons, reason)
		}
	}
	slices.Sort(reasons)
	return reasons
}

func isWithdrawn(published *record.Record, v matrix.Version) bool {
	row := published.Find(v)
	return row != nil && row.Withdrawn != ""
}
