// Package history lists a project's releases, finds the one before a release, and makes the record's row for each.
// A history is a source that holds several releases, such as github:OWNER/REPO or a folder of version folders.
package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Entry is a release that has not been read yet.
type Entry struct {
	Source  string
	Version matrix.Version // from a tag or a name; zero if only the files can tell
	Listed  bool           // it was found in a history, and not named by itself

	open func(context.Context) (*releases.Release, error)
}

// Open reads the release.
func (e Entry) Open(ctx context.Context) (*releases.Release, error) {
	release, err := e.open(ctx)
	if err == nil && release.Version.IsZero() {
		release.Version = e.Version
	}
	return release, err
}

// one returns the entry for a source that is one release.
func one(opener *releases.Opener, source string) Entry {
	_, version := splitArchiveName(filepath.Base(source))
	return Entry{Source: source, Version: version, open: func(ctx context.Context) (*releases.Release, error) { return opener.Open(ctx, source) }}
}

// Named returns the entry of one version: that release of a history, or else the source as a whole.
func Named(ctx context.Context, opener *releases.Opener, source string, version matrix.Version) (Entry, error) {
	if !sourcename.IsHistory(source) && !holdsSeveral(opener, source) {
		return one(opener, source), nil
	}
	entries, err := List(ctx, opener, source)
	if err != nil {
		return Entry{}, err
	}
	return find(entries, source, version)
}

func find(entries []Entry, source string, version matrix.Version) (Entry, error) {
	for _, entry := range entries {
		if entry.Version.Key() == version.Key() {
			entry.Listed = false
			return entry, nil
		}
	}
	return Entry{}, fmt.Errorf("%s has published no release %s", source, version.Text())
}

// holdsSeveral reports whether a source is a folder of releases, which must not be read as one.
func holdsSeveral(opener *releases.Opener, source string) bool {
	entries, _ := inFolder(opener, source) // archives of several products may be one release
	return len(entries) > 1
}

// List returns the releases of a history, lowest first: those of github:OWNER/REPO, or the version folders
// and versioned archives in a folder. Any other source is one release.
func List(ctx context.Context, opener *releases.Opener, source string) ([]Entry, error) {
	if sourcename.IsRemote(source) {
		listed, err := opener.List(ctx, source)
		return entriesOf(listed, sourcename.IsHistory(source)), err
	}
	entries, err := inFolder(opener, source)
	if len(entries) == 0 && err == nil {
		entries = []Entry{one(opener, source)}
	}
	return entries, err
}

func entriesOf(listed []releases.Listed, isHistory bool) []Entry {
	entries := make([]Entry, len(listed))
	for i, l := range listed {
		entries[i] = Entry{Source: l.Source, Version: l.Version, Listed: isHistory, open: l.Open}
	}
	slices.SortStableFunc(entries, byVersion)
	// The tags 1.2.3 and v1.2.3 are one release.
	return slices.CompactFunc(entries, func(a, b Entry) bool { return byVersion(a, b) == 0 })
}

func inFolder(opener *releases.Opener, folder string) ([]Entry, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !sourcename.FolderVersion(folder).IsZero() {
		return nil, nil //nolint:nilerr // opening it as one release says what is wrong
	}
	children, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	var products []string
	hasFolders := false
	for _, child := range children {
		entry := one(opener, filepath.Join(folder, child.Name()))
		if info, err := os.Stat(entry.Source); err == nil && info.IsDir() {
			entry.Version = sourcename.FolderVersion(entry.Source)
			hasFolders = hasFolders || !entry.Version.IsZero()
		} else if product, _ := splitArchiveName(child.Name()); product != "" {
			products = append(products, product)
		}
		entry.Listed = true
		if !entry.Version.IsZero() {
			entries = append(entries, entry)
		}
	}
	if !hasFolders && slices.ContainsFunc(children, isManifest) {
		return nil, nil // a release that has an archive among its files
	}
	slices.Sort(products)
	if products = slices.Compact(products); len(products) > 1 {
		return nil, fmt.Errorf("%s: it holds archives of both %s and %s, and a history is of one product; name the archives of one", folder, products[0], products[1])
	}
	slices.SortStableFunc(entries, byVersion)
	return entries, nil
}

func byVersion(a, b Entry) int { return record.Order(a.Version, b.Version) }

var archiveName = regexp.MustCompile(`^(?:([^.].*?)[-_])??(v?\d+\.\d+\.\d+.*?)\.(?i:tgz|tar\.gz|zip)$`)

// splitArchiveName reads a name such as wren-1.2.3.tgz. The version is zero for any other.
func splitArchiveName(name string) (string, matrix.Version) {
	if parts := archiveName.FindStringSubmatch(name); parts != nil {
		if version, err := matrix.ParseVersion(parts[2]); err == nil {
			return parts[1], version
		}
	}
	return "", matrix.Version{}
}

// isManifest leaves out the files that lie beside the archives of a chart repository.
func isManifest(child os.DirEntry) bool {
	name := child.Name()
	return name[0] != '.' && isSourceFile(name) && !isProjectFile(name) && name != "index.yaml" && name != "artifacthub-repo.yml"
}
