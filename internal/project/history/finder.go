package history

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Subject is the release that is being gated.
type Subject struct {
	About        artifact.About
	Name         string         // set if it is one unit that has its own version, such as a chart
	Version      matrix.Version // zero if unknown
	NeedsVersion bool           // it cannot be gated without one
	IsEmpty      bool           // no format claims any of its files
}

// Identify asks the formats what the sources of a request are a release of.
func Identify(ctx context.Context, request engine.Request) (Subject, error) {
	loader := artifact.Loader{Formats: format.All, Matrix: request.Policy.Matrix(), Whole: true, Opener: request.Opener}
	set, err := loader.Identify(ctx, artifact.Input{Sources: request.Sources, Version: request.Version, Settings: request.Settings})
	if err != nil {
		return Subject{}, err
	}
	about, units := format.Main(set)
	subject := Subject{About: about, Version: set.Version, IsEmpty: len(set.Units) == 0}
	subject.NeedsVersion = slices.ContainsFunc(set.Units, func(u *artifact.Unit) bool { return u.NeedsVersion })
	if len(units) == 1 && about.OwnVersion {
		subject.Name = units[0].Name
	}
	if len(units) == 1 && subject.Version.IsZero() && units[0].NeedsVersion { // its version folder lies inside the source
		subject.Version = units[0].Version
	}
	return subject, nil
}

// OptionNames holds what the caller calls its options, for messages that tell the user to give one.
type OptionNames struct {
	Release, Previous string
}

// Flags are the names of the options on the command line.
var Flags = OptionNames{Release: "--release", Previous: "--previous"}

// Finder finds the release that a subject is compared with. It looks in the first of Source, the policy's repository
// and Guess that is set.
type Finder struct {
	Opener  *releases.Opener
	Policy  *matrix.Policy // may be nil
	Options OptionNames

	// Source is what the user named: the previous release, or a history that must hold one.
	Source string
	// Guess is a history that nobody named. Its releases may be those of another product.
	Guess string
	// Wanted is the version of the previous release, if the user gave it.
	Wanted matrix.Version
}

// Previous is what a Finder found.
type Previous struct {
	Release *releases.Release // nil if there is none
	Version matrix.Version    // overrides that of Release, unless it is zero
	WhyNot  string            // why Release is nil, if it was looked for
}

// AddTo puts the previous release into a request.
func (p Previous) AddTo(request *engine.Request) {
	request.Previous = p.Release
	request.PreviousVersion = p.Version
	request.NoPrevious = p.WhyNot
}

// Find opens the previous release. If the user named no source and there is none, as for a first release, it says why.
// Any other failure is an error: a gate must not pass because the network was down.
func (f Finder) Find(ctx context.Context, subject Subject) (Previous, error) {
	repository := f.Policy.Repository()
	switch {
	case f.Source != "":
		previous, err := f.inSource(ctx, subject)
		return previous, describe("the previous release", err)
	case repository == "" && f.Guess == "":
		return Previous{}, nil
	case !f.canPick(subject):
		return Previous{WhyNot: "the release's version is unknown; give it with " + f.Options.Release}, nil
	case repository != "":
		previous, err := f.inRepository(ctx, subject)
		return previous, describe("the previous release, from `repository` in "+f.Policy.Path(), err)
	}
	previous, err := f.inGuess(ctx, subject)
	return previous, describe("the previous release", err)
}

func describe(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", what, err)
}

func (f Finder) canPick(subject Subject) bool { return !subject.Version.IsZero() || !f.Wanted.IsZero() }

func (f Finder) inSource(ctx context.Context, subject Subject) (Previous, error) {
	isHistory := sourcename.IsHistory(f.Source) || f.Source == f.Policy.Repository()
	switch {
	case !isHistory && (!f.canPick(subject) || !holdsSeveral(f.Opener, f.Source)):
		return f.open(ctx, one(f.Opener, f.Source))
	case !f.canPick(subject):
		return Previous{}, fmt.Errorf("%s: which release comes before this one depends on its version: give %s, or name the previous release",
			f.Source, f.Options.Release)
	}
	return f.inHistory(ctx, f.Source, subject)
}

func (f Finder) inRepository(ctx context.Context, subject Subject) (Previous, error) {
	repository := f.Policy.Repository()
	previous, err := f.inHistory(ctx, repository, subject)
	switch {
	case errors.Is(err, ErrNoPrevious):
		return Previous{WhyNot: fmt.Sprintf("%s has no release below %s", repository, subject.Version.Text())}, nil
	case errors.Is(err, fetch.ErrOffline):
		return Previous{WhyNot: fmt.Sprintf("--offline, and the cache does not hold it from %s; give its files with %s", repository, f.Options.Previous)}, nil
	}
	return previous, err
}

// inGuess takes a release only if it is of the same kind as the subject.
func (f Finder) inGuess(ctx context.Context, subject Subject) (Previous, error) {
	previous, err := f.inHistory(ctx, f.Guess, subject)
	if err == nil {
		var other Subject
		other, err = Identify(ctx, engine.Request{Sources: []*releases.Release{previous.Release}, Policy: f.Policy, Opener: f.Opener})
		if err == nil && (other.IsEmpty || other.About.Installer != subject.About.Installer) {
			err = ErrNoPrevious
		}
	}
	if errors.Is(err, ErrNoPrevious) {
		return Previous{WhyNot: fmt.Sprintf("%s has no release with files to compare below %s; name one with %s",
			f.Guess, subject.Version.Text(), f.Options.Previous)}, nil
	}
	return previous, err
}

func (f Finder) inHistory(ctx context.Context, source string, subject Subject) (Previous, error) {
	entries, err := f.list(ctx, source, subject)
	if err != nil {
		return Previous{}, err
	}
	if !f.Wanted.IsZero() {
		entry, err := find(entries, source, f.Wanted)
		if err != nil {
			return Previous{}, err
		}
		return f.open(ctx, entry)
	}
	entry, found := pick(entries, subject.Version, f.Policy)
	if !found {
		return Previous{}, fmt.Errorf("%s: %w: none is published below %s", source, ErrNoPrevious, subject.Version.Text())
	}
	return f.open(ctx, entry)
}

// list returns the subject's releases in a history. One that has its own version is looked for by its name first.
func (f Finder) list(ctx context.Context, source string, subject Subject) ([]Entry, error) {
	isGuess := source == f.Guess && source != f.Source && source != f.Policy.Repository()
	if subject.Name != "" && sourcename.IsRemote(source) {
		listed, err := f.Opener.ListOf(ctx, source, subject.Name)
		if err != nil || len(listed) > 0 || isGuess {
			return entriesOf(listed, true), err
		}
	}
	entries, err := listHistory(ctx, f.Opener, source)
	if isGuess && errors.Is(err, github.ErrNoVersions) {
		return nil, nil
	}
	return entries, err
}

func (f Finder) open(ctx context.Context, entry Entry) (Previous, error) {
	release, err := entry.Open(ctx)
	return Previous{Release: release, Version: f.Wanted}, err
}
