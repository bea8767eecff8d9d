// Package matrix holds versions, sets of versions, and what each version of each client can do.
package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Version is a version as a program prints it. A vendor, dirty or git-describe build counts as the
// version it was built from, and a true pre-release (alpha, beta, rc and the like) sorts below its release.
// The zero value is an unknown version.
type Version struct {
	major, minor, patch uint64
	pre                 string
	text                string
	toolchain           string // the Go version of this build, such as 1.23.4; usually unknown
}

var (
	versionPattern = regexp.MustCompile(`^(?i:(?:client )?version:? +)?([vV]?(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?([-+][-+.\w~]*)?)(?: +\(git-[^)]*\))?(?:/go(\d{1,9}\.\d{1,9}(?:\.\d{1,9})?))?$`)
	preRelease     = regexp.MustCompile(`^-(?i:(?:alpha|beta|rc|preview|pre|dev|snapshot|nightly)(?:[.-]?\d+)?)\b`)
)

// ParseVersion reads a version such as v1.2.3, 1.22+, v0.3.2-dirty, v1.19.6-eks-49a6c0 or v1.29.1+k3s1.
// A missing patch number is 0. The Go version of a build may follow, as in v3.16.4/go1.23.4.
func ParseVersion(text string) (Version, error) {
	if text = strings.TrimSpace(text); text == "" {
		return Version{}, errors.New("the version is empty")
	}
	parts := versionPattern.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf("%q is not a version such as v1.2.3", text)
	}
	v := Version{major: number(parts[2]), minor: number(parts[3]), patch: number(parts[4]), text: parts[1], toolchain: parts[6]}
	v.pre = strings.ToLower(strings.TrimPrefix(preRelease.FindString(parts[5]), "-"))
	return v, nil
}

// number reads digits that a pattern has matched; none are 0.
func number(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 10, 64)
	return n
}

// IsZero reports whether the version is unknown.
func (v Version) IsZero() bool { return v == Version{} }

// Major returns the first number.
func (v Version) Major() uint64 { return v.major }

// Minor returns the second number.
func (v Version) Minor() uint64 { return v.minor }

// Patch returns the third number.
func (v Version) Patch() uint64 { return v.patch }

// IsPrerelease reports whether v is a true pre-release.
func (v Version) IsPrerelease() bool { return v.pre != "" }

// SameSeries reports whether both have the same major and minor number.
func (v Version) SameSeries(w Version) bool { return v.major == w.major && v.minor == w.minor }

// String returns the version that v counts as, such as v0.3.2 for 0.3.2-dirty.
func (v Version) String() string { return "v" + v.bare() }

// Text returns the version as it was written, with any suffix.
func (v Version) Text() string { return cmp.Or(v.text, v.String()) }

// Go returns the version of Go that this build was made with, or the zero Version if that is unknown.
// It has no part in comparisons.
func (v Version) Go() Version {
	toolchain, _ := ParseVersion(v.toolchain) // fails only if there is none
	return toolchain
}

// plain drops what does not count in a comparison.
func (v Version) plain() Version {
	v.text, v.toolchain = "", ""
	return v
}

func (v Version) bare() string {
	return strings.TrimSuffix(fmt.Sprintf("%d.%d.%d-%s", v.major, v.minor, v.patch, v.pre), "-")
}

// Compare returns -1, 0 or 1 as v is below, the same as or above w.
func (v Version) Compare(w Version) int {
	order := cmp.Or(cmp.Compare(v.major, w.major), cmp.Compare(v.minor, w.minor), cmp.Compare(v.patch, w.patch))
	if order != 0 || v.pre == w.pre {
		return order
	}
	return semver.New(0, 0, 0, v.pre, "").Compare(semver.New(0, 0, 0, w.pre, ""))
}

// lowestPre sorts below every other pre-release.
const lowestPre = "0"

// next returns the lowest version above v, so that every set can be made of half-open intervals.
func (v Version) next() Version {
	if v.pre == "" {
		return Version{major: v.major, minor: v.minor, patch: v.patch + 1, pre: lowestPre}
	}
	return Version{major: v.major, minor: v.minor, patch: v.patch, pre: v.pre + "." + lowestPre}
}

// previous undoes next, if v is a version that next returns.
func (v Version) previous() (Version, bool) {
	if pre, found := strings.CutSuffix(v.pre, "."+lowestPre); found && preRelease.FindString("-"+pre) == "-"+pre && strings.ContainsAny(pre, "0123456789") {
		return Version{major: v.major, minor: v.minor, patch: v.patch, pre: pre}, true
	}
	if v.pre == lowestPre && v.patch > 0 {
		return Version{major: v.major, minor: v.minor, patch: v.patch - 1}, true
	}
	return Version{}, false
}

// final returns the release that v is, or leads up to.
func (v Version) final() Version { return Version{major: v.major, minor: v.minor, patch: v.patch} }
