package helm

import (
	"cmp"
	"iter"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/format/helm/helmignore"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Chart is a Helm chart, with the files that Helm would load.
type Chart struct {
	Path         string             // of its folder, on disk or in an archive
	Metadata     *artifact.Document // Chart.yaml
	Requirements *artifact.Document // requirements.yaml, or nil
	Values       []*artifact.Document
	Schema       *artifact.File // values.schema.json, or nil
	Templates    []*ChartTemplate
	CRDs         []*artifact.File
	Subcharts    []*Chart
	Strays       []string // the paths of entries in charts/ that are not charts
	Sizes        []chartfiles.FileSize

	IgnoreFile *artifact.File // .helmignore, or nil where Helm reads none
	Ignore     *helmignore.Rules
	// Off says why Helm may leave this subchart out. It is empty for a chart that Helm is sure to parse.
	Off string
	// Overridden says that a command line gives the chart other values than its defaults.
	Overridden bool
}

// ChartTemplate is a file that Helm parses as a template.
type ChartTemplate struct {
	*gotmpl.Template

	File    *artifact.File
	Chart   *Chart
	Trace   *gotmpl.Trace
	Partial bool // its name starts with _, so only what it defines is executed
}

// At points at a range of the template.
func (t *ChartTemplate) At(s gotmpl.Span) artifact.Location { return t.File.At(s.Start, s.End) }

// Dependency is an entry of a chart's dependencies.
type Dependency struct {
	Document *artifact.Document
	Node     *yamldoc.Node
	Name     string
	Key      string // the alias, else the name: where its values are
}

// At points at the dependency's name.
func (d Dependency) At() artifact.Location {
	return d.Document.At(cmp.Or(ChartField(d.Node, "name"), d.Node))
}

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
