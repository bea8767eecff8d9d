package render

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm/valuesschema"
)

// schemaKey is a chart's schema under one of the two validators.
type schemaKey struct {
	chart   *Chart
	isNewer bool
}

func (r *Renderer) schemaOf(key schemaKey) *valuesschema.Schema {
	if r.schemas[key] == nil {
		if r.parsedSchemas[key.chart] == nil {
			r.parsedSchemas[key.chart] = valuesschema.Parse(key.chart.Schema)
		}
		if parsed := r.parsedSchemas[key.chart]; parsed != nil { // a rule reports a file that is not JSON
			r.schemas[key] = valuesschema.Read(parsed, key.isNewer)
		}
	}
	return r.schemas[key]
}

// checkSchemas returns one output for each instance with a schema.
func (r *run) checkSchemas() []*Output {
	s := r.setup
	if r.request.SkipsSchema {
		return nil
	}
	for _, outputs := range s.checks {
		if !slices.ContainsFunc(outputs, func(o *Output) bool { return !o.helm.Has(r.helm.Current) }) {
			return outputs
		}
	}
	var outputs []*Output
	var check func(c *instance, name string, values map[string]any)
	check = func(c *instance, name string, values map[string]any) {
		if c.chart.Schema != "" {
			r.helm.Alike = r.Helm.All
			o := &Output{Schema: c.chart, Path: "the schema of " + name}
			r.checkSchema(o, name, values)
			o.helm = r.helm.Alike
			outputs = append(outputs, o)
		}
		for _, subchart := range c.subcharts {
			check(subchart, name+"."+subchart.metadata.Name, tableOf(values[subchart.metadata.Name]))
		}
	}
	check(s.instances[0], ".Values", s.values)
	s.checks = append(s.checks, outputs)
	return outputs
}

func (r *run) checkSchema(o *Output, name string, values map[string]any) {
	isNewer := r.has("schema.later-drafts")
	schema := r.schemaOf(schemaKey{o.Schema, isNewer})
	if schema == nil {
		return
	}
	refuse := func(pointer []string, message string) {
		o.Demands = append(o.Demands, Demand{Chart: o.Schema, Pointer: pointer, Message: message, IsFault: true})
	}
	for _, fault := range schema.Faults {
		refuse(fault.Pointer, "in the schema, "+fault.Message)
	}
	if schema.UnknownDraft {
		o.Unsupported = errors.New("its $schema names a metaschema that would have to be downloaded")
	}
	for _, ref := range schema.Outside[:min(len(schema.Outside), mostPerOutput)] {
		switch isURN := ref.Scheme == "urn"; {
		case isURN && r.has("schema.any-urn"):
		case isURN && isNewer, ref.Scheme != "file" && !isURN && !r.has("schema.remote-refs"):
			refuse(ref.Pointer, "the schema has a $ref to another file or URL, which this version does not load")
		default:
			o.Unsupported = errors.New("what a $ref to another file or URL says is not applied, since nothing is downloaded")
		}
	}
	violations, complete := schema.Validate(values)
	if !complete {
		o.Unsupported = cmp.Or(o.Unsupported, errors.New("the schema takes more work than the limit"))
	}
	if schema.PassedOver != "" {
		o.Unsupported = cmp.Or(o.Unsupported, errors.New("the keyword "+schema.PassedOver+" could not be applied to some values"))
	}
	for _, v := range violations {
		path := strings.ReplaceAll(strings.Join(append([]string{name}, v.Keys...), "."), "."+itemKey, itemKey)
		o.Demands = append(o.Demands, Demand{Chart: o.Schema, Pointer: v.Pointer, Name: path, Message: path + " " + v.Message, IsFault: !v.Missing})
	}
}
