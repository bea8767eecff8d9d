package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/output/markdown"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/project/layout"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// gated is what came of one of several units.
type gated struct {
	Outcome

	unit        *layout.Unit
	policy      *matrix.Policy
	isUnchanged bool
	err         error
}

func (g Gate) runAll(ctx context.Context, found *layout.Layout) (Outcome, error) {
	g.Finder.Guesses = g.UnitGuesses
	g.Finder.AssumesPatch = true
	g.Changed = g.Changed || g.ChangedUnits
	all, err := inParallel(ctx, found.Units, g.Progress, func(unit *layout.Unit) gated { return g.runUnit(ctx, found.Root, unit) })
	if err != nil {
		return Outcome{}, err
	}
	keepUnusedWaivers(all, len(g.Exclude) > 0)
	return conclude(all, found)
}

// inParallel judges as many units at a time as there are cores. progress may be nil.
func inParallel[T any](ctx context.Context, units []T, progress func(done, total int, path string), judge func(T) gated) ([]gated, error) {
	all := make([]gated, len(units))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	done := 0
	for i, unit := range units {
		group.Go(func() error {
			all[i] = judge(unit)
			mu.Lock()
			defer mu.Unlock()
			done++
			if progress != nil {
				progress(done, len(all), all[i].unit.Path)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return all, err
}

func (g Gate) runUnit(ctx context.Context, root string, unit *layout.Unit) gated {
	request, err := g.requestAt(unit.Path)
	one := gated{unit: unit, policy: request.Policy, err: err}
	if err != nil {
		return one
	}
	release, err := unit.Open(ctx, g.Opener)
	if err != nil {
		one.err = err
		return one
	}
	g.setSource(&request, release)
	subject := inFolder(history.Subject{Release: release, About: unit.About, Version: unit.Version}, unit)
	subject.Within, _ = filepath.Rel(root, unit.Path) // both come from one walk
	switch {
	case unit.About.OwnVersion:
		subject.Name = unit.Name
		request.Version = matrix.Version{} // a version that was given is the repository's
	case !request.Version.IsZero():
		subject.Version = request.Version
	case subject.Version.IsZero():
		subject.Version = release.Version
	}
	subject.NeedsVersion = unit.NeedsVersion
	request.AnyVersion = true
	one.isUnchanged, one.err = g.findPrevious(ctx, &request, subject)
	if one.isUnchanged || one.err != nil {
		return one
	}
	one.Outcome, one.err = g.judge(ctx, request)
	if errors.Is(one.err, engine.ErrNothingToCheck) && request.Previous != nil {
		request.Previous = nil
		request.NoPrevious = "its folder held nothing to compare with"
		one.Outcome, one.err = g.judge(ctx, request)
	}
	return one
}

// conclude makes one outcome of those of the units.
func conclude(all []gated, found *layout.Layout) (Outcome, error) {
	skipped := slices.Clone(found.Skipped)
	var unchanged, notes []string
	var checked []gated
	var failures []error
	for _, one := range all {
		switch {
		case errors.Is(one.err, engine.ErrNothingToCheck):
			skipped = append(skipped, releases.Skipped{Path: one.unit.Path, Reason: "holds no Kubernetes objects"})
			continue
		case one.err != nil:
			failures = append(failures, one.err)
		case one.isUnchanged:
			unchanged = append(unchanged, one.unit.Path)
			continue
		case one.Notes != "":
			notes = append(notes, "# "+markdown.Code(filepath.ToSlash(one.unit.Path))+"\n\n"+one.Notes)
		}
		checked = append(checked, one)
	}
	switch {
	case len(checked)+len(unchanged) == 0:
		return Outcome{}, fmt.Errorf("%s: %w", found.Root, ErrNoUnits)
	case len(failures) > 0 && len(failures) == len(checked):
		return Outcome{}, errors.Join(distinct(failures, error.Error)...)
	}
	outcome := Outcome{combine(checked, unchanged, skipped), strings.Join(notes, "\n")}
	if len(checked) == 1 {
		outcome.Notes = checked[0].Notes
	}
	return outcome, nil
}

// distinct returns the first item for each key.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		isRepeat := seen[key(item)]
		seen[key(item)] = true
		return isRepeat
	})
}
