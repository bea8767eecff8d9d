package artifact

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Locator is a Format that can find its units in a repository without loading them. Each is then gated by itself.
// The files that no Locator takes are gated folder by folder.
type Locator interface {
	// Locate must be cheap: it runs over every file of a repository, even if only one unit has changed.
	// It does not fail on a faulty file. It returns the unit all the same, so that a rule reports the fault.
	Locate(ctx context.Context, listing *Listing) ([]Site, error)
}

// Listing is the files of a repository, or of a folder in it.
type Listing struct {
	Root  string          // the folder that was listed
	Files []releases.File // those that earlier formats have left, sorted by Name, which starts at Root
	All   []releases.File // with those that earlier formats have taken
	// Opener opens what Files lacks. It touches no network.
	Opener *releases.Opener
	// IsIgnored reports whether a .gitignore names a path, which need not exist. It may be nil.
	IsIgnored func(path string) bool

	Skipped []releases.Skipped
}

// Skip lists a file or a folder as not checked, unless it is part of a unit after all.
func (l *Listing) Skip(path, reason string) {
	l.Skipped = append(l.Skipped, releases.Skipped{Path: path, Reason: reason})
}

// SkipFolder is Skip that also keeps the folder's files from later formats.
func (l *Listing) SkipFolder(folder, reason string) {
	l.Skip(folder, reason)
	l.Files = slices.DeleteFunc(slices.Clone(l.Files), func(f releases.File) bool {
		return folder == "." || strings.HasPrefix(f.Path, folder+string(filepath.Separator))
	})
}

// Site is where a unit lies. All paths are as in releases.File.Path.
type Site struct {
	Path string // the folder that is opened as the unit's source
	// Files, if set, are the unit's source in place of the whole folder.
	Files        []releases.File
	Name         string         // empty if it has none but its path
	Version      matrix.Version // zero if the unit names none
	NeedsVersion bool           // as in Unit
	// Uses holds the other files and folders that the unit reads, directly or not. A change there changes the unit,
	// and later formats are not offered them.
	Uses []string
}

// Packager is a Format whose units are published as packages, each version only once.
type Packager interface {
	// SameAsPublished reports whether a source would give the same package as another, which may be that package.
	SameAsPublished(ctx context.Context, opener *releases.Opener, source, published *releases.Release) (bool, error)
}
