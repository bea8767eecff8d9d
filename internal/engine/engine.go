// Package engine runs the rules over a release and judges what they report against the matrix.
package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// ErrNothingToCheck is the cause when a source holds no file that a client would take.
var ErrNothingToCheck = errors.New("nothing to check")

// Request is one question to the engine.
type Request struct {
	Policy      *matrix.Policy // optional: its clients and waivers apply, and to a gate its promises
	Sources     []*releases.Release
	Version     matrix.Version // overrides the sources' own
	Clients     []matrix.Requirement
	ClientsFrom string // who asks for Clients, as reports say it; "--client" if empty
	Values      subst.Lookup
	CRDs        []*releases.Release
	// Whole says that each source is a release that is about to be installed. Gate implies it.
	Whole bool
	// Timeless keeps waivers from expiring by date, for an answer that must be the same on any day.
	Timeless bool

	// Gate asks whether the one source may be released.
	Gate            bool
	Previous        *releases.Release
	PreviousVersion matrix.Version
	NoPrevious      string // why Previous is nil, if a comparison was wanted
}

// Run is a request whose files have been loaded. A caller may add to Set before it calls Judge.
type Run struct {
	Set      *artifact.Set
	Previous *artifact.Set // nil without a previous release
	Changes  diff.List     // from Previous to Set; Judge fills it in

	gate       bool
	whole      bool
	promises   map[string]promise
	notices    []string
	policy     *matrix.Policy
	now        time.Time
	noPrevious string
}

// Evaluate loads and judges a request. An error means that it could not tell.
func Evaluate(ctx context.Context, request Request) (*result.Report, error) {
	run, err := Load(ctx, request)
	if err != nil {
		return nil, err
	}
	return run.Judge(), nil
}

// ForSet returns a run over a set that the caller has built itself. The request's sources are not read.
func ForSet(request Request, set *artifact.Set) (*Run, error) {
	run, loader, err := start(request)
	if err != nil {
		return nil, err
	}
	run.Set, set.Clients, set.Values = set, loader.Named, subst.Values(nil)
	return run, nil
}

func start(request Request) (*Run, *artifact.Loader, error) {
	if err := checkWaivers(request.Policy); err != nil {
		return nil, nil, err
	}
	run := &Run{
		gate: request.Gate, whole: request.Gate || request.Whole, promises: map[string]promise{},
		policy: request.Policy, now: request.clock(), noPrevious: request.NoPrevious,
	}
	loader := &artifact.Loader{Matrix: request.Policy.Matrix(), Values: request.Values, Whole: run.whole}
	return run, loader, run.ask(loader, request.Clients, cmp.Or(request.ClientsFrom, askedByFlag))
}

// Judge runs the rules and returns the report.
func (r *Run) Judge() *result.Report {
	if r.Previous != nil {
		r.Changes = diff.Between(r.Previous, r.Set)
	}
	pass := rule.Pass{Set: r.Set, Previous: r.Previous, Changes: r.Changes, Whole: r.whole, Patch: r.isPatch(), Asked: r.asked()}
	current := r.check(pass)
	var before *outcome
	if r.Previous != nil {
		before = r.check(rule.Pass{Set: r.Previous, Whole: r.whole, Asked: pass.Asked})
	}
	report := r.newReport(current)
	judges := map[string]*judge{}
	for _, client := range sortedClients(r.Set) {
		j := newJudge(client, current, r.promiseFor(client, before))
		judges[client.Name()] = j
		report.Clients = append(report.Clients, j.summary(before))
	}
	var findings []located
	for _, f := range current.findings {
		judged, relevant := judgeDefect(f), true
		if f.Need != nil {
			judged, relevant = judges[f.Need.Client.Name()].judge(f)
		}
		if relevant {
			findings = append(findings, located{judged, f.At})
		}
	}
	report.Findings = position(findings)
	r.waive(report, current, pass)
	if report.Count(result.Error) > 0 {
		report.Verdict = result.Incompatible
	}
	return report
}

// isPatch reports whether the step from the previous release must keep everything working.
// An unknown step must. One from a pre-release to the first release of its series need not.
func (r *Run) isPatch() bool {
	if r.Previous == nil {
		return false
	}
	from, to := r.Previous.Version, r.Set.Version
	return from.IsZero() || to.IsZero() || from.SameSeries(to) && (to.Patch() > 0 || !from.IsPrerelease())
}

// Attribute says who asks for the versions of one client, where they were found out and not given:
// source goes into the summary, and the sentence reason into each finding that they cause.
func (r *Run) Attribute(client, source, reason string) {
	if p, asked := r.promises[client]; asked {
		p.source, p.reason = source, reason
		r.promises[client] = p
	}
}
