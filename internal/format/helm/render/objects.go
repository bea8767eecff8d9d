package render

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/gobwas/glob"
	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
)

// Values is the type of .Values itself, which has methods. The maps in it are plain ones.
type Values map[string]any

// AsMap returns the values as a plain map, as dig wants them.
func (v Values) AsMap() map[string]any { return v }

// YAML returns the values as text.
func (v Values) YAML() (string, error) {
	text, err := yaml.Marshal(v)
	return string(text), err
}

// Table returns the map at a dotted path.
func (v Values) Table(dotted string) (Values, error) {
	if table, isMap := lookUp(v, dotted).(map[string]any); isMap {
		return table, nil
	}
	return nil, fmt.Errorf("%q is not a table", dotted)
}

// PathValue returns the value at a dotted path, which must not be a map.
func (v Values) PathValue(dotted string) (any, error) {
	table, key := map[string]any(v), dotted
	if dot := strings.LastIndexByte(dotted, '.'); dot >= 0 {
		table, key = tableOf(lookUp(v, dotted[:dot])), dotted[dot+1:]
	}
	if value, found := table[key]; found && tableOf(value) == nil {
		return value, nil
	}
	return nil, fmt.Errorf("%q is not a value", dotted)
}

// tableOf returns nil for what is no map of values.
func tableOf(value any) map[string]any {
	switch table := value.(type) {
	case map[string]any:
		return table
	case Values:
		return table
	}
	return nil
}

func lookUp(values map[string]any, dotted string) any {
	var found any = values
	for key := range strings.SplitSeq(dotted, ".") {
		found = tableOf(found)[key]
	}
	return found
}

// Files is .Files: the contents of a chart's other files, by name.
type Files map[string][]byte

// GetBytes returns the content of a file, which is empty if there is none.
func (f Files) GetBytes(name string) []byte { return append([]byte{}, f[name]...) }

// Get is GetBytes as a string.
func (f Files) Get(name string) string { return string(f[name]) }

// Glob returns the files that match. A pattern that cannot be read matches all.
func (f Files) Glob(pattern string) Files {
	matcher, err := glob.Compile(pattern, '/')
	matching := Files{}
	for name, content := range f {
		if err != nil || matcher.Match(name) {
			matching[name] = content
		}
	}
	return matching
}

// AsConfig returns the files as the data of a ConfigMap.
func (f Files) AsConfig() string {
	return f.asData(func(content []byte) string { return string(content) })
}

// AsSecrets returns the files as the data of a Secret.
func (f Files) AsSecrets() string { return f.asData(base64.StdEncoding.EncodeToString) }

func (f Files) asData(encode func([]byte) string) string {
	data := map[string]string{}
	for _, name := range sortedKeys(f) {
		data[path.Base(name)] = encode(f[name])
	}
	text, _ := yaml.Marshal(data) // Helm, too, prints nothing for what YAML cannot hold
	return strings.TrimSuffix(string(text), "\n")
}

// lines is the method Lines, which depends on the version.
func (r *run) lines(f Files, name string) []string {
	text := string(f[name])
	if text == "" {
		return []string{}
	}
	if strings.HasSuffix(text, "\n") && r.has("files.lines-drops-last") {
		text = text[:len(text)-1]
	}
	return strings.Split(text, "\n")
}

// chartObject is .Chart, which is a struct in some versions and a map in others.
type chartObject struct {
	run      *run
	metadata Metadata
	isRoot   bool
	asMap    map[string]any
}

func (c *chartObject) Resolve() any {
	switch {
	case c.run.has("chart.is-map"):
		if c.asMap == nil {
			c.asMap = asMap(reflect.ValueOf(c.metadata))
			c.asMap["IsRoot"] = c.isRoot
		}
		return c.asMap
	case c.run.has("object.Chart.IsRoot"):
		return struct {
			Metadata

			IsRoot bool
		}{c.metadata, c.isRoot}
	}
	return &c.metadata
}

func (c *chartObject) MarshalJSON() ([]byte, error) { return json.Marshal(c.Resolve()) }
func (c *chartObject) String() string               { return c.metadata.Name }

// field returns the fields that are the same in all versions, so that reading them keeps the versions alike.
func (c *chartObject) field(name string) (tmplexec.Value, bool) {
	switch field := reflect.ValueOf(&c.metadata).Elem().FieldByName(name); {
	case name == "IsRoot":
		c.run.require("object.Chart.IsRoot", "has no .Chart.IsRoot")
		return tmplexec.Value{Data: c.isRoot}, true
	case !field.IsValid() && name != "Metadata":
		c.run.require("chart.is-map", "has no field .Chart."+name)
	case field.IsValid() && field.Kind() != reflect.Slice:
		return tmplexec.Value{Data: field.Interface()}, true
	}
	return tmplexec.Value{}, false
}

// subcharts is .Subcharts, which old versions lack.
type subcharts struct {
	run      *run
	contexts map[string]any
	encoding bool
}

func (s *subcharts) Resolve() any {
	if !s.run.has("object.Subcharts") {
		return nil
	}
	return s.contexts
}

func (s *subcharts) MarshalJSON() ([]byte, error) {
	if s.encoding {
		return nil, errors.New("the data contains itself")
	}
	s.encoding = true
	defer func() { s.encoding = false }()
	s.run.machine.Weigh(s.contexts)
	return json.Marshal(s.Resolve())
}

func (*subcharts) String() string { return "map[]" }
