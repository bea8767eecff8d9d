package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/project/layout"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// mostChartsTogether is how many charts a scan takes for the parts of one install, which share their CRDs.
// More are a collection. Each is then judged by itself, so that only a few are in memory at a time.
const mostChartsTogether = 32

// Scan judges the sources of a request without a previous release. progress may be nil.
func Scan(ctx context.Context, request engine.Request, progress func(done, total int, path string)) (*result.Report, error) {
	parts, skipped := collection(ctx, request)
	if parts == nil {
		return engine.Evaluate(ctx, request)
	}
	request.Settings = withChartsGiven(request.Settings)
	all, err := inParallel(ctx, parts, progress, func(p part) gated {
		one := gated{unit: &layout.Unit{Site: artifact.Site{Path: p.sources[0].Source}, About: p.about}, policy: request.Policy}
		own := request
		own.Sources = p.sources
		one.Report, one.err = engine.Evaluate(ctx, own)
		return one
	})
	if err != nil {
		return nil, err
	}
	keepUnusedWaivers(all, false)
	outcome, err := conclude(all, &layout.Layout{Root: request.Sources[0].Source, Skipped: skipped})
	if err != nil {
		return nil, err
	}
	keepRequired(outcome.Report)
	return outcome.Report, nil
}

// withChartsGiven returns the settings for the parts of a collection. Options for charts have an effect on the
// collection, so the part with the manifests must not report that they have none.
func withChartsGiven(settings []any) []any {
	settings = slices.Clone(settings)
	for i, setting := range settings {
		if user, is := setting.(helm.UserValues); is {
			user.OnlyForCharts = false
			settings[i] = user
		}
	}
	return settings
}

// part is what is judged together.
type part struct {
	sources []*releases.Release
	about   artifact.About
}

// collection returns a part for each chart, and one for the manifests beside them. It returns nil if there are few charts,
// if they share an archive, or if other files may refer to them, as a kustomization may.
func collection(ctx context.Context, request engine.Request) (parts []part, skipped []releases.Skipped) {
	var rest []*releases.Release
	hasCharts := map[*releases.Release]bool{}
	for _, source := range request.Sources {
		charts, others := chartfiles.Split(source)
		if len(charts) > 1 && sourcename.IsArchive(source.Source) {
			return nil, nil // they share the limits of one archive
		}
		hasCharts[others] = len(charts) > 0
		for _, chart := range charts {
			parts = append(parts, part{[]*releases.Release{chart}, helm.Format{}.About()})
		}
		rest = append(rest, others)
	}
	parts = distinct(parts, func(p part) string { // several paths may lead to one chart
		return filepath.Clean(cmp.Or(chartfiles.Enclosing(p.sources[0]), p.sources[0].Source))
	})
	if len(parts) <= mostChartsTogether {
		return nil, nil
	}
	var manifests []*releases.Release
	for _, source := range rest {
		loader := artifact.Loader{Formats: format.All, Matrix: request.Policy.Matrix(), Opener: request.Opener}
		set, err := loader.Identify(ctx, artifact.Input{Sources: []*releases.Release{source}})
		isOtherFormat := func(u *artifact.Unit) bool { return u.Format != manifest.Format{} }
		switch {
		case err != nil || slices.ContainsFunc(set.Units, isOtherFormat):
			return nil, nil // an error is met again
		case len(set.Files) == 0 && !hasCharts[source]:
			return nil, nil // the engine refuses a source that has nothing to check
		case len(set.Files) > 0:
			manifests = append(manifests, source)
		default:
			skipped = append(skipped, set.Skipped...)
		}
	}
	if len(manifests) > 0 {
		parts = append(parts, part{manifests, manifest.Format{}.About()})
	}
	return parts, skipped
}

// keepRequired puts the versions that were asked for, which are the same for all units, into the summary.
func keepRequired(sum *result.Report) {
	for _, unit := range sum.Units {
		if unit.Report == nil {
			continue
		}
		for _, client := range unit.Report.Clients {
			i := slices.IndexFunc(sum.Clients, func(c result.Client) bool { return c.Name == client.Name })
			sum.Clients[i].Required, sum.Clients[i].RequiredBy = client.Required, client.RequiredBy
		}
	}
}
