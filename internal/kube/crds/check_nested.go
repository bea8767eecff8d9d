package crds

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// structureKeywords describe a value and do not validate it, so a structural schema has them only outside
// allOf, anyOf, oneOf and not. Each is listed with the capability of the servers that know it.
var structureKeywords = map[string]string{
	"type": "", "description": "", "title": "", "default": "", "nullable": "", "additionalProperties": "",
	keyPreserve: "", keyEmbedded: "", keyIntOrString: "", keyListType: "", keyListMapKeys: "",
	keyMapType: checksMapTypes, keyValidations: ChecksRules,
}

// alternatives checks the value of allOf, anyOf, oneOf or not. Only for those at the root does the server demand
// that the fields which they name are in the structure too.
func (k *checker) alternatives(s *Schema, key, value *yamldoc.Node, isRoot bool) {
	var structure *Schema
	if isRoot {
		structure = s
	}
	if key.Value == "anyOf" && isIntOrString(value) {
		return
	}
	for i, part := range partsOf(value) {
		k.nested(part, key, structure, key.Value == "allOf" && i == 0)
	}
}

func partsOf(value *yamldoc.Node) []*yamldoc.Node {
	if value.Kind == yamldoc.Mapping {
		return []*yamldoc.Node{value}
	}
	return value.Items()
}

// isIntOrString recognises the one anyOf that may name types.
func isIntOrString(anyOf *yamldoc.Node) bool {
	parts := anyOf.Items()
	return len(parts) == 2 && parts[0].Text("type") == "integer" && parts[1].Text("type") == "string" && parts[0].Len() == 1 && parts[1].Len() == 1
}

// nested checks a schema under one of those keywords. If structure is not nil, it must have each field that n names.
func (k *checker) nested(n, under *yamldoc.Node, structure *Schema, allowsIntOrString bool) {
	for key, value := range n.Entries() {
		if capability, describes := structureKeywords[key.Value]; describes {
			if hasEffect(key.Value, value) && !k.isDummy(value) {
				k.add(Problem{
					At: key, Message: fmt.Sprintf("%s cannot stand under %s in a structural schema", key.Value, under.Value), RefusedBy: capability,
					Fix: "move it out to the field's own schema; for a value of several types use " + keyIntOrString + " or " + keyPreserve,
				})
			}
			continue
		}
		k.plainKeyword(n, key, value, true)
		switch key.Value {
		case "allOf", "anyOf", "oneOf", "not":
			if allowsIntOrString && key.Value == "anyOf" && isIntOrString(value) {
				continue
			}
			for _, part := range partsOf(value) {
				k.nested(part, under, structure, false)
			}
		case "items":
			var items *Schema
			if structure != nil {
				items = structure.Items
			}
			k.nested(value, under, items, false)
		case "properties":
			k.nestedProperties(value, under, structure)
		}
	}
}

func hasEffect(keyword string, value *yamldoc.Node) bool {
	if keyword == "default" || keyword == "additionalProperties" && value.Kind == yamldoc.Mapping {
		return isSet(value)
	}
	if flag, isFlag := value.Bool(); isFlag {
		return flag
	}
	return value.Text() != "" || value.Len() > 0
}

func (k *checker) nestedProperties(properties, under *yamldoc.Node, structure *Schema) {
	for name, property := range properties.Entries() {
		switch {
		case name.Value == "metadata":
			k.bad(name, "metadata cannot stand under "+under.Value, "remove it, or use a CEL rule")
		case structure != nil && structure.Property(name.Value) == nil:
			k.missing(name, fmt.Sprintf("%s is named only under %s, so the schema is not structural", k.source.Show(name), under.Value), "list it under properties too")
		}
		k.nested(property, under, structure.Property(name.Value), false)
	}
}

// topology checks the keywords that say how lists and maps are merged.
func (k *checker) topology(s *Schema, key, value *yamldoc.Node) {
	if !isSet(value) || k.isDummy(value, s.Node.Get("type"), s.Node.Get(keyListType)) {
		return
	}
	switch key.Value {
	case keyMapType:
		k.since(checksMapTypes, func() {
			k.oneOf(value, keyMapType, "atomic", "granular")
			if s.Type != "object" {
				k.bad(key, keyMapType+" needs type: object", "remove it, or correct the type")
			}
		})
	case keyListMapKeys:
		if value.Len() > 0 && s.ListType() != "map" {
			k.bad(key, keyListMapKeys+" needs "+keyListType+": map", "add it, or remove the keys")
		}
	case keyListType:
		k.oneOf(value, keyListType, "atomic", "set", "map")
		if s.Type != "array" {
			k.bad(key, keyListType+" needs type: array", "remove it, or correct the type")
		} else if s.Items != nil && (value.Value == "set" || value.Value == "map") {
			k.keyedList(s, value)
		}
	}
}

func (k *checker) keyedList(s *Schema, listType *yamldoc.Node) {
	items := s.Items
	if items.Nullable() {
		k.since(checksListTypes, func() {
			k.bad(items.Node.Get("nullable"), "the items of a list of type "+listType.Value+" cannot be nullable", "remove nullable")
		})
	}
	if listType.Value == "set" {
		granular := items.Type == "object" && items.Node.Text(keyMapType) != "atomic"
		if granular || items.Type == "array" && !slices.Contains([]string{"", "atomic"}, items.ListType()) {
			k.since(checksMapTypes, func() {
				k.bad(listType, "the items of a list of type set must be scalars, or atomic", "use the list type map or atomic, or mark the items as atomic")
			})
		}
		return
	}
	if len(s.ListKeys()) == 0 && !k.isDummy(s.Node.Get(keyListMapKeys)) {
		k.missing(listType, "a list of type map needs "+keyListMapKeys, "name the fields that identify an item")
	}
	if items.Type != "object" {
		k.bad(listType, "the items of a list of type map must be objects", "use the list type set or atomic")
		return
	}
	k.distinct(s.ListKeys(), "the list key")
	for _, key := range s.ListKeys() {
		k.listKey(items, key)
	}
}

func (k *checker) listKey(items *Schema, key *yamldoc.Node) {
	field := items.Property(key.Value)
	subject := "the list key " + k.source.Show(key)
	switch {
	case field == nil:
		k.missing(key, subject+" is not a property of the items", "correct the key, or add the property")
	case field.Type == "array" || field.Type == "object":
		k.bad(key, subject+" is not a scalar", "choose a field that is a string, a number or a boolean")
	case field.Nullable():
		k.since(checksListTypes, func() { k.bad(key, subject+" cannot be nullable", "remove nullable") })
	case field.Default() == nil && !items.Requires(key.Value):
		k.since(checksListTypes, func() {
			k.missing(key, subject+" is not required and has no default", "require the field, or give it a default")
		})
	}
}
