package releases

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var errOutside = errors.New("a symbolic link leads out of the repository, and is not followed; commit the file itself")

// boundary is the folder whose files may be quoted in a report: the repository, or else the folder that was given.
// A pull request can add a link to any file of the machine, and a report is often public.
type boundary struct {
	root    string            // a real path; empty if there is no boundary
	folders map[string]string // the real path of each folder that was looked up
}

// boundaryOf returns the boundary for a source on disk. A file that is named by itself, in no repository, has none.
func boundaryOf(source string, isFolder bool) *boundary {
	b := &boundary{folders: map[string]string{}}
	absolute, err := filepath.Abs(source)
	if err != nil {
		return b
	}
	// The working folder's repository comes first: the source may be a link into another.
	root := ""
	if here, err := os.Getwd(); err == nil {
		root = repositoryOf(here)
	}
	if root == "" || !isInside(root, absolute) {
		root = repositoryOf(absolute)
	}
	if root == "" && isFolder {
		root = absolute
	}
	if root != "" {
		b.root, _ = filepath.EvalSymlinks(root)
	}
	return b
}

// repositoryOf returns the nearest folder, from path upwards, that has a .git, or "".
func repositoryOf(path string) string {
	for {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
		parent := filepath.Dir(path)
		if parent == path {
			return ""
		}
		path = parent
	}
}

func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// excludes reports whether a path really lies outside. So does .git, where a CI job keeps its token.
func (b *boundary) excludes(path string) bool {
	if b.root == "" {
		return false
	}
	resolved := b.resolve(path)
	if resolved == "" {
		return false // a broken link has nothing to quote
	}
	return !isInside(b.root, resolved) || slices.Contains(strings.Split(filepath.ToSlash(resolved[len(b.root):]), "/"), ".git")
}

// resolve is realPath, with one system call for a file that is not a link.
func (b *boundary) resolve(path string) string {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type()&(fs.ModeSymlink|fs.ModeDir|fs.ModeIrregular) != 0 {
		resolved, _ := realPath(path)
		return resolved
	}
	folder := filepath.Dir(path)
	if _, known := b.folders[folder]; !known {
		b.folders[folder], _ = realPath(folder)
	}
	return filepath.Join(b.folders[folder], filepath.Base(path))
}

// openOnDisk opens a folder, an archive or a file, and notes which of its files lie outside the boundary.
func (o *Opener) openOnDisk(ctx context.Context, source string, isFolder bool) (*Release, error) {
	b := boundaryOf(source, isFolder)
	allOutside := b.excludes(source)
	if allOutside && o.StayInside {
		return nil, named(source, errOutside)
	}
	var release *Release
	var err error
	if isFolder {
		release, err = openFolder(ctx, source, o.Filter, func(folder string) bool { return o.StayInside && b.excludes(folder) })
	} else {
		release, err = openFile(source)
	}
	if err != nil {
		return nil, err
	}
	for i, file := range release.Files {
		if !allOutside && (!isFolder || !b.excludes(file.Path)) {
			continue
		}
		release.Outside = append(release.Outside, file.Path)
		if o.StayInside {
			release.Files[i].read = func() ([]byte, error) { return nil, errOutside }
		}
	}
	return release, nil
}
