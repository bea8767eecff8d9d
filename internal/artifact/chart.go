package artifact

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/format/helm/helmignore"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Chart is a Helm chart, with the files that Helm would load. Set.Charts holds those that are nobody's subchart.
type Chart struct {
	Path         string    // of its folder, on disk or in an archive
	Metadata     *Document // Chart.yaml
	Requirements *Document // requirements.yaml, or nil
	Values       []*Document
	Schema       *File // values.schema.json, or nil
	Templates    []*ChartTemplate
	CRDs         []*File
	Subcharts    []*Chart
	Strays       []string // the paths of entries in charts/ that are not charts
	Sizes        []chartfiles.FileSize

	IgnoreFile *File // .helmignore, or nil where Helm reads none
	Ignore     *helmignore.Rules
	// Off says why Helm may leave this subchart out. It is empty for a chart that Helm is sure to parse.
	Off string
	// Overridden says that a command line gives the chart other values than its defaults.
	Overridden bool

	sources []*releases.Release
}

// ChartTemplate is a file that Helm parses as a template.
type ChartTemplate struct {
	*gotmpl.Template

	File    *File
	Chart   *Chart
	Trace   *gotmpl.Trace
	Partial bool // its name starts with _, so only what it defines is executed
}

// At points at a range of the template.
func (t *ChartTemplate) At(s gotmpl.Span) Location { return t.File.At(s.Start, s.End) }

// Dependency is an entry of a chart's dependencies.
type Dependency struct {
	Document *Document
	Node     *yamldoc.Node
	Name     string
	Key      string // the alias, else the name: where its values are
}

// At points at the dependency's name.
func (d Dependency) At() Location { return d.Document.At(cmp.Or(ChartField(d.Node, "name"), d.Node)) }

// ChartField returns the value of a key in Chart.yaml, where Helm does not mind the case of a key.
func ChartField(n *yamldoc.Node, key string) *yamldoc.Node {
	var found *yamldoc.Node
	for k, value := range n.Entries() {
		if k.Value == key || found == nil && strings.EqualFold(k.Value, key) {
			found = value
		}
	}
	return found
}

// Field returns a value of Chart.yaml, or nil.
func (c *Chart) Field(key string) *yamldoc.Node { return ChartField(c.Metadata.Root, key) }

// Name returns the name that the chart gives itself.
func (c *Chart) Name() string { return c.Field("name").Text() }

// Version returns the chart's version, or the zero Version if it has none that can be read.
func (c *Chart) Version() matrix.Version {
	v, _ := matrix.ParseVersion(c.Field("version").Text()) // a rule reports it
	return v
}

// Dependencies returns what the chart declares. requirements.yaml wins, whatever the apiVersion.
func (c *Chart) Dependencies() []Dependency {
	d := c.Metadata
	if c.Requirements != nil && ChartField(c.Requirements.Root, "dependencies") != nil {
		d = c.Requirements
	}
	var all []Dependency
	for _, n := range ChartField(d.Root, "dependencies").Items() {
		dependency := Dependency{d, n, ChartField(n, "name").Text(), ChartField(n, "alias").Text()}
		if dependency.Key == "" {
			dependency.Key = dependency.Name
		}
		all = append(all, dependency)
	}
	return all
}

// All yields the chart and every chart below it.
func (c *Chart) All() iter.Seq[*Chart] {
	return func(yield func(*Chart) bool) {
		for open := []*Chart{c}; len(open) > 0; open = append(open[1:], open[0].Subcharts...) {
			if !yield(open[0]) {
				return
			}
		}
	}
}

// AllTemplates yields the templates of the chart and of every chart below it.
func (c *Chart) AllTemplates() iter.Seq[*ChartTemplate] {
	return func(yield func(*ChartTemplate) bool) {
		for chart := range c.All() {
			for _, t := range chart.Templates {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// HasChartFrom reports whether a source gave the set a chart.
func (s *Set) HasChartFrom(source *releases.Release) bool {
	return slices.ContainsFunc(s.Charts, func(c *Chart) bool { return slices.Contains(c.sources, source) })
}

// readCharts adds the charts of a source to the set, and returns the source without their files.
func (l *Loader) readCharts(set *Set, source *releases.Release, version matrix.Version) (*releases.Release, error) {
	// Who gives one template to kubectl means it as a plain manifest.
	if l.isNamed(Kubectl) && !l.isNamed(Helm) && chartfiles.Enclosing(source) != "" {
		return source, nil
	}
	found, rest, err := chartfiles.Find(source)
	if err != nil || len(found) == 0 {
		return rest, err
	}
	first := len(set.Charts) == 0 && source.Source == set.Source
	for _, tree := range found {
		if err := l.addChart(set, source, tree); err != nil {
			return nil, err
		}
	}
	switch {
	case !version.IsZero():
	case first && namesRelease(found, rest) && !set.Charts[0].Version().IsZero():
		set.Version = set.Charts[0].Version()
	case len(set.Charts) > 1 && set.Version == set.Charts[0].Version():
		set.Version = matrix.Version{}
	}
	return rest, l.involve(set, Helm)
}

func (l *Loader) isNamed(client string) bool {
	return slices.ContainsFunc(l.Named, func(c *matrix.Client) bool { return c.Name() == client })
}

// namesRelease reports whether a chart's version is that of its source. A chart that is attached
// to a release of something else does not overrule the tag.
func namesRelease(found []*chartfiles.Tree, rest *releases.Release) bool {
	return len(found) == 1 && (rest.Version.IsZero() || !slices.ContainsFunc(rest.Files, func(f releases.File) bool {
		return hasManifestExtension(f.Name)
	}))
}

// ChartVersion returns the version of a source that is one chart, and else the zero Version.
// It leaves all errors to Loader.Load.
func ChartVersion(source *releases.Release) matrix.Version {
	found, rest, err := chartfiles.Find(source)
	if err != nil || !namesRelease(found, rest) {
		return matrix.Version{}
	}
	metadata, err := newChartReader(&Set{}).document(found[0].Metadata())
	if err != nil {
		return matrix.Version{}
	}
	return (&Chart{Metadata: metadata}).Version()
}

func (l *Loader) addChart(set *Set, source *releases.Release, tree *chartfiles.Tree) error {
	if i := slices.IndexFunc(set.Charts, func(c *Chart) bool { return c.Path == tree.Path }); i >= 0 {
		set.Charts[i].sources = append(set.Charts[i].sources, source)
		return nil
	}
	chart, err := newChartReader(set).readTop(tree)
	if err != nil {
		return err
	}
	chart.sources = []*releases.Release{source}
	chart.Configure(UserValues{})
	if set.Charts = append(set.Charts, chart); chart.Field("kubeVersion").Text() != "" {
		return l.involve(set, Kubernetes)
	}
	return nil
}
