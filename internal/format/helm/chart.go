package helm

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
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

	// Only a top chart has these.
	CI         []*artifact.File // ci/*values.yaml
	User       UserValues
	Upgrade    *Upgrade     // nil without a previous release
	Renderings []*Rendering // the first is with User's values
	Guards     []*Failure   // the calls of fail that depend on Helm's version, also for versions that cannot parse the chart

	files      map[string]string // what .Files holds
	unresolved map[string]error  // see WhyMissing
	reads      []string
	versions   versions
	loader     *artifact.Loader
}

// ChartTemplate is a file that Helm parses as a template.
type ChartTemplate struct {
	*gotmpl.Template // without its trees, actions and fields

	File       *artifact.File
	Chart      *Chart
	Trace      *gotmpl.Trace // only of what may depend on Helm's version
	Mentions   []string      // the dotted paths below .Values that it writes out, in any branch
	HasActions bool

	name string // within its own chart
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

// MissingDependencies returns those of the chart and of its subcharts that are not in charts/, each name once.
func (c *Chart) MissingDependencies() []Dependency {
	var missing []Dependency
	for chart := range c.All() {
		handled := map[string]bool{"": true}
		for _, subchart := range chart.Subcharts {
			handled[subchart.Name()] = true
		}
		for _, d := range chart.Dependencies() {
			if !handled[d.Name] {
				handled[d.Name] = true
				missing = append(missing, d)
			}
		}
	}
	return missing
}

// DefaultValue returns the chart's own default at a path below .Values, or nil.
func (c *Chart) DefaultValue(path ...string) *yamldoc.Node {
	if len(c.Values) == 0 {
		return nil
	}
	return c.Values[0].Root.Get(path...)
}

// Reads returns, sorted, the dotted paths of the values that any rendering of a top chart read. [] stands for an item of a list.
// What lies below a path may be used too, as through toYaml. For branches that no rendering took, see ChartTemplate.Mentions.
func (c *Chart) Reads() []string { return slices.Compact(slices.Sorted(slices.Values(c.reads))) }

// atSchema points at the keyword of values.schema.json that some keys and indexes lead to.
func (c *Chart) atSchema(pointer []string) artifact.Location {
	d, err := documentAt(&yamldoc.Budget{}, c.Schema, 0, len(c.Schema.Source))
	if err != nil || d.Root == nil {
		return c.Schema.At(0, 0)
	}
	at, n := d.Root, d.Root
	for _, step := range pointer {
		key, value := n.Entry(step)
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.Items()) {
			key, value = n.Items()[index], n.Items()[index]
		}
		if value == nil {
			break
		}
		at, n = key, value
	}
	return c.Schema.At(at.Offset, d.End(at))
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
