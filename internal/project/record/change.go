package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// Inherit copies to a new row what cannot be worked out again: the promises, if the policy no longer covers
// the release, and the withdrawal, if there is no policy. old may be nil.
func (r *Release) Inherit(old *Release, policy *matrix.Policy) {
	if old == nil {
		return
	}
	if policy == nil {
		r.Withdrawn = old.Withdrawn
	}
	promised := Promises(policy, r.Version)
	if len(promised.Clients) == 0 && !promised.hasPrerequisites() {
		r.Prerequisites = old.Prerequisites
	}
	if len(promised.Clients) > 0 {
		return
	}
	sameFiles := slices.Equal(r.Files, old.Files)
	for _, was := range old.Clients {
		if now := r.Client(was.Name); now != nil {
			now.Promised = was.Promised
		} else if sameFiles && !was.Promised.IsEmpty() { // it was judged only because it was promised
			r.Clients = append(r.Clients, was)
		}
	}
	r.Sort()
}

// Withdraw makes the record's withdrawals those of the policy, and says what it changed.
// Without a policy it changes nothing.
func (r *Record) Withdraw(policy *matrix.Policy) (changes []Difference) {
	if policy == nil {
		return nil
	}
	for _, w := range policy.Withdrawals() {
		if r.Find(w.Release) == nil {
			r.Put(Release{Version: w.Release})
		}
	}
	for i := range r.Releases {
		row := &r.Releases[i]
		if reason := policy.Withdrawn(row.Version); reason != row.Withdrawn {
			changes = append(changes, Difference{row.Version.Text(), "withdrawn", row.Withdrawn, reason})
			row.Withdrawn = reason
		}
	}
	r.Releases = slices.DeleteFunc(r.Releases, func(row Release) bool { return row.Withdrawn == "" && len(row.Files) == 0 })
	return changes
}

// Promise gives each row the promises that the policy makes for its release, so that a promise made later reaches
// the releases that it covers. It leaves alone the clients that a row was not judged for, and says what it changed.
func (r *Record) Promise(policy *matrix.Policy) (changes []Difference) {
	for i := range r.Releases {
		row := &r.Releases[i]
		promises, _ := policy.Supports(row.Version)
		for _, promise := range promises {
			if c := row.Client(promise.Client); c != nil && !c.Promised.Equal(promise.Versions) {
				change := Difference{Release: row.Version.Text(), What: "promised " + c.Name, Found: promise.Versions.String()}
				if !c.Promised.IsEmpty() {
					change.Recorded = c.Promised.String()
				}
				changes = append(changes, change)
				c.Promised = promise.Versions
			}
		}
	}
	return changes
}

// Difference is one thing about a release on which the record and the facts disagree. Either side may be empty.
type Difference struct {
	Release  string `json:"release"`
	What     string `json:"what"`
	Recorded string `json:"recorded"`
	Found    string `json:"found"`
}

func (d Difference) String() string {
	switch {
	case d.Recorded == "":
		return fmt.Sprintf("%s: not recorded, now %s", d.What, d.Found)
	case d.Found == "":
		return fmt.Sprintf("%s: recorded as %s, now gone", d.What, d.Recorded)
	}
	return fmt.Sprintf("%s: recorded as %s, now %s", d.What, d.Recorded, d.Found)
}

// Differences compares a recorded row with one made from the files. It leaves out the withdrawal, which does
// not come from the files, and the bounds, whose wording may change from one compatctl to the next.
func (r *Release) Differences(found *Release) []Difference {
	recorded, now := r.facts(), found.facts()
	var names []string
	for _, facts := range []map[string]string{recorded, now} {
		for name := range facts {
			if recorded[name] != now[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	var differences []Difference
	for _, name := range slices.Compact(names) {
		differences = append(differences, Difference{r.Version.Text(), name, recorded[name], now[name]})
	}
	return differences
}

func (r *Release) facts() map[string]string {
	facts := map[string]string{"contract": r.Contract}
	if !r.UpgradeFrom.IsZero() {
		facts["upgradeFrom"] = r.UpgradeFrom.Text()
	}
	for _, component := range r.Components {
		facts["component "+component.Client] = component.Versions.String()
	}
	for _, f := range r.Files {
		facts["file "+f.Name] = "sha256:" + f.SHA256
	}
	for _, c := range r.Clients {
		facts["compatible "+c.Name] = c.Compatible.String()
		if !c.Promised.IsEmpty() {
			facts["promised "+c.Name] = c.Promised.String()
		}
	}
	return facts
}

// CheckChart refuses the releases of another chart than the record's, whose rows they would replace.
// A record that does not name its chart may still show it in the names of its archives' files.
func (r *Record) CheckChart(name string) error {
	own := r.Chart
	if own == "" && len(r.Releases) > 0 {
		for _, f := range r.Releases[len(r.Releases)-1].Files {
			if folder, isMetadata := strings.CutSuffix(f.Name, "/Chart.yaml"); isMetadata && plainName.MatchString(folder) {
				own = folder
			}
		}
	}
	if own == "" || name == "" || own == name {
		return nil
	}
	return fmt.Errorf("it is the record of the chart %s; give %s its own with --record", own, name)
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
