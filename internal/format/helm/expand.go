package helm

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/releases"
)

// Expand implements artifact.Format. A variant holds the files in crds/, and then what the templates render.
func (Format) Expand(ctx context.Context, load *artifact.Load, units []*artifact.Unit) error {
	user := artifact.Setting[UserValues](load.Set)
	if len(units) == 0 && user.OnlyForCharts {
		load.Set.Notices = append(load.Set.Notices, "no chart was given, so the options for charts had no effect")
	}
	return expand(ctx, load, units, user)
}

// Render returns the unit of a source that is one chart, with its variants. It is for formats whose units contain charts.
func Render(ctx context.Context, load *artifact.Load, source *releases.Release, user UserValues) (*artifact.Unit, error) {
	found, _, err := chartfiles.Find(ctx, load.Open, source)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("%s: not one chart", source.Source)
	}
	c := claim{load: load}
	if err := c.add(ctx, source, found[0]); err != nil {
		return nil, err
	}
	c.units[0].Format = Format{}
	user.SkipsPolicy = true
	if err := load.Involve(Client, kube.Client); err != nil {
		return nil, err
	}
	return c.units[0], expand(ctx, load, c.units, user)
}

func expand(ctx context.Context, load *artifact.Load, units []*artifact.Unit, user UserValues) error {
	if len(units) == 0 {
		return nil
	}
	v, err := versionsOf(load.Loader)
	if err != nil {
		return err
	}
	var crds []*artifact.File
	users := make([]UserValues, len(units))
	for i, u := range units {
		if users[i], err = user.withPolicy(ctx, load, u.Name); err != nil {
			return err
		}
		for chart := range u.Model.(*Chart).All() {
			crds = append(crds, chart.CRDs...)
		}
	}
	if err := manifest.Parse(ctx, load, crds); err != nil {
		return err
	}
	var loading sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	failures := make([]error, len(units)) // the first chart's is returned, whichever came first
	for i, u := range units {
		group.Go(func() error {
			s, err := newSession(u.Model.(*Chart), users[i], v, load.Loader, &loading)
			if err == nil {
				err = s.renderAll(ctx)
			}
			failures[i] = err
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, u := range units {
		if failures[i] != nil {
			return failures[i]
		}
		addVariants(u, user)
	}
	return nil
}

// addVariants gives a unit the variants of its chart's renderings. The CRDs go with those that are installed.
func addVariants(u *artifact.Unit, user UserValues) {
	top := u.Model.(*Chart)
	var applied, others []*artifact.File
	for chart := range top.All() {
		if chart.Off != "" || user.SkipsCRDs {
			others = append(others, chart.CRDs...)
		} else {
			applied = append(applied, chart.CRDs...)
		}
	}
	installed := top.Renderings[0]
	if len(installed.Variants) == 0 || installed.Variants[0].Use != artifact.Required {
		u.AddVariant(&artifact.Variant{}, applied...)
		applied = nil
	}
	for _, r := range top.Renderings {
		for _, v := range r.Variants {
			if v.Label != "" {
				u.AddVariant(v)
				continue
			}
			rendered := len(v.Documents)
			u.AddVariant(v, applied...)
			v.Documents = slices.Concat(v.Documents[rendered:], v.Documents[:rendered])
		}
	}
	if len(others) > 0 {
		u.AddVariant(&artifact.Variant{Use: artifact.Conditional}, others...)
	}
	u.Failed = len(installed.Unchecked) > 0 || len(top.MissingDependencies()) > 0 ||
		slices.ContainsFunc(installed.Failures, func(f *Failure) bool { return f.everywhere || f.AsksForValue && f.Kind == Fail })
}
