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

// Previous opens the release that current is compared with. source is that release, or a history.
// From a history it takes wanted, or if that is zero, the release that Pick does.
func Previous(ctx context.Context, opener *releases.Opener, source string, current, wanted matrix.Version, policy *matrix.Policy) (*releases.Release, error) {
	canPick := !current.IsZero() || !wanted.IsZero()
	isRepository := isRemoteHistory(source) || source != "" && source == policy.Repository()
	switch {
	case !isRepository && (!canPick || !holdsSeveral(opener, source)):
		return one(opener, source).Open(ctx)
	case !canPick:
		return nil, fmt.Errorf("%s: which release comes before this one depends on its version: give --release, or name the previous release", source)
	}
	entries, err := listHistory(ctx, opener, source)
	if err != nil {
		return nil, err
	}
	var entry Entry
	if !wanted.IsZero() {
		entry, err = find(entries, source, wanted)
	} else if entry, err = Pick(entries, func(e Entry) matrix.Version { return e.Version }, current, policy); err != nil {
		err = fmt.Errorf("%s: %w: none is published below %s", source, err, current.Text())
	}
	if err != nil {
		return nil, err
	}
	return entry.Open(ctx)
}

// Pick returns the highest candidate below current that is not withdrawn, or ErrNoPrevious. It takes a pre-release
// only if there is no other, since that may already have the fault that a comparison should find.
// So may v1.2.3-test, unless the project's releases are named like that.
func Pick[T any](candidates []T, versionOf func(T) matrix.Version, current matrix.Version, policy *matrix.Policy) (T, error) {
	var earlier, finals []T
	for _, c := range candidates {
		v := versionOf(c)
		if v.IsZero() || record.Order(v, current) >= 0 || policy.Withdrawn(v) != "" {
			continue
		}
		if earlier = append(earlier, c); !v.IsPrerelease() && (!hasOwnSuffix(v) || hasOwnSuffix(current)) {
			finals = append(finals, c)
		}
	}
	if len(earlier) == 0 {
		var none T
		return none, ErrNoPrevious
	}
	if len(finals) > 0 {
		earlier = finals
	}
	return slices.MaxFunc(earlier, func(a, b T) int { return record.Order(versionOf(a), versionOf(b)) }), nil
}

func hasOwnSuffix(v matrix.Version) bool {
	withoutBuild, _, _ := strings.Cut(v.Text(), "+")
	return !v.IsPrerelease() && strings.Contains(withoutBuild, "-")
}

// listHistory is List for a source that must be a history. An empty folder is one that has not begun.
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
