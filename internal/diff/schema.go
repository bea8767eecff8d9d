package diff

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// schemaWalk compares the two schemas of one version of a CRD.
type schemaWalk struct {
	*comparison

	pair          *pair
	before, after *artifact.Document
	version       Change // names the CRD and the version
	path          []string
	// The CRD as a whole preserves unknown fields, as one of apiextensions.k8s.io/v1beta1 does by default.
	keptAll, keepsAll bool
}

func (c *comparison) compareSchemas(p *pair, oldVersion, newVersion crds.Version) {
	w := schemaWalk{
		comparison: c, pair: p, before: p.old.Document, after: p.object.Document, version: versionChange(FieldRemoved, p.object, newVersion),
		keptAll: preservesUnknownFields(p.old), keepsAll: preservesUnknownFields(p.object),
	}
	if oldVersion.Schema == nil && newVersion.Schema.Get("properties") != nil {
		w.report(FieldNarrowed, newVersion.Name, "", "now has a schema")
	}
	w.compare(oldVersion.Schema, newVersion.Schema, newVersion.Name)
}

// compare reports values that oldSchema accepted and newSchema rejects, for the field at key. Either schema may be nil.
func (w *schemaWalk) compare(oldSchema, newSchema, key *yamldoc.Node) {
	if oldSchema == nil || newSchema == nil || oldSchema.Kind != yamldoc.Mapping || newSchema.Kind != yamldoc.Mapping {
		return
	}
	if from, to := typeOf(w.before, oldSchema), typeOf(w.after, newSchema); !admits(to, from) {
		w.report(FieldRetyped, key, from, to)
		return
	}
	for _, limit := range w.newLimits(oldSchema, newSchema) {
		w.report(FieldNarrowed, key, "", limit)
	}
	w.compareKeywords(oldSchema, newSchema, key)
	w.compareProperties(oldSchema, newSchema, key)
	w.within("[]", func() { w.compare(oldSchema.Get("items"), newSchema.Get("items"), key) })
	w.within("*", func() { w.compare(oldSchema.Get("additionalProperties"), newSchema.Get("additionalProperties"), key) })
}

func (w *schemaWalk) compareProperties(oldSchema, newSchema, key *yamldoc.Node) {
	type property struct{ key, schema *yamldoc.Node }
	now := map[string]property{}
	wasOpen := takesAnyKey(oldSchema) && takesAnyKey(newSchema)
	for name, schema := range newSchema.Get("properties").Entries() {
		now[name.Value] = property{name, schema}
		if wasOpen && len(w.path) > 0 && schema.Get("type") != nil && oldSchema.Get("properties", name.Value) == nil {
			w.within(w.after.Show(name), func() { w.report(FieldNarrowed, name, "", "now has a schema") })
		}
	}
	open := w.keepsAll || takesAnyKey(newSchema)
	for name, schema := range oldSchema.Get("properties").Entries() {
		if len(w.path) == 0 && name.Value == "metadata" {
			continue // the API server has its own schema for it
		}
		w.within(w.before.Show(name), func() {
			if p, kept := now[name.Value]; kept {
				w.compare(schema, p.schema, p.key)
			} else if !open {
				w.report(FieldRemoved, key, "", "")
			}
		})
	}
	required := valueSet(oldSchema.Get("required"))
	for _, name := range newSchema.Get("required").Items() {
		if !required[name.Value] && now[name.Value].schema.Get("default") == nil {
			w.within(w.after.Show(name), func() { w.report(FieldRequired, name, "", "") })
		}
	}
}

func (w *schemaWalk) within(step string, visit func()) {
	w.path = append(w.path, step)
	visit()
	w.path = w.path[:len(w.path)-1]
}

func (w *schemaWalk) report(kind Kind, at *yamldoc.Node, from, to string) {
	change := w.version
	change.Kind = kind
	change.From, change.To = from, to
	change.At = w.after.At(at)
	change.Field = strings.ReplaceAll(strings.Join(w.path, "."), ".[]", "[]")
	if change.Field == "" {
		change.Field = "."
	}
	w.addFor(w.pair, change)
}

const intOrString = "integer or string"

// typeOf returns "" for a schema that names no type.
func typeOf(d *artifact.Document, schema *yamldoc.Node) string {
	if schema.Get("x-kubernetes-int-or-string").IsTrue() {
		return intOrString
	}
	return d.Show(schema.Get("type"))
}

// admits reports whether the new type accepts every value of the old type. An unknown type is assumed to.
func admits(to, from string) bool {
	switch {
	case to == from, to == "", from == "":
		return true
	case from == "integer":
		return to == "number" || to == intOrString
	}
	return from == "string" && to == intOrString
}

func valueSet(sequence *yamldoc.Node) map[string]bool {
	values := map[string]bool{}
	for _, item := range sequence.Items() {
		values[item.Value] = true
	}
	return values
}

// FieldPredicate says what happened to Field, in words that follow its name.
func (c Change) FieldPredicate() string {
	switch c.Kind {
	case FieldRemoved:
		return "is removed"
	case FieldRetyped:
		return "changes from " + c.From + " to " + c.To
	case FieldRequired:
		return "is now required"
	default:
		return c.To
	}
}

// IsInStatus reports whether Field lies in an object's status, which controllers write and users do not.
func (c Change) IsInStatus() bool {
	return c.Version != "" && (c.Field == "status" || strings.HasPrefix(c.Field, "status."))
}
