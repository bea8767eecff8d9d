// Package sourcename works with the names of sources and the paths in them. It reads no file's content.
package sourcename

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// IsArchive reports whether releases.Unpack reads a file of that name.
func IsArchive(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".zip")
}

// The prefixes of the sources that are not paths. Package releases has a row for each in its table of schemes.
const (
	GitHub = "github:"
	Git    = "git:"
	OCI    = "oci://"
	Helm   = "helm:"
)

// Schemes lists the prefixes.
var Schemes = []string{GitHub, Git, OCI, Helm}

// Scheme returns the prefix of a source, or "" for a path.
func Scheme(source string) string {
	for _, prefix := range Schemes {
		if strings.HasPrefix(source, prefix) {
			return prefix
		}
	}
	return ""
}

// IsRemote reports whether a source has a scheme, and so is not a path on this machine.
func IsRemote(source string) bool { return Scheme(source) != "" }

// IsHistory reports whether a source with a scheme names all releases of something, and not one of them.
func IsHistory(source string) bool {
	last := source[strings.LastIndex(source, "/")+1:]
	switch Scheme(source) {
	case GitHub:
		return !strings.Contains(source, "@")
	case Git:
		ref, _, _ := SplitGit(source)
		return ref == ""
	case OCI:
		return !strings.ContainsAny(last, ":@") || strings.Count(source, "/") == 2 // only a host, which may have a port
	case Helm:
		return !strings.Contains(last, "@")
	}
	return false
}

var userInfo = regexp.MustCompile(`^(helm:(?:\w+://)?|oci://)[^/]*@([^/]*/)`)

// Shown returns a source without the password that its URL may hold.
func Shown(source string) string { return userInfo.ReplaceAllString(source, "$1$2") }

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
