package matrix

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Waiver accepts the findings of one rule. Only ParsePolicy makes one.
type Waiver struct {
	Rule         string
	File         string // a pattern; empty for every file
	Reason       string
	Until        string // a release or a date, as written; empty if the waiver does not expire
	Line, Column int    // of the rule's id in the policy file

	files *regexp.Regexp
	end   expiry
}

// expiry is the first release, or else the first day, that a waiver no longer covers.
// 2030.1.31 gives both: it is a release if the project numbers its releases by year, and else a day.
type expiry struct {
	release Version
	day     time.Time
}

func readWaiver(r *strict.Reader, entry *yamldoc.Node) Waiver {
	r.Keys(entry, "rule", "file", "reason", "until")
	rule := r.Need(entry, "a waiver", "rule")
	w := Waiver{
		Rule: r.Word(rule), File: entry.Text("file"), Reason: r.Prose(r.Need(entry, "a waiver", "reason")), Until: entry.Text("until"),
		files: strict.Parse(r, entry.Get("file"), compilePattern), end: strict.Parse(r, entry.Get("until"), parseExpiry),
	}
	if rule != nil {
		at := r.Position(rule)
		w.Line, w.Column = at.Line, at.Column
	}
	return w
}

func parseExpiry(text string) (expiry, error) {
	day := parseDay(text)
	release, err := ParseVersion(text)
	mayBeRelease := err == nil && isYear(release) && !release.IsPrerelease()
	if !day.IsZero() && !mayBeRelease {
		return expiry{day: day}, nil
	}
	if err != nil {
		return expiry{}, fmt.Errorf("%q is neither a release such as v1.2.0 nor a date such as 2030-01-31", text)
	}
	if !release.IsPrerelease() {
		release.pre = lowestPre // the candidates must show what the release will
	}
	return expiry{release: release, day: day}, nil
}

// dayLayouts are the ways to write a date. Most of them also parse as a version that no release will ever reach.
var dayLayouts = []string{"2006-1-2", "2.1.2006", "1.2.2006", "2-1-2006", "1-2-2006", "2006.1.2", "20060102", "2006-1"}

// parseDay returns the zero Time for a text that is not a date.
func parseDay(text string) time.Time {
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, text); err == nil && (layout == dayLayouts[0] || firstYear <= day.Year() && day.Year() <= lastYear) {
			return day
		}
	}
	return time.Time{}
}

// The numbers that are taken for a year.
const (
	firstYear = 2000
	lastYear  = 2099
)

// isYear reports whether a version starts with a year, as in calendar versioning.
func isYear(v Version) bool { return firstYear <= v.Major() && v.Major() <= lastYear }

const longestPattern = 1024

// compilePattern returns an expression for the paths that end in a pattern, from a folder's boundary on.
func compilePattern(pattern string) (*regexp.Regexp, error) {
	if len(pattern) > longestPattern {
		return nil, fmt.Errorf("the pattern is longer than %d bytes", longestPattern)
	}
	if pattern = strings.TrimPrefix(pattern, "./"); strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	wildcards := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\\`, `/`)
	return regexp.Compile(`(^|/)` + wildcards.Replace(regexp.QuoteMeta(pattern)) + `$`)
}

// Covers reports whether the waiver is for the file at a path.
func (w Waiver) Covers(path string) bool {
	return w.files == nil || w.files.MatchString(filepath.ToSlash(path))
}

// Expired reports whether the waiver has ended, for a release that is judged at some time.
// known is false if that depends on the release, and the release is the zero Version.
func (w Waiver) Expired(release Version, now time.Time) (expired, known bool) {
	switch {
	case !w.end.day.IsZero() && (w.end.release.IsZero() || !isYear(release)):
		return !now.Before(w.end.day), true
	case w.end.release.IsZero():
		return false, true
	}
	return !release.IsZero() && release.Compare(w.end.release) >= 0, !release.IsZero()
}
