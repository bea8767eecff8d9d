package crds

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// Validate returns what a server refuses or drops in a custom resource, apart from its CEL rules and its metadata.
// source is the resource's document, and schemaSource the CRD's.
func (c *CRD) Validate(version *SchemaVersion, resource *yamldoc.Node, source, schemaSource Source) []Problem {
	if version.Root == nil {
		return nil
	}
	v := validator{
		source: source, schemaSource: schemaSource, rootName: "the object",
		appliesDefaults: true, prunes: c.Prunes, ignoresStatus: version.HasStatus,
	}
	v.value(version.Root, version.Root, resource, nil)
	return v.problems
}

// validator compares a value with a schema.
type validator struct {
	source, schemaSource Source
	rootName             string

	appliesDefaults bool // and drops nulls. The server does so for a resource, but not when it checks a default.
	prunes          bool
	ignoresStatus   bool

	problems []Problem
}

func (v *validator) report(cause Cause, at *yamldoc.Node, path *Path, predicate, fix string) {
	message := path.Text(v.rootName, v.source.Show) + " " + predicate
	v.problems = append(v.problems, Problem{At: at, Cause: cause, Message: message, Fix: fix})
}

// value checks n against s. structure is the schema that gives n its defaults: s itself, unless s lies under
// allOf, anyOf, oneOf or not. It may be nil there.
func (v *validator) value(s, structure *Schema, n *yamldoc.Node, path *Path) {
	switch {
	case n.Kind == yamldoc.Scalar && v.source.HasDummyValue(n):
		return
	case !isSet(n):
		if !v.appliesDefaults && s.Type != "" && !s.Nullable() {
			v.report(WrongType, n, path, "is null, and the schema is not nullable", "give it a value, or leave it out")
		}
		return
	case !s.hasType(n):
		wanted := s.Type
		if s.IntOrString {
			wanted = "integer or string"
		}
		v.report(WrongType, n, path, fmt.Sprintf("is of type %s, not %s", n.Type(), wanted), "give it a value of type "+wanted)
		return
	}
	switch n.Kind {
	case yamldoc.Mapping:
		v.object(s, structure, n, path)
	case yamldoc.Sequence:
		v.list(s, structure, n, path)
	case yamldoc.Scalar:
		v.scalar(s, n, path)
	}
	v.enum(s, n, path)
	v.alternatives(s, structure, n, path)
}

func (v *validator) object(s, structure *Schema, n *yamldoc.Node, path *Path) {
	hasDummyKey := false
	count := 0
	for key, value := range n.Entries() {
		if v.source.HasDummyValue(key) {
			hasDummyKey = true
			continue
		}
		if isSet(value) || !v.appliesDefaults {
			count++
		}
		field := s.Field(key.Value)
		switch {
		case path == nil && key.Value == "status" && v.ignoresStatus:
		case s.IsResourceField(key.Value):
			if name := field.Property("name"); name != nil && isSet(value.Get("name")) {
				nameKey, _ := value.Entry("name")
				v.value(name, name, value.Get("name"), path.Field(key).Field(nameKey))
			}
		case field != nil:
			v.value(field, structure.Field(key.Value), value, path.Field(key))
		case s == structure && v.prunes && !s.KeepsUnknown && !s.Node.Get("additionalProperties").IsTrue():
			v.report(UnknownField, key, path.Field(key), "is not in the schema", "remove the field, or correct its name or place"+v.hint(s, key))
			v.problems[len(v.problems)-1].IsNull = !isSet(value)
		}
	}
	if hasDummyKey {
		return
	}
	for _, name := range s.Node.Get("required").Items() {
		if !v.has(structure, n, name.Value) && !v.schemaSource.HasDummyValue(name) {
			v.report(Missing, n, path, "lacks the required field "+v.schemaSource.Show(name), "add the field")
		}
	}
	for _, property := range s.Properties {
		if name := property.Key.Value; !isSet(n.Get(name)) && v.has(structure, n, name) && v.appliesDefaults {
			count++
			if s != structure && !v.acceptsDefault(property, structure.Property(name)) {
				v.report(NoMatch, n, path, "has a default that another part of the schema refuses", "give the field "+v.schemaSource.Show(property.Key)+" a value")
			}
		}
	}
	v.size(s, n, path, count, "Properties", "field")
}

// acceptsDefault reports whether a schema under allOf, anyOf, oneOf or not accepts a field's default.
func (v *validator) acceptsDefault(s, field *Schema) bool {
	trial := validator{source: v.schemaSource, schemaSource: v.schemaSource, appliesDefaults: true}
	if value := field.Default(); value != nil {
		trial.value(s, field, value, nil)
	}
	return len(trial.problems) == 0
}

// has reports whether an object has a field when the server validates it.
func (v *validator) has(structure *Schema, n *yamldoc.Node, name string) bool {
	value := n.Get(name)
	if isSet(value) || value != nil && (!v.appliesDefaults || v.source.HasDummyValue(value)) {
		return true
	}
	property := structure.Property(name)
	return v.appliesDefaults && property != nil && (property.Default() != nil || value != nil && property.Nullable())
}

func (v *validator) hint(s *Schema, key *yamldoc.Node) string {
	var names []string
	for _, property := range s.Properties {
		names = append(names, v.schemaSource.Show(property.Key))
	}
	return suggest.Hint(v.source.Show(key), names)
}

func (v *validator) list(s, structure *Schema, n *yamldoc.Node, path *Path) {
	var itemStructure *Schema
	if structure != nil {
		itemStructure = structure.Items
	}
	for i, item := range n.Items() {
		if s.Items != nil {
			v.value(s.Items, itemStructure, item, path.Item(i))
		}
	}
	// A made-up item may stand for any number of them.
	if !slices.ContainsFunc(n.Items(), func(item *yamldoc.Node) bool { return item.Kind == yamldoc.Scalar && v.source.HasDummyValue(item) }) {
		v.size(s, n, path, n.Len(), "Items", "item")
	}
	if listType := s.ListType(); v.appliesDefaults && (listType == "set" || listType == "map") {
		v.unique(s, n, path)
	}
}

func (v *validator) unique(s *Schema, n *yamldoc.Node, path *Path) {
	first := map[string]int{}
	for i, item := range n.Items() {
		identity, written := s.Identity(item)
		if identity == "" || slices.ContainsFunc(written, func(n *yamldoc.Node) bool { return HoldsDummy(v.source, n) }) {
			continue
		}
		if earlier, seen := first[identity]; seen {
			v.report(BadValue, item, path.Item(i), fmt.Sprintf("repeats item %d, in a list of type %s", earlier, s.ListType()), "remove one of the two")
			v.problems[len(v.problems)-1].RefusedBy = checksListTypes
		} else {
			first[identity] = i
		}
	}
}

func (v *validator) alternatives(s, structure *Schema, n *yamldoc.Node, path *Path) {
	for _, part := range s.Node.Get("allOf").Items() {
		v.value(readSchema(nil, part), structure, n, path)
	}
	anyOf := s.Node.Get("anyOf").Items()
	oneOf := s.Node.Get("oneOf").Items()
	not := s.Node.Get("not")
	if len(anyOf) == 0 && len(oneOf) == 0 && !isSet(not) || HoldsDummy(v.source, n) {
		return
	}
	matches := func(schemas ...*yamldoc.Node) (count int) {
		for _, schema := range schemas {
			trial := *v
			trial.problems = nil
			trial.value(readSchema(nil, schema), structure, n, path)
			if len(trial.problems) == 0 {
				count++
			}
		}
		return count
	}
	const fix = "compare the value with the alternatives in the schema"
	if len(anyOf) > 0 && matches(anyOf...) == 0 {
		v.report(NoMatch, n, path, "matches none of the schemas under anyOf", fix)
	}
	if count := matches(oneOf...); len(oneOf) > 0 && count != 1 {
		v.report(NoMatch, n, path, fmt.Sprintf("matches %d of the schemas under oneOf, and must match exactly one", count), fix)
	}
	if isSet(not) && matches(not) == 1 {
		v.report(NoMatch, n, path, "matches the schema under not", fix)
	}
}
