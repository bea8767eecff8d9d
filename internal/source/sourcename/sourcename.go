// Package sourcename tells what a source is from its name alone.
package sourcename

import (
	"path/filepath"
	"strings"

	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/matrix"
)

// IsArchive reports whether releases.Unpack reads a file of that name.
func IsArchive(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".zip")
}

// IsRemote reports whether a source is on GitHub.
func IsRemote(source string) bool { return strings.HasPrefix(source, github.Prefix) }

// FolderVersion returns the version that a folder is named after, such as v1.2 or 1.2.3, or the zero Version.
func FolderVersion(folder string) matrix.Version {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	name := filepath.Base(folder)
	v, err := matrix.ParseVersion(name)
	if err != nil || name[0] != 'v' && strings.Count(name, ".") < 2 {
		return matrix.Version{}
	}
	return v
}
