// Package helm is the format of Helm charts.
package helm

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Client is Helm's name in the matrix.
const Client = "helm"

// Format claims each chart, with its subcharts, as a unit whose model is a *Chart. Its setting is a UserValues.
type Format struct{}

// About implements artifact.Format.
func (Format) About() artifact.About {
	return artifact.About{
		Name: "chart", Installer: Client, Precedence: 1, OwnVersion: true,
		UsualPlaces:      []string{"Chart.yaml", "chart/Chart.yaml", "charts/*/Chart.yaml"},
		WhyNotPlainApply: "Plain `kubectl apply` does not work for a chart. Use `helm install`, or apply the output of `helm template`.",
		RangeCaveat:      "Some values may need a newer Helm.",
	}
}

// Charts returns the top-level charts of a set.
func Charts(set *artifact.Set) []*Chart { return artifact.Models[*Chart](set) }

// Claim implements artifact.Format.
func (Format) Claim(ctx context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	load.Prefetch(kube.Client)
	c := claim{load: load}
	for i, source := range load.Rest {
		// With --client kubectl, a template that is named by itself is applied directly, so Helm is not involved.
		if load.IsNamedByUser(manifest.Kubectl) && !load.IsNamed(Client) && chartfiles.Enclosing(source) != "" {
			continue
		}
		found, rest, err := chartfiles.Find(ctx, load.Open, source)
		if err != nil {
			return nil, err
		}
		load.Rest[i] = rest
		for _, tree := range found {
			if err := c.add(ctx, load.Sources[i], tree); err != nil {
				return nil, err
			}
		}
		c.nameRelease(i == 0 && namesRelease(found, rest))
	}
	return c.units, nil
}

// claim collects the charts of one load.
type claim struct {
	load  *artifact.Load
	units []*artifact.Unit
	texts sharedTexts
}

func (c *claim) add(ctx context.Context, source *releases.Release, tree *chartfiles.Tree) error {
	if i := slices.IndexFunc(c.units, func(u *artifact.Unit) bool { return u.Path == tree.Path }); i >= 0 {
		c.units[i].Sources = append(c.units[i].Sources, source)
		return nil
	}
	unit := &artifact.Unit{Path: tree.Path, Sources: []*releases.Release{source}, Clients: []string{Client, kube.Client}}
	chart, err := newChartReader(c.load, unit, &c.texts).readTop(ctx, tree)
	if err != nil {
		return err
	}
	c.addLinkedFiles(unit, chart, source)
	unit.Model, unit.Name, unit.Version = chart, chart.Name(), chart.Version()
	c.units = append(c.units, unit)
	return nil
}

// addLinkedFiles lists the files that a link brings into .Files from outside the repository, without their text.
// The loader then lets no finding of the unit quote what a template may have taken from them.
func (c *claim) addLinkedFiles(unit *artifact.Unit, chart *Chart, source *releases.Release) {
	readsFiles := false
	for t := range chart.AllTemplates() {
		readsFiles = readsFiles || len(source.Outside) > 0 && strings.Contains(t.File.Source, "Files")
	}
	for _, path := range source.Outside {
		name, err := filepath.Rel(chart.Path, path)
		isListed := slices.ContainsFunc(unit.Files, func(f *artifact.File) bool { return f.Path == path })
		if readsFiles && err == nil && filepath.IsLocal(name) && !isListed {
			c.load.Add(unit, &artifact.File{Path: path, Name: filepath.ToSlash(name), Role: artifact.Other, Installer: Client})
		}
	}
}

// nameRelease sets the version of the set to that of its only chart. It clears the version again when a second chart is found.
func (c *claim) nameRelease(isRelease bool) {
	set := c.load.Set
	switch {
	case !c.load.Version.IsZero():
	case isRelease && !c.units[0].Version.IsZero():
		set.Version = c.units[0].Version
	case len(c.units) > 1 && set.Version == c.units[0].Version:
		set.Version = matrix.Version{}
	}
}

// namesRelease reports whether the source is just one chart, whose version is then that of the release.
// If the chart is only one asset of a tagged release, the tag counts.
func namesRelease(found []*chartfiles.Tree, rest *releases.Release) bool {
	isManifest := func(f releases.File) bool { return artifact.HasManifestExtension(f.Name) }
	return len(found) == 1 && (rest.Version.IsZero() || !slices.ContainsFunc(rest.Files, isManifest))
}
