package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// ErrNoPrevious is the cause when a history has no release below the current one, as for a first release.
var ErrNoPrevious = errors.New("no earlier release")

// pick returns the highest entry below current that is not withdrawn. It takes a pre-release only if there is no
// final release, since a pre-release may already have the fault that the comparison should find.
// A version such as v1.2.3-test counts as a pre-release too, unless current has such a suffix itself.
// If current is zero, every entry is below it.
func pick(entries []Entry, current matrix.Version, policy *matrix.Policy) (Entry, bool) {
	var earlier, finals []Entry
	for _, entry := range entries {
		v := entry.Version
		if v.IsZero() || !current.IsZero() && record.Order(v, current) >= 0 || policy.Withdrawn(v) != "" {
			continue
		}
		earlier = append(earlier, entry)
		if !v.IsPrerelease() && (!hasOwnSuffix(v) || hasOwnSuffix(current)) {
			finals = append(finals, entry)
		}
	}
	if len(finals) > 0 {
		earlier = finals
	}
	if len(earlier) == 0 {
		return Entry{}, false
	}
	return slices.MaxFunc(earlier, byVersion), true
}

func hasOwnSuffix(v matrix.Version) bool {
	withoutBuild, _, _ := strings.Cut(v.Text(), "+")
	return !v.IsPrerelease() && strings.Contains(withoutBuild, "-")
}

// listHistory is List for a source that must be a history. An empty folder is a history without releases.
func listHistory(ctx context.Context, opener *releases.Opener, source string) ([]Entry, error) {
	entries, err := List(ctx, opener, source)
	if err != nil || len(entries) != 1 || entries[0].Listed {
		return entries, err
	}
	children, err := os.ReadDir(source)
	if err == nil && slices.ContainsFunc(children, func(c os.DirEntry) bool { return isManifest(c) || c.IsDir() && c.Name()[0] != '.' }) {
		err = fmt.Errorf("%s: it holds neither version folders such as v1.2.3 nor archives such as wren-1.2.3.tgz", source)
	}
	return nil, err
}
