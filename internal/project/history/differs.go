package history

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/fetch"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// isUnchanged reports whether the subject, and all that it uses, is as in an earlier copy of its folder.
func (f Finder) isUnchanged(ctx context.Context, subject Subject, earlier *releases.Release) (bool, error) {
	if !sameFiles(subject, subject.Release, earlier) {
		return false, nil
	}
	for _, used := range subject.Uses {
		relative, err := filepath.Rel(sourcename.Absolute(subject.Release.Source), sourcename.Absolute(used))
		if err != nil {
			return false, err
		}
		now, nowErr := f.Opener.Open(ctx, used)
		then, thenErr := f.Opener.Open(ctx, filepath.Join(earlier.Source, relative))
		bothAbsent := errors.Is(nowErr, fs.ErrNotExist) && errors.Is(thenErr, fs.ErrNotExist)
		if !bothAbsent && (nowErr != nil || thenErr != nil || !sameFiles(subject, now, then)) {
			return false, nil //nolint:nilerr // what cannot be compared is gated, and that reports the cause
		}
	}
	return true, ctx.Err()
}

// sameFiles leaves out the record, which is written after a release, and what Git ignores. Line ends may differ,
// since Git can convert them in the working tree.
func sameFiles(subject Subject, now, then *releases.Release) bool {
	earlier := map[string]releases.File{}
	for _, f := range then.Files {
		earlier[f.Name] = f
	}
	delete(earlier, record.FileName)
	inGit := sourcename.Scheme(then.Source) == sourcename.Git
	for _, f := range now.Files {
		other, found := earlier[f.Name]
		delete(earlier, f.Name)
		if !found && (f.Name == record.FileName || f.Name == ".git" || inGit && subject.IsIgnored != nil && subject.IsIgnored(f.Path)) {
			continue
		}
		if !found || !sameText(f, other) {
			return false
		}
	}
	return len(earlier) == 0
}

func sameText(a, b releases.File) bool {
	first, firstErr := a.Read()
	second, secondErr := b.Read()
	unix := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	return firstErr == nil && secondErr == nil && (bytes.Equal(first, second) || bytes.Equal(unix(first), unix(second)))
}

// packagerOf returns the subject's format if that publishes each version once, or nil.
func packagerOf(subject Subject) artifact.Packager {
	i := slices.IndexFunc(format.All, func(f artifact.Format) bool { return f.About().Name == subject.About.Name })
	if i < 0 || subject.Name == "" || subject.Release == nil {
		return nil
	}
	packager, _ := format.All[i].(artifact.Packager)
	return packager
}

// compareWithOwnVersion compares the subject with what is published under its own version, if anything is.
func (f Finder) compareWithOwnVersion(ctx context.Context, subject Subject, entries []Entry) (isSame bool, reused string, err error) {
	packager := packagerOf(subject)
	own, absent := find(entries, "", subject.Version)
	if packager == nil || subject.Version.IsZero() || absent != nil {
		return false, "", nil //nolint:nilerr // the version is new
	}
	published, err := own.Open(ctx)
	if isAbsent(err) || errors.Is(err, fetch.ErrOffline) {
		return false, "", nil
	}
	if err != nil {
		return false, "", err
	}
	if sourcename.Scheme(own.Source) == sourcename.Git {
		published = subject.narrow(published)
		if !f.statesVersion(ctx, published, own.Version) {
			return false, "", nil
		}
	}
	isSame, err = packager.SameAsPublished(ctx, f.Opener, subject.Release, published)
	if err != nil || isSame {
		return isSame, "", err
	}
	return false, own.Source, nil
}

// isAbsent reports whether a listed release turned out to lack the subject: a tag without a release, or without the folder.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fetch.ErrNotFound)
}
