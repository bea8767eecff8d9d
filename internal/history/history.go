// Package history finds a project's releases, wherever they are kept, and makes the record's row for each.
package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/record"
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

// One returns the entry for a source that is one release.
func One(opener *releases.Opener, source string) Entry {
	_, version := splitArchiveName(filepath.Base(source))
	return Entry{Source: source, Version: version, open: func(ctx context.Context) (*releases.Release, error) { return opener.Open(ctx, source) }}
}

// List returns the releases of a history, lowest first: those of github:OWNER/REPO, or the version folders
// and versioned archives in a folder. Any other source is one release.
func List(ctx context.Context, opener *releases.Opener, source string) ([]Entry, error) {
	if releases.IsRemote(source) {
		listed, err := opener.List(ctx, source)
		entries := make([]Entry, len(listed))
		for i, l := range listed {
			entries[i] = Entry{l.Source, l.Version, !strings.Contains(source, "@"), l.Open}
		}
		return entries, err
	}
	entries, err := inFolder(opener, source)
	if len(entries) == 0 && err == nil {
		entries = []Entry{One(opener, source)}
	}
	return entries, err
}

func inFolder(opener *releases.Opener, folder string) ([]Entry, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() || !releases.FolderVersion(folder).IsZero() {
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
		entry := One(opener, filepath.Join(folder, child.Name()))
		if info, err := os.Stat(entry.Source); err == nil && info.IsDir() {
			entry.Version = releases.FolderVersion(entry.Source)
			hasFolders = hasFolders || !entry.Version.IsZero()
		} else if product, _ := splitArchiveName(child.Name()); product != "" {
			products = append(products, product)
		}
		if entry.Listed = true; !entry.Version.IsZero() {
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
	slices.SortStableFunc(entries, func(a, b Entry) int { return record.Order(a.Version, b.Version) })
	return entries, nil
}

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

// Previous opens the highest release below current in the policy's repository, or fails with releases.ErrNoPrevious.
// It passes over withdrawn releases, and takes a pre-release only if there is no other: both may already have
// the fault that a comparison should find.
func Previous(ctx context.Context, opener *releases.Opener, policy *matrix.Policy, current matrix.Version) (*releases.Release, error) {
	source := policy.Repository()
	entries, err := List(ctx, opener, source)
	if err != nil {
		return nil, err
	}
	if len(entries) == 1 && !entries[0].Listed {
		// A folder without releases is a history that has not begun, unless it holds other things.
		children, err := os.ReadDir(source)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(children, func(c os.DirEntry) bool { return isManifest(c) || c.IsDir() && c.Name()[0] != '.' }) {
			return nil, fmt.Errorf("%s: it holds neither version folders such as v1.2.3 nor archives such as wren-1.2.3.tgz", source)
		}
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		return !e.Listed || record.Order(e.Version, current) >= 0 || policy.Withdrawn(e.Version) != ""
	})
	if len(entries) == 0 {
		return nil, releases.ErrNoPrevious
	}
	for _, entry := range slices.Backward(entries) {
		if !entry.Version.IsPrerelease() {
			return entry.Open(ctx)
		}
	}
	return entries[len(entries)-1].Open(ctx)
}

// isManifest leaves out the files that lie beside the archives of a chart repository.
func isManifest(child os.DirEntry) bool {
	name := child.Name()
	return name[0] != '.' && isSourceFile(name) && !isProjectFile(name) && name != "index.yaml" && name != "artifacthub-repo.yml"
}
