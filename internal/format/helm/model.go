package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/format/helm/render"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

// model is a top chart in the form that the renderer takes. It holds the parse trees, so it is dropped after use.
type model struct {
	top    *render.Chart
	charts map[*render.Chart]*Chart
	files  []*artifact.File // by render.Template.File, less one
	// unloadable says that Helm refuses the chart before it renders. A rule says why.
	unloadable bool
}

func newModel(top *Chart) (*model, error) {
	m := &model{charts: map[*render.Chart]*Chart{}}
	var err error
	m.top, err = m.add(top)
	return m, err
}

func (m *model) add(c *Chart) (*render.Chart, error) {
	chart := &render.Chart{Metadata: m.metadataOf(c), Values: m.valuesOf(c), Files: render.Files{}, APIs: apisOf(c.CRDs)}
	m.charts[chart] = c
	for name, text := range c.files {
		chart.Files[name] = []byte(text)
	}
	if c.Schema != nil {
		chart.Schema = c.Schema.Source
	}
	for _, t := range c.Templates {
		parsed, err := gotmpl.Parse(t.File.Source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.File.Path, err)
		}
		if t.Template == nil {
			t.keep(parsed)
		}
		m.files = append(m.files, t.File)
		chart.Templates = append(chart.Templates, &render.Template{Template: parsed, Name: t.name, File: uint32(len(m.files))})
	}
	for _, subchart := range c.Subcharts {
		added, err := m.add(subchart)
		if err != nil {
			return nil, err
		}
		chart.Subcharts = append(chart.Subcharts, added)
	}
	return chart, nil
}

func (m *model) metadataOf(c *Chart) render.Metadata {
	var metadata render.Metadata
	for _, d := range []*artifact.Document{c.Metadata, c.Requirements} {
		if d != nil && (d.Fault != nil || yaml.Unmarshal([]byte(d.Text), &metadata) != nil) {
			m.unloadable = true
		}
	}
	if slices.Contains(metadata.Dependencies, nil) || metadata.Name == "" {
		m.unloadable = true
		metadata.Dependencies = nil
	}
	metadata.Maintainers = slices.DeleteFunc(metadata.Maintainers, func(m *render.Maintainer) bool { return m == nil })
	if metadata.APIVersion == "" {
		metadata.APIVersion = "v1"
	}
	return metadata
}

func (m *model) valuesOf(c *Chart) render.Layer {
	layer := render.Layer{First: map[string]any{}}
	for i, d := range c.Values {
		var values map[string]any
		if d.Fault == nil {
			values, _ = chartvalues.Decode(d.Document) // nil for values that a rule refuses
		}
		switch {
		case i == 0 && values == nil:
			m.unloadable = true
			return layer
		case i == 0:
			layer.First = values
		case layer.All == nil:
			layer.All = chartvalues.Merge(layer.First, values)
		default:
			layer.All = chartvalues.Merge(layer.All, values)
		}
	}
	return layer
}

// apisOf returns what a cluster serves once some files of CRDs are applied.
func apisOf(files []*artifact.File) []string {
	var apis []string
	for _, f := range files {
		for _, o := range f.Objects("CustomResourceDefinition") {
			spec := o.Node.Get("spec")
			versions := []string{spec.Text("version")}
			for _, version := range spec.Get("versions").Items() {
				if version.Get("served").IsTrue() {
					versions = append(versions, version.Text("name"))
				}
			}
			for _, version := range versions {
				if api := spec.Text("group") + "/" + version; version != "" {
					apis = append(apis, api, api+"/"+spec.Text("names", "kind"))
				}
			}
		}
	}
	return apis
}

func (m *model) at(place tmplexec.Place) artifact.Location {
	if place.File == 0 {
		return m.charts[m.top].Metadata.AtText(0, 0)
	}
	return m.files[place.File-1].At(place.Start, place.End)
}

// markSwitchedOff sets Off for each chart that is not used. With unsure, a condition may be false whatever it seems.
func (m *model) markSwitchedOff(result *render.Result, unsure bool) {
	for parent := range m.charts {
		for _, subchart := range parent.Subcharts {
			name, why := subchart.Metadata.Name, cmp.Or(result.OffBy[subchart], switchOf(parent, subchart))
			if why != "" && (unsure || !result.Used[subchart]) {
				m.charts[subchart].Off = fmt.Sprintf("The subchart %s counts only if %s switches it on.", name, artifact.Shorten(why))
			}
		}
	}
	for c := range m.charts[m.top].All() {
		for _, subchart := range c.Subcharts {
			if c.Off != "" {
				subchart.Off = "The subchart " + subchart.Name() + " lies in one that is switched off."
			}
		}
	}
}

// switchOf returns the first condition or tag of a subchart, or "" if some use of it has none.
func switchOf(parent, subchart *render.Chart) string {
	why := ""
	for _, d := range parent.Metadata.Dependencies {
		if d.Name != subchart.Metadata.Name {
			continue
		}
		condition, _, _ := strings.Cut(strings.TrimSpace(d.Condition), ",")
		if condition == "" && len(d.Tags) > 0 {
			condition = "tags." + d.Tags[0]
		}
		if condition == "" {
			return ""
		}
		if why == "" {
			why = condition
		}
	}
	return why
}
