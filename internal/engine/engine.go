package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// ErrNothingToCheck is the cause when a source holds no file that a client would take.
var ErrNothingToCheck = errors.New("nothing to check")

// Run is a request whose files have been loaded. Its fields are for reading.
type Run struct {
	Set      *artifact.Set
	Previous *artifact.Set // nil without a previous release
	Changes  diff.List     // from Previous to Set

	request    Request
	inspection Inspection
	followed   *result.Report // see Follower
	promises   map[string]promise
	named      []*matrix.Client // the clients of promises, in the order in which they were asked for
	notices    []string
	now        time.Time
}

// Request returns the request that was loaded.
func (r *Run) Request() Request { return r.request }

// Evaluate loads and judges a request. An error means that it could not tell.
func Evaluate(ctx context.Context, request Request) (*result.Report, error) {
	run, err := Load(ctx, request)
	if err != nil {
		return nil, err
	}
	return run.Judge()
}

// Judge runs the rules and returns the report. It fails only if they find more than limits.Findings.
func (r *Run) Judge() (*result.Report, error) {
	pass := rule.Pass{Set: r.Set, Previous: r.Previous, Changes: r.Changes, Whole: r.isWhole(), Patch: r.isPatch(), Reused: r.request.Reused, Asked: r.asked()}
	current, err := r.check(pass)
	if err != nil {
		return nil, err
	}
	isInherited := make([]bool, len(current.findings))
	var before *outcome
	if r.Previous != nil {
		if before, err = r.check(rule.Pass{Set: r.Previous, Whole: pass.Whole, Asked: pass.Asked}); err != nil {
			return nil, fmt.Errorf("the previous release: %w", err)
		}
		if r.request.Gate {
			isInherited = inherited(before, current)
		}
	}
	report := r.newReport(current)
	judges := map[string]*judge{}
	for _, client := range sortedClients(r.Set) {
		j := newJudge(client, current, r.promiseFor(client, before, current))
		j.windows = r.windowsFor(client, current)
		judges[client.Name()] = j
		if !r.isOnlyEmbedded(client) {
			report.Clients = append(report.Clients, j.summary(before))
		}
	}
	var findings []located
	comparesConfidential := r.Previous.HasConfidential() || r.Set.HasConfidential()
	for i, f := range current.findings {
		judged, relevant := judgeDefect(f), true
		if f.Need != nil {
			judged, relevant = judges[f.Need.Client.Name()].judge(f)
		}
		if isInherited[i] && judged.Severity == result.Warning {
			judged.Inherited, judged.Reason = true, ""
		}
		if relevant {
			findings = append(findings, located{judged, f.At, f.rule.Compares && comparesConfidential})
		}
	}
	report.Findings = position(findings)
	r.waive(report, current, pass)
	demoteInherited(report)
	demoteRepeats(report, judges)
	r.addFollowed(report)
	report.Notices = append(report.Notices, slices.Concat(r.Set.Notices, r.request.Notices)...)
	report.NotChecked = slices.Concat(report.NotChecked, r.request.Unchecked, r.inspection.Unchecked)
	if report.NotChecked == nil {
		report.NotChecked = []result.Unchecked{} // JSON has no null
	}
	if report.Count(result.Error) > 0 {
		report.Verdict = result.Incompatible
		if command := r.request.Command; command != nil && command.Remedies != nil {
			report.Remedies = command.Remedies(r, report)
		}
	} else if r.request.Command != nil {
		r.keepForOperator(report)
	}
	return report, nil
}

func (r *Run) isWhole() bool { return r.request.Gate || r.request.Whole }

// isPatch reports whether the step from the previous release must keep everything working.
// An unknown step must. One from a pre-release to the first release of its series need not.
func (r *Run) isPatch() bool {
	if r.Previous == nil {
		return false
	}
	from, to := r.Previous.Version, r.Set.Version
	if from.IsZero() || to.IsZero() {
		return true
	}
	return from.SameSeries(to) && (to.Patch() > 0 || !from.IsPrerelease())
}
