// Package engine runs the rules over a release and judges what they report against the matrix.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules"
	"github.com/compatctl/compatctl/internal/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Request is one question to the engine.
type Request struct {
	Matrix      *matrix.Matrix // nil for the built-in one
	Sources     []*releases.Release
	Version     matrix.Version // overrides the sources' own
	Clients     []matrix.Requirement
	ClientsFrom string // who asks for Clients, as reports say it; "--client" if empty
	Values      subst.Lookup
	CRDs        []*releases.Release
	// Whole says that each source is a release that is about to be installed. Gate implies it.
	Whole bool

	// Gate asks whether the one source may be released.
	Gate            bool
	Previous        *releases.Release
	PreviousVersion matrix.Version
}

// Run is a request whose files have been loaded. A caller may add to Set before it calls Judge.
type Run struct {
	Set      *artifact.Set
	Previous *artifact.Set // nil without a previous release

	gate     bool
	whole    bool
	promises map[string]promise
	notices  []string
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
	run := &Run{gate: request.Gate, whole: request.Gate || request.Whole, promises: map[string]promise{}}
	loader := &artifact.Loader{Matrix: cmp.Or(request.Matrix, matrix.Builtin()), Values: request.Values, Whole: run.whole}
	return run, loader, run.ask(loader, request.Clients, cmp.Or(request.ClientsFrom, askedByFlag))
}

// Load reads and parses the files of a request.
func Load(ctx context.Context, request Request) (*Run, error) {
	if len(request.Sources) == 0 {
		return nil, errors.New("nothing to check: no files were given")
	}
	run, loader, err := start(request)
	if err != nil {
		return nil, err
	}
	if run.Set, err = loader.Load(ctx, request.Sources, request.Version); err != nil {
		return nil, err
	}
	if err := requireFiles(run.Set, request.Sources); err != nil {
		return nil, err
	}
	if request.Gate {
		if err := requireVersion(run.Set); err != nil {
			return nil, err
		}
	}
	if len(request.CRDs) > 0 {
		if run.Set.CRDs, err = loader.Load(ctx, request.CRDs, matrix.Version{}); err == nil {
			err = requireFiles(run.Set.CRDs, request.CRDs)
		}
		if err != nil {
			return nil, fmt.Errorf("--crds: %w", err)
		}
	}
	if request.Previous != nil {
		previous := []*releases.Release{request.Previous}
		if run.Previous, err = loader.Load(ctx, previous, request.PreviousVersion); err == nil {
			err = requireFiles(run.Previous, previous)
		}
		if err != nil {
			return nil, fmt.Errorf("the previous release: %w", err)
		}
	}
	return run, nil
}

// requireFiles refuses a folder or archive of which nothing was checked, and a run that checks nothing at all.
func requireFiles(set *artifact.Set, sources []*releases.Release) error {
	checked := map[string]bool{}
	for _, f := range set.Files {
		checked[f.Path] = true
	}
	for _, source := range sources {
		found := source.Single && len(set.Files) > 0
		for _, file := range source.Files {
			found = found || checked[file.Path]
		}
		switch {
		case found:
		case len(source.Files) == 0:
			return fmt.Errorf("%s: nothing to check: it holds no files", source.Source)
		case source.Single:
			return fmt.Errorf("%s: nothing to check: it holds no Kubernetes objects", source.Source)
		default:
			return fmt.Errorf("%s: nothing to check: none of its files holds Kubernetes objects", source.Source)
		}
	}
	return nil
}

// requireVersion refuses to gate a provider whose version is unknown: its series decides the contract.
func requireVersion(set *artifact.Set) error {
	for _, provider := range set.Providers {
		if provider.Version.IsZero() {
			return fmt.Errorf("%s: the release's version is unknown; give it with --release", set.Source)
		}
	}
	return nil
}

// Judge runs the rules and returns the report.
func (r *Run) Judge() *result.Report {
	pass := rule.Pass{Set: r.Set, Previous: r.Previous, Whole: r.whole, Patch: r.IsPatch(), Asked: r.asked()}
	current := check(pass)
	var before *outcome
	if r.Previous != nil {
		before = check(rule.Pass{Set: r.Previous, Whole: r.whole, Asked: pass.Asked})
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
	if report.Count(result.Error) > 0 {
		report.Verdict = result.Incompatible
	}
	return report
}

// IsPatch reports whether the step from the previous release must keep everything working.
// An unknown step must. One from a pre-release to the first release of its series need not.
func (r *Run) IsPatch() bool {
	if r.Previous == nil {
		return false
	}
	from, to := r.Previous.Version, r.Set.Version
	return from.IsZero() || to.IsZero() || from.SameSeries(to) && (to.Patch() > 0 || !from.IsPrerelease())
}

// outcome is what the rules reported about one set.
type outcome struct {
	set       *artifact.Set
	findings  []finding
	unchecked []rule.Unchecked
}

type finding struct {
	rule.Finding

	rule *rule.Rule
}

func check(given rule.Pass) *outcome {
	o := &outcome{set: given.Set}
	for _, r := range rules.All() {
		if r.Compares && given.Previous == nil {
			continue
		}
		pass := given
		r.Check(&pass)
		for _, f := range acrossRenderings(pass.Findings) {
			o.findings = append(o.findings, finding{f, r})
		}
		o.unchecked = append(o.unchecked, pass.Unchecked...)
	}
	return o
}

// certain reports whether the finding rules out versions.
func (f finding) certain() bool { return !f.Possible && (f.Need != nil || !f.rule.Compares) }

// needed returns the versions of a client that meet every certain need.
func (o *outcome) needed(client *matrix.Client) matrix.Set {
	versions := client.Known()
	var last matrix.Set // a rule's findings come together, and mostly repeat one need
	for _, f := range o.findings {
		if f.certain() && f.Need != nil && f.Need.Client == client && (last.IsEmpty() || !last.Equal(f.Need.Works)) {
			versions, last = versions.Intersect(f.Need.Works), f.Need.Works
		}
	}
	return versions
}

// compatible returns the versions of a client that can take the files: none, if there is a defect.
func (o *outcome) compatible(client *matrix.Client) matrix.Set {
	for _, f := range o.findings {
		if f.certain() && f.Need == nil {
			return matrix.Set{}
		}
	}
	return o.needed(client).Finals()
}

func capitalize(text string) string {
	if strings.HasPrefix(text, "the ") {
		return "T" + text[1:]
	}
	return text
}
