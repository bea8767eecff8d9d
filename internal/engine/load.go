package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Load reads and parses the files of a request.
func Load(ctx context.Context, request Request) (*Run, error) {
	if len(request.Sources) == 0 && len(request.Units) == 0 && request.Command == nil {
		return nil, fmt.Errorf("%w: no files were given", ErrNothingToCheck)
	}
	run, loader, err := loadSources(ctx, request)
	if err != nil {
		return nil, err
	}
	if request.Gate && !request.AnyVersion {
		if err := requireVersion(run.Set); err != nil {
			return nil, err
		}
	}
	loader.Formats, loader.AsGiven = format.All, false // the other sets are only read
	if err := run.inspect(ctx); err != nil {
		return nil, err
	}
	if run.Set.CRDs, err = loadCRDs(ctx, loader, request, run.inspection.Definitions); err != nil {
		return nil, err
	}
	if request.Command != nil {
		run.Changes = diff.FromCluster(run.Set)
	}
	if request.Previous != nil {
		input := artifact.Input{Sources: []*releases.Release{request.Previous}, Version: request.PreviousVersion, Settings: request.Settings}
		if run.Previous, err = loadSet(ctx, loader, input); err != nil {
			return nil, fmt.Errorf("the previous release: %w", err)
		}
		if err := prepareUpgrade(ctx, run.Previous, run.Set); err != nil {
			return nil, fmt.Errorf("the upgrade from the previous release: %w", err)
		}
		run.Changes = diff.Between(run.Previous, run.Set)
	}
	return run, run.follow(ctx)
}

func prepareUpgrade(ctx context.Context, previous, current *artifact.Set) error {
	for _, f := range format.All {
		if upgrader, is := f.(artifact.Upgrader); is {
			if err := upgrader.PrepareUpgrade(ctx, previous, current); err != nil {
				return err
			}
		}
	}
	return nil
}

// loadSources loads the files under the promises for their version, since a promised client may read them differently.
// Only the files may tell that version, as a chart does. If it has other promises, they are loaded once more.
func loadSources(ctx context.Context, request Request) (*Run, *artifact.Loader, error) {
	assumed := request.Version
	if len(request.Sources) > 0 {
		assumed = cmp.Or(assumed, request.Sources[0].Version)
	}
	run, loader, err := loadAs(ctx, request, assumed)
	if err != nil || !request.Gate {
		return run, loader, err
	}
	assumedPromises, _ := request.Policy.Supports(assumed)
	promises, _ := request.Policy.Supports(run.Set.Version)
	if slices.EqualFunc(assumedPromises, promises, sameRequirement) {
		return run, loader, nil
	}
	return loadAs(ctx, request, run.Set.Version)
}

func loadAs(ctx context.Context, request Request, release matrix.Version) (*Run, *artifact.Loader, error) {
	run, err := newRun(request, release)
	if err != nil {
		return nil, nil, err
	}
	loader := &artifact.Loader{
		Formats: format.All, Matrix: request.Policy.Matrix(), Named: run.named, Promised: run.promisedByPolicy(),
		Policy: request.Policy, Asked: run.asked(), Values: request.Values, Whole: run.isWhole(), Opener: request.Opener,
	}
	if request.AsGiven {
		loader.Formats, loader.AsGiven = format.Plain, true
	}
	run.Set, err = loadSet(ctx, loader, artifact.Input{
		Sources: request.Sources, Version: request.Version, Settings: request.Settings, Units: request.Units, Skipped: request.Skipped,
	})
	return run, loader, err
}

// newRun returns a run that knows which versions must work for a release, and has no files yet.
func newRun(request Request, release matrix.Version) (*Run, error) {
	if err := checkWaivers(request.Policy); err != nil {
		return nil, err
	}
	run := &Run{request: request, promises: map[string]promise{}, now: request.clock()}
	if err := run.ask(request.Clients, cmp.Or(request.ClientsFrom, askedByFlag)); err != nil {
		return nil, err
	}
	for client, origin := range request.Origins {
		if p, asked := run.promises[client]; asked {
			p.source, p.reason = origin.Source, origin.Reason
			run.promises[client] = p
		}
	}
	if request.Gate {
		return run, run.askPolicy(release)
	}
	return run, nil
}

func loadSet(ctx context.Context, loader *artifact.Loader, input artifact.Input) (*artifact.Set, error) {
	set, err := loader.Load(ctx, input)
	if err != nil {
		return nil, err
	}
	return set, requireFiles(set, input.Sources)
}

// inspect tells the set what a command would install it into.
func (r *Run) inspect(ctx context.Context) (err error) {
	command := r.request.Command
	if command == nil {
		return nil
	}
	if command.Inspect != nil {
		r.inspection, err = command.Inspect(ctx, r.Set)
	}
	r.Set.Install = &r.inspection.Install
	return err
}

func sameRequirement(a, b matrix.Requirement) bool {
	return a.Client == b.Client && a.Versions.Equal(b.Versions)
}

// requireFiles refuses a folder or archive of which nothing was checked, and a run that checks nothing at all.
func requireFiles(set *artifact.Set, sources []*releases.Release) error {
	checked := map[string]bool{}
	for _, f := range set.Files {
		checked[f.Path] = true
	}
	if set.AsGiven && len(set.Files) > 0 && !slices.ContainsFunc(slices.Collect(set.Documents()), func(d *artifact.Document) bool { return !d.IsEmpty() }) {
		return fmt.Errorf("%s: %w: it holds no Kubernetes objects", set.Source, ErrNothingToCheck)
	}
	for _, source := range sources {
		named := slices.ContainsFunc(set.Units, func(u *artifact.Unit) bool { return slices.Contains(u.Sources, source) })
		found := named || source.Single && len(set.Files) > 0
		for _, file := range source.Files {
			found = found || checked[file.Path]
		}
		switch {
		case found:
		case len(source.Files) == 0:
			return fmt.Errorf("%s: %w: it holds no files", source.Source, ErrNothingToCheck)
		case source.Single:
			return fmt.Errorf("%s: %w: it holds no Kubernetes objects", source.Source, ErrNothingToCheck)
		default:
			return fmt.Errorf("%s: %w: none of its files holds Kubernetes objects", source.Source, ErrNothingToCheck)
		}
	}
	return nil
}

// requireVersion refuses to gate a unit that cannot be judged without its version.
func requireVersion(set *artifact.Set) error {
	for _, u := range set.Units {
		if u.NeedsVersion && u.Version.IsZero() {
			return fmt.Errorf("%s: the release's version is unknown; give it with --release", set.Source)
		}
	}
	return nil
}
