package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// expandPatterns replaces each name that is no file's by those that it matches, as kubectl does for a quoted '*.yaml'.
func expandPatterns(names []string) []string {
	var paths []string
	for _, name := range names {
		matches, _ := filepath.Glob(name) // a bad pattern is reported as a file that is missing
		if _, err := os.Stat(name); err == nil || len(matches) == 0 {
			matches = []string{name}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// open returns the files that kubectl reads for one -f.
func (a *kubectlApply) open(ctx context.Context, s *session, file string) (*releases.Release, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() && file != "-" {
		return a.openFolder(ctx, s, file)
	}
	if strings.Contains(file, "://") || sourcename.IsRemote(file) || sourcename.IsArchive(file) {
		return nil, errors.New("cannot check kubectl apply -f with a URL or an archive, so it was not run\nFetch first: curl -fsSL URL | compatctl check -- kubectl apply -f -")
	}
	return s.open(ctx, file)
}

// openFolder lists a folder as kubectl does, and unlike a release: -R enters hidden folders, and no linked ones.
func (a *kubectlApply) openFolder(ctx context.Context, s *session, folder string) (*releases.Release, error) {
	source := &releases.Release{Source: folder, Version: sourcename.FolderVersion(folder)}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		case entry.IsDir() && name != "." && !a.recursive:
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(name)):
			return nil
		}
		single, err := s.open(ctx, path)
		if err != nil {
			return err
		}
		if !single.Single {
			return fmt.Errorf("%s: a link to a folder, which kubectl tries to read as a file", path)
		}
		single.Files[0].Name = name
		source.Files = append(source.Files, single.Files[0])
		source.Outside = append(source.Outside, single.Outside...)
		return nil
	})
	return source, err
}
