package history

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// archivesOf returns the archives NAME-VERSION.tgz in a folder, which may hold those of other products too.
func archivesOf(opener *releases.Opener, folder, name string) []Entry {
	if name == "" || sourcename.IsRemote(folder) {
		return nil
	}
	children, _ := os.ReadDir(folder) // what is no folder holds none
	var entries []Entry
	for _, child := range children {
		if product, _ := splitArchiveName(child.Name()); product == name {
			entry := one(opener, filepath.Join(folder, child.Name()))
			entry.Listed = true
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, byVersion)
	return entries
}

// within returns the part of one release that is an earlier copy of the subject: its folder, or its archive.
func within(ctx context.Context, opener *releases.Opener, source string, subject Subject) (Entry, bool, error) {
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		folder := filepath.Join(source, subject.Within)
		_, err := os.Stat(folder)
		return one(opener, folder), err == nil, nil
	}
	whole, err := opener.Open(ctx, source)
	if err != nil {
		return Entry{}, false, err
	}
	part := &releases.Release{Source: whole.Source, Version: whole.Version}
	prefix := strings.TrimPrefix(filepath.ToSlash(subject.Within)+"/", "./")
	for _, f := range whole.Files {
		_, withoutTop, _ := strings.Cut(f.Name, "/") // an archive often has one folder at its top
		product, _ := splitArchiveName(f.Name)
		switch {
		case product != "" && product == subject.Name:
		case strings.HasPrefix(f.Name, prefix):
			f.Name = f.Name[len(prefix):]
		case strings.HasPrefix(withoutTop, prefix):
			f.Name = withoutTop[len(prefix):]
		default:
			continue
		}
		part.Files = append(part.Files, f)
	}
	return Entry{Source: source, open: func(context.Context) (*releases.Release, error) { return part, nil }}, len(part.Files) > 0, nil
}

// ListOf is List for the chart of that name, in a history that may hold others too. name may be empty.
func ListOf(ctx context.Context, opener *releases.Opener, source, name string) ([]Entry, error) {
	entries := archivesOf(opener, source, name)
	if name != "" && sourcename.IsHistory(source) {
		listed, err := opener.ListOf(ctx, source, name)
		if err != nil {
			return nil, err
		}
		entries = entriesOf(listed, true)
	}
	if len(entries) > 0 {
		return entries, nil
	}
	return List(ctx, opener, source)
}
