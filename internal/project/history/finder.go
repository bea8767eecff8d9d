package history

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// OptionNames holds what the caller calls its options, for messages that tell the user to give one.
type OptionNames struct {
	Release, Previous string
}

// Flags are the names of the options on the command line.
var Flags = OptionNames{Release: "--release", Previous: "--previous"}

// None is the Source that turns the comparison off.
const None = "none"

// Finder finds the release that a subject is compared with. It looks in the first of Source, the policy's repository
// and Guesses that is set.
type Finder struct {
	Opener  *releases.Opener
	Policy  *matrix.Policy // may be nil
	Options OptionNames
	Clone   *Clone // may be nil

	// Source is what the user named: the previous release, or a history that must hold one.
	Source string
	// Guesses are sources that nobody named, in order. Their releases may be those of another product.
	Guesses []string
	// Wanted is the version of the previous release, if the user gave it.
	Wanted matrix.Version
	// AssumesPatch takes a subject without a version for the patch release after the last one.
	AssumesPatch bool
	// OnlyIfChanged says that the caller needs nothing but IsUnchanged for a subject that is.
	OnlyIfChanged bool
	// SkipsOwnVersion, with OnlyIfChanged, says that it needs nothing else for any subject.
	SkipsOwnVersion bool
}

// Looks reports whether the finder has anywhere to look.
func (f Finder) Looks() bool {
	return f.Source != None && (f.Source != "" || f.Policy.Repository() != "" || len(f.Guesses) > 0)
}

// Find opens the previous release. If the user named no source and there is none, as for a first release, it says why.
// Any other failure is an error: a gate must not pass because the network was down.
func (f Finder) Find(ctx context.Context, subject Subject) (previous Previous, err error) {
	repository := f.Policy.Repository()
	switch {
	case !f.Looks():
		return Previous{}, nil
	case f.Source != "":
		previous, err = f.inSource(ctx, subject)
	case repository != "" && mayHold(repository, subject):
		previous, err = f.inRepository(ctx, subject)
		return previous, describe("the previous release, from `repository` in "+f.Policy.Path(), err)
	default:
		previous, err = f.inGuesses(ctx, subject)
	}
	return previous, describe("the previous release", err)
}

// NextPatch returns a Previous that only takes the subject for the patch release after its last tag, if it has one.
func (f Finder) NextPatch(ctx context.Context, subject Subject) Previous {
	name, err := pathInGit(sourcename.Git, subject)
	if err != nil {
		return Previous{}
	}
	tags, _ := f.tags(ctx, name, subject) // without tags the version stays unknown, which the report says
	if last, found := f.lastRelease(ctx, subject, tags); found {
		return Previous{}.followedByPatch(subject, last.Version)
	}
	return Previous{}
}

func describe(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", what, err)
}

// mayHold reports whether a history can have the releases of a subject. Of a repository's many units,
// only Git has those that are not released by themselves.
func mayHold(source string, subject Subject) bool {
	scheme := sourcename.Scheme(source)
	holdsOnlyCharts := scheme == sourcename.OCI || scheme == sourcename.Helm
	return subject.Within == "" || scheme == sourcename.Git || subject.Name != "" || subject.NeedsVersion && !holdsOnlyCharts
}

func (f Finder) canPick(subject Subject) bool {
	return !subject.Version.IsZero() || !f.Wanted.IsZero() || f.AssumesPatch
}

func (f Finder) inSource(ctx context.Context, subject Subject) (Previous, error) {
	isHistory := sourcename.IsHistory(f.Source) || f.Source == f.Policy.Repository()
	switch {
	case sourcename.Scheme(f.Source) == sourcename.Git:
		return f.inGit(ctx, f.Source, subject)
	case subject.Within != "":
		return f.inSharedSource(ctx, subject)
	case !isHistory && (!f.canPick(subject) || !holdsSeveral(f.Opener, f.Source) && len(archivesOf(f.Opener, f.Source, subject.Name)) < 2):
		return f.atRelease(ctx, subject)
	case !f.canPick(subject):
		return Previous{}, fmt.Errorf("%s: which release comes before this one depends on its version: give %s, or name the previous release",
			sourcename.Shown(f.Source), f.Options.Release)
	}
	return f.inHistory(ctx, f.Source, subject, false)
}

// atRelease opens a source that is one release.
func (f Finder) atRelease(ctx context.Context, subject Subject) (Previous, error) {
	entry := one(f.Opener, f.Source)
	if !sourcename.IsRemote(f.Source) && !sourcename.IsArchive(f.Source) {
		return f.atCopy(ctx, subject, entry)
	}
	previous, err := f.open(ctx, entry)
	if err == nil && sourcename.IsRemote(f.Source) {
		entry.Version = previous.Release.Version
		previous.IsUnchanged, previous.Reused, err = f.compareWithOwnVersion(ctx, subject, []Entry{entry})
	}
	return previous, err
}

// inSharedSource finds one of several units in a source that holds them all: by its name, or else by its path.
func (f Finder) inSharedSource(ctx context.Context, subject Subject) (Previous, error) {
	absent := Previous{WhyNot: "it is not in " + sourcename.Shown(f.Source)}
	if sourcename.IsHistory(f.Source) || len(archivesOf(f.Opener, f.Source, subject.Name)) > 0 {
		if !mayHold(f.Source, subject) {
			return absent, nil
		}
		previous, err := f.inHistory(ctx, f.Source, subject, true)
		if errors.Is(err, ErrNoPrevious) {
			previous.WhyNot = sourcename.Shown(f.Source) + " has no earlier release of it"
			return previous, nil
		}
		return previous, err
	}
	entry, found, err := within(ctx, f.Opener, f.Source, subject)
	if err != nil || !found {
		return absent, err
	}
	return f.atCopy(ctx, subject, entry)
}

func (f Finder) inRepository(ctx context.Context, subject Subject) (Previous, error) {
	repository := f.Policy.Repository()
	if sourcename.Scheme(repository) == sourcename.Git {
		return f.inGit(ctx, repository, subject)
	}
	if !f.canPick(subject) {
		return Previous{WhyNot: "the release's version is unknown; give it with " + f.Options.Release}, nil
	}
	previous, err := f.inHistory(ctx, repository, subject, subject.Within != "")
	switch {
	case errors.Is(err, ErrNoPrevious):
		previous.WhyNot = sourcename.Shown(repository) + " has no release" + below(subject)
	case errors.Is(err, fetch.ErrOffline):
		previous.WhyNot = fmt.Sprintf("--offline, and the cache does not hold it from %s; give its files with %s", sourcename.Shown(repository), f.Options.Previous)
	default:
		return previous, err
	}
	return previous, nil
}

func below(subject Subject) string {
	if subject.Version.IsZero() {
		return ""
	}
	return " below " + subject.Version.Text()
}

// inGuesses returns the first guess that has a release, or else why the first has none.
func (f Finder) inGuesses(ctx context.Context, subject Subject) (Previous, error) {
	var first Previous
	for _, source := range f.Guesses {
		previous, err := f.inGuess(ctx, source, subject)
		if err != nil || previous.Release != nil {
			return previous, err
		}
		if first.WhyNot == "" {
			first = previous
		}
	}
	return first, nil
}

// inGuess takes a release only if it is of the same kind as the subject.
func (f Finder) inGuess(ctx context.Context, source string, subject Subject) (Previous, error) {
	if sourcename.Scheme(source) == sourcename.Git {
		previous, err := f.inGit(ctx, source, subject)
		for _, cause := range []error{errShallow, sourcename.ErrNoRepository, git.ErrNotInstalled} {
			if errors.Is(err, cause) {
				return Previous{WhyNot: cause.Error()}, nil
			}
		}
		return previous, err
	}
	if !f.canPick(subject) {
		return Previous{WhyNot: "the release's version is unknown; give it with " + f.Options.Release}, nil
	}
	previous, err := f.inHistory(ctx, source, subject, true)
	if err == nil && previous.Release != nil {
		var other Subject
		other, err = Identify(ctx, engine.Request{Sources: []*releases.Release{previous.Release}, Policy: f.Policy, Opener: f.Opener})
		if err == nil && (other.IsEmpty || other.About.Installer != subject.About.Installer) {
			err = ErrNoPrevious
		}
	}
	if errors.Is(err, ErrNoPrevious) {
		whyNot := fmt.Sprintf("%s has no release with files to compare%s; name one with %s", source, below(subject), f.Options.Previous)
		return Previous{WhyNot: whyNot, Reused: previous.Reused}, nil
	}
	return previous, err
}

// inHistory picks among a history's releases. isShared says that it may hold those of other products too.
func (f Finder) inHistory(ctx context.Context, source string, subject Subject, isShared bool) (Previous, error) {
	entries, err := f.list(ctx, source, subject, isShared)
	if err != nil {
		return Previous{}, err
	}
	if !f.Wanted.IsZero() {
		entry, err := find(entries, sourcename.Shown(source), f.Wanted)
		if err != nil {
			return Previous{}, err
		}
		return f.open(ctx, entry)
	}
	var previous Previous
	previous.IsUnchanged, previous.Reused, err = f.compareWithOwnVersion(ctx, subject, entries)
	if err != nil || previous.IsUnchanged && f.OnlyIfChanged {
		return previous, err
	}
	for range mostTagsWithoutRelease {
		entry, found := pick(entries, subject.Version, f.Policy)
		if !found {
			return previous, fmt.Errorf("%s: %w: none is published%s", sourcename.Shown(source), ErrNoPrevious, below(subject))
		}
		previous.Release, err = entry.Open(ctx)
		if !errors.Is(err, github.ErrOnlyTag) {
			return previous.followedByPatch(subject, entry.Version), err
		}
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Source == entry.Source })
	}
	return previous, fmt.Errorf("%s: %w: its last tags have no release", sourcename.Shown(source), ErrNoPrevious)
}

// mostTagsWithoutRelease bounds the search, since each such tag costs a request.
const mostTagsWithoutRelease = 5

// list returns the subject's releases in a history. One that has its own version is looked for by its name first.
func (f Finder) list(ctx context.Context, source string, subject Subject, isShared bool) ([]Entry, error) {
	isGitHub := sourcename.Scheme(source) == sourcename.GitHub
	switch {
	case subject.Name == "":
	case !sourcename.IsRemote(source):
		if archives := archivesOf(f.Opener, source, subject.Name); len(archives) > 0 || isShared {
			return archives, nil
		}
	default:
		place := source
		if isShared && !isGitHub && path.Base(source) != subject.Name {
			place = strings.TrimSuffix(source, "/") + "/" // it must not be taken for another chart
		}
		listed, err := f.Opener.ListOf(ctx, place, subject.Name)
		if err != nil || len(listed) > 0 || isShared || !isGitHub {
			return entriesOf(listed, true), err
		}
	}
	entries, err := listHistory(ctx, f.Opener, source)
	if errors.Is(err, github.ErrNoVersions) && (isShared || subject.Name != "") {
		return nil, nil
	}
	return entries, err
}

func (f Finder) open(ctx context.Context, entry Entry) (Previous, error) {
	release, err := entry.Open(ctx)
	return Previous{Release: release, Version: f.Wanted}, err
}
