package table

import (
	"fmt"
	"iter"
	"math/bits"
	"strconv"
	"strings"
)

// Versions is a set of Kubernetes minor versions: bit N stands for 1.N.
// In a file it is written as ranges that include both ends, such as -1.15,1.22-1.24,1.28,1.30-.
type Versions uint64

// All holds every version.
const All = ^Versions(0)

const minors = 64

// Since returns 1.minor and all later versions.
func Since(minor int) Versions { return All << minor }

// Has reports whether 1.minor is in the set.
func (v Versions) Has(minor int) bool { return v&(1<<minor) != 0 }

// Lowest returns the lowest minor in a set that is not empty.
func (v Versions) Lowest() int { return bits.TrailingZeros64(uint64(v)) }

// Highest returns the highest minor in a set that is not empty.
func (v Versions) Highest() int { return bits.Len64(uint64(v)) - 1 }

// Runs yields the first and last minor of each unbroken run. The last of a run that has no end is -1.
func (v Versions) Runs() iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		for rest := v; rest != 0; {
			first := rest.Lowest()
			end := (^rest & Since(first)).Lowest()
			rest &= Since(end)
			if end == minors {
				end = 0
			}
			if !yield(first, end-1) {
				return
			}
		}
	}
}

// String returns the form that files use.
func (v Versions) String() string {
	if v == 0 {
		return "none"
	}
	var runs []string
	for first, last := range v.Runs() {
		var run string
		if first > 0 {
			run = fmt.Sprintf("1.%d", first)
		}
		if first != last {
			run += "-"
		}
		if last > first {
			run += fmt.Sprintf("1.%d", last)
		}
		runs = append(runs, run)
	}
	return strings.Join(runs, ",")
}

// Constraint returns the set as users write a range, such as ">=1.22.x <1.25.x || >=1.30.x".
func (v Versions) Constraint() string {
	var runs []string
	for first, last := range v.Runs() {
		bounds := "*"
		switch {
		case first > 0 && last >= 0:
			bounds = fmt.Sprintf(">=1.%d.x <1.%d.x", first, last+1)
		case first > 0:
			bounds = fmt.Sprintf(">=1.%d.x", first)
		case last >= 0:
			bounds = fmt.Sprintf("<1.%d.x", last+1)
		}
		runs = append(runs, bounds)
	}
	return strings.Join(runs, " || ")
}

// ParseVersions reads what String writes. The empty text stands for all versions.
func ParseVersions(text string) (Versions, error) {
	if text == "none" {
		return 0, nil
	}
	var versions Versions
	for run := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(run, "-")
		if !isRange {
			to = from
		}
		first, okFirst := parseMinor(from, 0)
		last, okLast := parseMinor(to, minors-1)
		if !okFirst || !okLast || first > last {
			return 0, fmt.Errorf("%q is not a range of Kubernetes versions", text)
		}
		versions |= Since(first) &^ Since(last+1)
	}
	return versions, nil
}

func parseMinor(text string, ifEmpty int) (int, bool) {
	if text == "" {
		return ifEmpty, true
	}
	minor, err := strconv.Atoi(strings.TrimPrefix(text, "1."))
	return minor, err == nil && strings.HasPrefix(text, "1.") && minor < minors
}

// Versions returns the versions under a key, or all if the line lacks the key.
// A test reads every word of the embedded files, so a malformed one cannot reach this.
func (l *Line) Versions(key string) Versions {
	versions, _ := ParseVersions(l.Get(key))
	return versions
}

// SetVersions is the reverse of Versions.
func (l *Line) SetVersions(key string, versions Versions) {
	if versions == All {
		l.Set(key, "")
		return
	}
	l.Set(key, versions.String())
}
