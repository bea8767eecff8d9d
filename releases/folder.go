package releases

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/source/sourcename"
)

var errLinkLoop = errors.New("a symbolic link leads back to a folder that holds it")

func openFolder(ctx context.Context, folder string, filter Filter, isOutside func(string) bool) (*Release, error) {
	w := walker{filter: filter, isOutside: isOutside, release: &Release{Source: folder, Version: sourcename.FolderVersion(folder)}, seen: map[string]string{}}
	if err := w.walk(ctx, folder, "", nil); err != nil {
		return nil, err
	}
	sortFiles(w.release.Files)
	return w.release, nil
}

func sortFiles(files []File) {
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
}

// walker lists a folder and follows symbolic links, entering each real folder once.
type walker struct {
	release   *Release
	seen      map[string]string        // real path to the path by which it was entered
	filter    Filter                   // may be nil
	isOutside func(folder string) bool // such a folder is not entered
}

func (w *walker) walk(ctx context.Context, folder, name string, ancestors []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	resolved, err := realPath(folder)
	if err != nil {
		return named(folder, err)
	}
	if slices.Contains(ancestors, resolved) {
		return named(folder, errLinkLoop)
	}
	if first, entered := w.seen[resolved]; entered {
		w.skip(folder, "the same folder as "+first)
		return nil
	}
	w.seen[resolved] = folder
	entries, err := os.ReadDir(folder)
	if err != nil {
		return named(folder, err)
	}
	// Real folders go first, so that a link such as "latest" does not take the place of its target.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return int(a.Type()&fs.ModeSymlink) - int(b.Type()&fs.ModeSymlink) })
	for _, entry := range entries {
		entryPath, entryName := filepath.Join(folder, entry.Name()), path.Join(name, entry.Name())
		kind := kindOf(entryPath, entry)
		reason := ""
		if w.filter != nil && entry.Name() != ".git" {
			reason = w.filter.Skip(entryPath, kind.IsDir())
		}
		switch {
		case reason != "":
			w.skip(entryPath, reason)
		case kind.IsRegular():
			w.release.Files = append(w.release.Files, diskFile(entryPath, entryName))
		case !kind.IsDir():
			w.skip(entryPath, "not a regular file")
		case strings.HasPrefix(entry.Name(), "."):
			w.skip(entryPath, "a hidden folder")
		case w.isOutside(entryPath):
			w.skip(entryPath, "a link out of the repository")
			w.release.Outside = append(w.release.Outside, entryPath)
		default:
			if err := w.walk(ctx, entryPath, entryName, append(ancestors, resolved)); err != nil {
				return err
			}
		}
	}
	return nil
}

// kindOf follows a link. A broken one counts as a file, which fails when, and if, it is read.
func kindOf(path string, entry fs.DirEntry) fs.FileMode {
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return entry.Type()
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Mode().Type()
}

func (w *walker) skip(path, reason string) {
	w.release.Skipped = append(w.release.Skipped, Skipped{path, reason})
}

func realPath(folder string) (string, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
