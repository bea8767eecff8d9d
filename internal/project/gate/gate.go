// Package gate gates one release, or each unit of a repository by itself, for the command line and the Action alike.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/layout"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Gate says what to gate, and against what. Its functions must be safe for concurrent use.
type Gate struct {
	// Path is one release, or a folder with several units. If it is empty, the units in the current folder are gated.
	Path   string
	Opener *releases.Opener
	// Policy returns the policy that holds for a path, or nil.
	Policy func(path string) (*matrix.Policy, error)
	// Request returns a request that lacks only its sources and the previous release.
	Request func(*matrix.Policy) (engine.Request, error)
	// Version, if set, gives the version of a unit that has none of its own and none in its request.
	Version func() (matrix.Version, error)

	// Finder finds each previous release. It needs no Opener and no Policy.
	Finder history.Finder
	// UnitGuesses replace the finder's guesses if there are several units.
	UnitGuesses []string
	Exclude     []string
	// Changed keeps only the units that differ from Since, or if that is empty, from their previous release.
	Changed bool
	Since   string
	// ChangedUnits is Changed only if there are several units.
	ChangedUnits bool

	Notes    func(*engine.Run, *result.Report) string // optional: the release notes of a unit
	Progress func(done, total int, path string)       // optional
}

// Outcome is what a gate found.
type Outcome struct {
	Report *result.Report
	Notes  string
}

// ErrNoUnits is the cause when a folder holds nothing that could be gated.
var ErrNoUnits = errors.New("no chart, kustomization or manifest was found")

// Run gates the units. If it cannot tell for some of several, the report says so. If it can for none, that is an error.
func (g Gate) Run(ctx context.Context) (Outcome, error) {
	found, err := g.prepare(ctx)
	if err != nil {
		return Outcome{}, err
	}
	if g.Path == "" || found != nil && found.HoldsSeveral() {
		return g.runAll(ctx, found)
	}
	request, isUnchanged, err := g.requestForOne(ctx, found)
	if err != nil {
		return Outcome{}, err
	}
	if isUnchanged {
		return Outcome{Report: combine(nil, []string{g.Path}, nil)}, nil
	}
	return g.judge(ctx, request)
}

// Load returns the request for Path as one release, whatever it holds.
func (g Gate) Load(ctx context.Context) (engine.Request, error) {
	found, err := g.prepare(ctx)
	if err != nil {
		return engine.Request{}, err
	}
	request, _, err := g.requestForOne(ctx, found)
	return request, err
}

// prepare returns what the path holds, or nil if it is no folder.
func (g *Gate) prepare(ctx context.Context) (*layout.Layout, error) {
	root := cmp.Or(g.Path, ".")
	excludes, err := layout.NewExcludes(g.Exclude, []string{root}, func(folder string) *matrix.Policy {
		policy, _ := g.Policy(folder) // each unit that it holds for reports the fault
		return policy
	})
	if err != nil {
		return nil, err
	}
	opener := *g.Opener.Session()
	g.Opener = &opener
	g.Finder.Opener = g.Opener
	g.Finder.Clone = &history.Clone{}
	info, err := os.Stat(root)
	if err != nil || sourcename.IsRemote(root) {
		return nil, nil //nolint:nilerr // opening it says what is wrong
	}
	opener.GitFolder = root
	if !info.IsDir() {
		return nil, nil
	}
	return layout.Find(ctx, g.Opener, root, excludes)
}

func (g Gate) requestForOne(ctx context.Context, found *layout.Layout) (request engine.Request, isUnchanged bool, err error) {
	home := g.Path
	if found != nil && len(found.Units) == 1 {
		home = found.Units[0].Path
	}
	if request, err = g.requestAt(home); err != nil {
		return request, false, err
	}
	var unit *layout.Unit
	var release *releases.Release
	if found == nil {
		release, err = g.Opener.Open(ctx, g.Path)
	} else {
		unit = found.Whole()
		unit.Path = g.Path
		release, err = unit.Open(ctx, g.Opener)
	}
	if err != nil {
		return request, false, err
	}
	g.setSource(&request, release)
	if g.Changed && g.Finder.Source == "" && len(g.Finder.Guesses) == 0 {
		g.Finder.Guesses = g.UnitGuesses
	}
	g.Finder.Policy = request.Policy
	if !g.Finder.Looks() && g.Version == nil {
		return request, false, nil
	}
	// What the files are decides where their version and the previous release are to be found.
	subject, err := history.Identify(ctx, request)
	if err != nil {
		return request, false, err
	}
	isUnchanged, err = g.findPrevious(ctx, &request, inFolder(subject, unit))
	return request, isUnchanged, err
}

func (g Gate) requestAt(path string) (engine.Request, error) {
	policy, err := g.Policy(path)
	if err != nil {
		return engine.Request{}, err
	}
	request, err := g.Request(policy)
	request.Opener = g.Opener
	request.Gate = true
	return request, err
}

func (g Gate) setSource(request *engine.Request, release *releases.Release) {
	request.Sources = []*releases.Release{release}
	if !g.Opener.StayInside {
		return
	}
	for _, link := range release.Outside {
		unchecked := result.Unchecked{File: link, What: "a symbolic link", Reason: "it leads out of the repository, and the Action does not follow it"}
		request.Unchecked = append(slices.Clip(request.Unchecked), unchecked)
	}
}

// inFolder adds to a subject what its folder tells. unit may be nil.
func inFolder(subject history.Subject, unit *layout.Unit) history.Subject {
	if unit != nil {
		subject.Uses = unit.Uses
		subject.Narrow = unit.Narrow
		subject.IsIgnored = unit.IsIgnored
	}
	return subject
}

// findPrevious completes a request, unless Changed leaves its subject out.
func (g Gate) findPrevious(ctx context.Context, request *engine.Request, subject history.Subject) (isUnchanged bool, err error) {
	finder := g.Finder
	finder.OnlyIfChanged = g.Changed && g.Since == ""
	finder.Policy = request.Policy
	if g.Changed && request.Policy != nil && sourcename.Root(request.Policy.Path()) != "" && g.comparesWithCommit() {
		subject.Uses = append(slices.Clip(subject.Uses), request.Policy.Path()) // a new promise must be checked
	}
	if g.Changed && g.Since != "" {
		since := history.Finder{Opener: g.Opener, Source: g.Since, OnlyIfChanged: true, SkipsOwnVersion: true}
		if earlier, err := since.Find(ctx, subject); err != nil || earlier.IsUnchanged {
			return earlier.IsUnchanged, err
		}
	}
	if g.Version != nil && request.Version.IsZero() && !subject.About.OwnVersion {
		if request.Version, err = g.Version(); err != nil {
			return false, err
		}
		subject.Version = cmp.Or(request.Version, subject.Version)
	}
	previous, err := finder.Find(ctx, subject)
	if err != nil || previous.IsUnchanged && finder.OnlyIfChanged {
		return previous.IsUnchanged, err
	}
	previous.AddTo(request, finder.Options)
	if finder.AssumesPatch && subject.Version.IsZero() && request.Version.IsZero() {
		assumeVersion(ctx, finder, request, subject)
	}
	return false, nil
}

func (g Gate) comparesWithCommit() bool {
	source := cmp.Or(g.Since, g.Finder.Source)
	return sourcename.Scheme(source) == sourcename.Git && !sourcename.IsHistory(source)
}

// assumeVersion lets a subject be gated whose version neither it nor its previous release tells.
func assumeVersion(ctx context.Context, finder history.Finder, request *engine.Request, subject history.Subject) {
	if _, dependsOnVersion := request.Policy.Supports(matrix.Version{}); !dependsOnVersion && !subject.NeedsVersion {
		return
	}
	assumed := finder.NextPatch(ctx, subject)
	assumed.Release = request.Previous
	assumed.Version = request.PreviousVersion
	assumed.WhyNot = request.NoPrevious
	assumed.AddTo(request, finder.Options)
	request.AnyVersion = true
	if subject.NeedsVersion && request.Version.IsZero() {
		request.Unchecked = append(slices.Clip(request.Unchecked), result.Unchecked{
			What: "all that depends on the release's version", Reason: fmt.Sprintf("nothing names one, and no release comes before it; give %s", finder.Options.Release),
		})
	}
}

func (g Gate) judge(ctx context.Context, request engine.Request) (Outcome, error) {
	run, err := engine.Load(ctx, request)
	if err != nil {
		return Outcome{}, err
	}
	var outcome Outcome
	outcome.Report, err = run.Judge()
	if err == nil && g.Notes != nil {
		outcome.Notes = g.Notes(run, outcome.Report)
	}
	return outcome, err
}
