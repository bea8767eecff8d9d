package action

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/project/history"
	"github.com/compatctl/compatctl/internal/source/github"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// search looks for the previous release in the workflow's own repository. Nobody has said that it is there:
// the repository's tags and releases may be those of another product.
type search struct {
	opener  *releases.Opener
	request engine.Request // without a previous release
	current *artifact.Set
}

// load fails with history.ErrNoPrevious if none of all is an earlier release of the same thing.
func (s search) load(ctx context.Context, all []*github.Release) (*engine.Run, error) {
	open := s.byTag
	if about, units := format.Main(s.current); about.OwnVersion && len(units) == 1 {
		open = s.byArchive
	}
	var err error
	if s.request.Previous, err = open(ctx, slices.DeleteFunc(slices.Clone(all), func(r *github.Release) bool { return r.Draft })); err != nil {
		return nil, previousError(err)
	}
	run, err := engine.Load(ctx, s.request)
	if errors.Is(err, engine.ErrNothingToCheck) || err == nil && !sameKind(run.Previous, run.Set) {
		return nil, history.ErrNoPrevious
	}
	return run, err
}

func (s search) byTag(ctx context.Context, published []*github.Release) (*releases.Release, error) {
	var candidates []candidate
	for _, r := range published {
		candidates = append(candidates, candidate{source: r.Repo.At(r.Tag), version: r.Version})
	}
	best, err := s.pick(candidates)
	if err != nil {
		return nil, err
	}
	return s.opener.Open(ctx, best.source)
}

// byArchive goes by the name of a packaged unit, NAME-VERSION.tgz, whatever the release's tag.
func (s search) byArchive(ctx context.Context, published []*github.Release) (*releases.Release, error) {
	_, units := format.Main(s.current)
	var candidates []candidate
	for _, r := range published {
		for _, name := range r.AssetNames() {
			rest, named := strings.CutPrefix(name, units[0].Name+"-")
			text, packed := strings.CutSuffix(rest, ".tgz")
			if version, err := matrix.ParseVersion(text); named && packed && err == nil {
				candidates = append(candidates, candidate{r.Repo.At(r.Tag), version, name})
			}
		}
	}
	best, err := s.pick(candidates)
	if err != nil {
		return nil, err
	}
	release, err := s.opener.Open(ctx, best.source)
	if err != nil {
		return nil, err
	}
	release.Version = best.version
	release.Files = slices.DeleteFunc(release.Files, func(f releases.File) bool { return f.Name != best.archive })
	return release, nil
}

type candidate struct {
	source  string
	version matrix.Version
	archive string // a chart's, among the source's files
}

func (s search) pick(candidates []candidate) (candidate, error) {
	return history.Pick(candidates, func(c candidate) matrix.Version { return c.version }, s.request.Version, s.request.Policy)
}

// sameKind reports whether both sets are for the same installer.
func sameKind(a, b *artifact.Set) bool {
	first, _ := format.Main(a)
	second, _ := format.Main(b)
	return first.Installer == second.Installer
}
