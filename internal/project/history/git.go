package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Clone remembers what a run has learnt of the Git repository that it is in. The zero value is ready for use.
type Clone struct {
	once      sync.Once
	isShallow bool
	reachable git.TagIndex // empty for a shallow clone
	atHead    []string     // the tags of the checked-out commit
}

func (c *Clone) at(ctx context.Context, path string) *Clone {
	if c == nil {
		c = &Clone{}
	}
	c.once.Do(func() {
		repo := git.Open(sourcename.Root(path), git.Options{Offline: true})
		c.isShallow = repo.IsShallow(ctx)
		c.atHead, _ = repo.TagsAtHead(ctx) // a repository without commits has none
		if !c.isShallow {
			tags, _ := repo.ReachableTags(ctx)
			c.reachable = git.IndexTags(tags)
		}
	})
	return c
}

var errShallow = errors.New("this shallow clone lacks the tag of the last release; run: git fetch --unshallow --tags")

// pathInGit returns the subject's path from the root of its repository, unless the source names another.
func pathInGit(source string, subject Subject) (string, error) {
	if _, name, hasPath := sourcename.SplitGit(source); hasPath {
		return name, nil
	}
	if subject.Release == nil || sourcename.IsRemote(subject.Release.Source) || subject.Release.Source == releases.StdinPath {
		return "", fmt.Errorf("%s: it means the same path in Git, and the release has no path; write git:REF:PATH", source)
	}
	name, err := sourcename.FromRoot(subject.Release.Source)
	return "/" + name, describe(subject.Release.Source, err)
}

// inGit looks at a commit, or with no reference, among the tags.
func (f Finder) inGit(ctx context.Context, source string, subject Subject) (Previous, error) {
	name, err := pathInGit(source, subject)
	if err != nil {
		return Previous{}, err
	}
	ref, _, _ := sourcename.SplitGit(source)
	if ref == "" {
		return f.atLastTag(ctx, name, subject)
	}
	previous, err := f.atCopy(ctx, subject, one(f.Opener, sourcename.Git+ref+":"+name))
	if errors.Is(err, fs.ErrNotExist) {
		return Previous{WhyNot: "it is not in " + sourcename.Git + ref}, nil
	}
	if err != nil || previous.IsUnchanged || f.OnlyIfChanged && f.SkipsOwnVersion || packagerOf(subject) == nil {
		return previous, err
	}
	tags, err := f.tags(ctx, name, subject)
	if err == nil {
		_, previous.Reused, err = f.compareWithOwnVersion(ctx, subject, tags)
	}
	return previous, err
}

// atCopy opens an earlier copy of the subject's folder.
func (f Finder) atCopy(ctx context.Context, subject Subject, entry Entry) (Previous, error) {
	previous, err := f.open(ctx, entry)
	if err != nil || subject.Release == nil {
		return previous, err
	}
	previous.Release = subject.narrow(previous.Release)
	previous.IsUnchanged, err = f.isUnchanged(ctx, subject, previous.Release)
	return previous, err
}

func (f Finder) tags(ctx context.Context, name string, subject Subject) ([]Entry, error) {
	listed, err := f.Opener.ListOf(ctx, sourcename.Git+":"+name, subject.Name)
	return entriesOf(listed, true), err
}

// atLastTag takes the tag of the subject's own version if the files have changed since, and else its highest lower tag.
// For a subject whose version no tag counts, it takes the last tag, unless that is the very commit being gated.
func (f Finder) atLastTag(ctx context.Context, name string, subject Subject) (Previous, error) {
	tags, err := f.tags(ctx, name, subject)
	if err != nil {
		return Previous{}, err
	}
	if !f.Wanted.IsZero() {
		entry, err := find(tags, sourcename.Git, f.Wanted)
		if err != nil {
			return Previous{}, err
		}
		return f.atCopy(ctx, subject, entry)
	}
	own, isOwn := f.ownTag(ctx, subject, tags)
	var atOwn Previous
	if entry, absent := find(tags, "", own); !own.IsZero() && absent == nil && f.Policy.Withdrawn(own) == "" {
		atOwn, err = f.atCopy(ctx, subject, entry)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return atOwn, err
		case !atOwn.IsUnchanged && isOwn:
			_, atOwn.Reused, err = f.compareWithOwnVersion(ctx, subject, tags)
			return atOwn, err
		case atOwn.IsUnchanged && f.OnlyIfChanged:
			return atOwn, nil
		case !atOwn.IsUnchanged, !isOwn && !slices.Contains(f.Clone.at(ctx, subject.Release.Source).atHead, tagOf(entry).Name):
			return atOwn.followedByPatch(subject, own), nil
		}
	}
	previous, err := f.belowTag(ctx, subject, tags, own)
	previous.IsUnchanged = atOwn.IsUnchanged || previous.IsUnchanged && atOwn.Release == nil
	if subject.Version.IsZero() && atOwn.IsUnchanged && !subject.About.OwnVersion {
		previous.Current = own
	}
	return previous, err
}

func (f Finder) belowTag(ctx context.Context, subject Subject, tags []Entry, own matrix.Version) (Previous, error) {
	entry, found := pick(tags, own, f.Policy)
	if !found || own.IsZero() {
		if !f.Opener.GitFetch && f.Clone.at(ctx, subject.Release.Source).isShallow {
			return Previous{}, errShallow
		}
		return Previous{WhyNot: "no tag names an earlier release"}, nil
	}
	previous, err := f.atCopy(ctx, subject, entry)
	if errors.Is(err, fs.ErrNotExist) {
		return Previous{WhyNot: "it is not in the last release's tag"}, nil
	}
	return previous, err
}

// ownTag returns the version at which the search among the tags starts, and whether that is the subject's own.
// It is the last release instead if the subject has no version, or if the tags count something else than it does.
func (f Finder) ownTag(ctx context.Context, subject Subject, tags []Entry) (version matrix.Version, isOwn bool) {
	if !subject.Version.IsZero() && (!subject.About.OwnVersion || len(tags) == 0 || tagOf(tags[0]).Product != "") {
		return subject.Version, true
	}
	last, found := f.lastRelease(ctx, subject, tags)
	if !found {
		return subject.Version, true
	}
	if !subject.Version.IsZero() {
		if release, err := last.Open(ctx); err == nil && f.statesVersion(ctx, release, last.Version) {
			return subject.Version, true
		}
	}
	return last.Version, false
}

func tagOf(entry Entry) git.Tag {
	ref, _, _ := sourcename.SplitGit(entry.Source)
	tag, _ := git.ParseTag(ref) // it was listed as one
	return tag
}

// statesVersion reports whether the files at a tag name the tag's version themselves.
func (f Finder) statesVersion(ctx context.Context, release *releases.Release, version matrix.Version) bool {
	untagged := *release
	untagged.Version = matrix.Version{}
	subject, err := Identify(ctx, engine.Request{Sources: []*releases.Release{&untagged}, Policy: f.Policy, Opener: f.Opener})
	return err == nil && !subject.Version.IsZero() && subject.Version.Key() == version.Key()
}

// lastRelease returns the highest release. On a release branch it passes over the series that were started later.
func (f Finder) lastRelease(ctx context.Context, subject Subject, entries []Entry) (Entry, bool) {
	if len(entries) > 0 && sourcename.Scheme(entries[0].Source) == sourcename.Git && subject.Release != nil {
		if reachable := f.Clone.at(ctx, subject.Release.Source).reachable[tagOf(entries[0]).Product]; len(reachable) > 0 {
			highest := slices.MaxFunc(reachable, func(a, b git.Tag) int { return a.Version.Compare(b.Version) }).Version
			entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Version.Compare(highest) > 0 && !e.Version.SameSeries(highest) })
		}
	}
	return pick(entries, matrix.Version{}, f.Policy)
}
