package sourcename

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// SplitGit reads git:REF[:PATH]. Either part may be empty.
func SplitGit(source string) (ref, name string, hasPath bool) {
	return strings.Cut(filepath.ToSlash(strings.TrimPrefix(source, Git)), ":")
}

// InGit returns the source for a path from the repository's root, at a reference. It stays a source under filepath.Join.
func InGit(ref, name string) string {
	return Git + ref + ":" + strings.TrimSuffix(path.Join("/", name), "/")
}

// Root returns the root of the repository that holds a path, on disk or in a git: source, or "" if there is none.
// On disk it is relative if the path is.
func Root(name string) string {
	if Scheme(name) == Git {
		ref, _, _ := SplitGit(name)
		return InGit(ref, "")
	}
	absolute, err := filepath.Abs(name)
	if err != nil || IsRemote(name) {
		return ""
	}
	for name = filepath.Clean(name); ; name = filepath.Join(name, "..") {
		if _, err := os.Lstat(filepath.Join(absolute, ".git")); err == nil {
			return name
		}
		if filepath.Dir(absolute) == absolute {
			return ""
		}
		absolute = filepath.Dir(absolute)
	}
}

// ErrNoRepository is the cause when a path lies in no Git repository.
var ErrNoRepository = errors.New("it is not in a Git repository")

// FromRoot returns a path on disk as Git names it: from the root of its repository, which is "", with forward slashes.
func FromRoot(name string) (string, error) {
	root := Root(name)
	if root == "" {
		return "", ErrNoRepository
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	name, err = filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(name, root)), "/"), nil
}

// Join returns the source of a path that a file in a folder refers to. The path cannot choose a scheme.
func Join(folder, name string) string {
	joined := filepath.Join(folder, filepath.FromSlash(name))
	if !IsRemote(folder) && IsRemote(joined) {
		return "." + string(filepath.Separator) + joined
	}
	return joined
}
