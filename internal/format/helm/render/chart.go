package render

import (
	"reflect"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

// Chart is a chart that Helm has loaded. Rendering does not change it.
type Chart struct {
	Metadata Metadata
	Values   Layer
	// Templates are the files that Helm parses. Files are those that .Files holds.
	Templates []*Template
	Files     Files
	Schema    string   // values.schema.json, if any
	APIs      []string // GROUP/VERSION and GROUP/VERSION/KIND for each CRD in crds/
	Subcharts []*Chart
}

// Layer is the values from one source.
type Layer struct {
	First map[string]any // from the first document of each file
	All   map[string]any // from all documents; nil if that is the same
}

// Template is a file under templates/.
type Template struct {
	*gotmpl.Template

	Name string // within its chart, such as templates/service.yaml
	File uint32 // stands for it in spans and places; not 0
}

// Metadata is Chart.yaml. Templates see its fields by these names, and through toJson by those in the tags.
type Metadata struct {
	Name         string            `json:"name,omitempty"`
	Home         string            `json:"home,omitempty"`
	Sources      []string          `json:"sources,omitempty"`
	Version      string            `json:"version,omitempty"`
	Description  string            `json:"description,omitempty"`
	Keywords     []string          `json:"keywords,omitempty"`
	Maintainers  []*Maintainer     `json:"maintainers,omitempty"`
	Icon         string            `json:"icon,omitempty"`
	APIVersion   string            `json:"apiVersion,omitempty"`
	Condition    string            `json:"condition,omitempty"`
	Tags         string            `json:"tags,omitempty"`
	AppVersion   string            `json:"appVersion,omitempty"`
	Deprecated   bool              `json:"deprecated,omitempty"`
	Annotations  map[string]string `json:"annotations,omitempty"`
	KubeVersion  string            `json:"kubeVersion,omitempty"`
	Dependencies []*Dependency     `json:"dependencies,omitempty"`
	Type         string            `json:"type,omitempty"`
}

// Maintainer is an entry of maintainers.
type Maintainer struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	URL   string `json:"url,omitempty"`
}

// Dependency is an entry of dependencies.
type Dependency struct {
	Name         string   `json:"name"`
	Version      string   `json:"version,omitempty"`
	Repository   string   `json:"repository"`
	Condition    string   `json:"condition,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	Enabled      bool     `json:"enabled,omitempty"`
	ImportValues []any    `json:"import-values,omitempty"`
	Alias        string   `json:"alias,omitempty"`
}

// asMap returns a struct as a map by its fields' names, and likewise the structs in its lists.
func asMap(record reflect.Value) map[string]any {
	record = reflect.Indirect(record)
	table := map[string]any{}
	for i := 0; record.IsValid() && i < record.NumField(); i++ {
		field := record.Field(i)
		value := field.Interface()
		if field.Kind() == reflect.Slice {
			items := make([]any, field.Len())
			for j := range items {
				items[j] = field.Index(j).Interface()
				if field.Index(j).Kind() == reflect.Pointer {
					items[j] = asMap(field.Index(j))
				}
			}
			value = items
		}
		table[record.Type().Field(i).Name] = value
	}
	return table
}
