package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

// minorsAhead is how far above a cluster's version a bound is still worth a note to its operator.
const minorsAhead = 3

// keepForOperator trims the report of a command that may run to what its operator can use. The ranges stay in the
// summary. A note stays if it is about the cluster's next upgrades, or about a client whose version is not known.
func (r *Run) keepForOperator(report *result.Report) {
	forAuthors, count := map[string]bool{}, 0
	report.Findings = slices.DeleteFunc(report.Findings, func(f result.Finding) bool {
		if f.Severity == result.Warning && rules.FamilyOf(rules.ByID(f.Rule)).ForAuthors {
			forAuthors[f.Rule] = true
			count++
			return true
		}
		return f.Severity == result.Note && r.promises[f.Client].isFirm() && !r.liesAhead(f)
	})
	if count > 0 {
		report.Notices = append(report.Notices, fmt.Sprintf(`%s for the release's maintainers (%s) %s left out; "compatctl scan" shows such warnings`,
			phrase.Count(count, "warning"), strings.Join(slices.Sorted(maps.Keys(forAuthors)), ", "), phrase.ByNumber(count, "is", "are")))
	}
}

// liesAhead reports whether a finding breaks one of the next versions of a server.
func (r *Run) liesAhead(f result.Finding) bool {
	affected, err := matrix.ParseSet(f.Affects)
	client := r.Set.Client(f.Client)
	if err != nil || !client.IsServer() {
		return false
	}
	current := slices.MaxFunc(r.promises[f.Client].versions, matrix.Version.Compare)
	return slices.ContainsFunc(client.Releases(), func(v matrix.Version) bool {
		return v.Compare(current) > 0 && v.Minor() <= current.Minor()+minorsAhead && affected.Contains(v)
	})
}
