package crds

import (
	"cmp"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var schemaTypes = []string{"string", "number", "integer", "boolean", "array", "object"}

// position is what the checks of a schema need to know about those above it.
type position struct {
	structural   bool // the server demands a structural schema
	isRoot       bool
	inRootFields bool // under apiVersion, kind or metadata of the root
	inMetadata   bool // under those of any resource
	inMap        bool // under additionalProperties, where the server does not look at defaults
}

func (k *checker) root(v *SchemaVersion) {
	s := v.Root
	if nullable := s.Node.Get("nullable"); nullable.IsTrue() {
		k.bad(nullable, "the root of the schema cannot be nullable", "remove nullable")
	}
	if v.HasStatus {
		for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not", "enum", "default", "minProperties", "maxProperties", keyMapType, keyEmbedded} {
			key, value := s.Node.Entry(keyword)
			if flag, isFlag := value.Bool(); isSet(value) && (flag || !isFlag) && (value.Kind != yamldoc.Sequence || value.Len() > 0) {
				k.add(Problem{
					At: key, Message: keyword + " is not allowed at the root of a schema whose status is a subresource",
					Fix: "move it to spec or status", RefusedBy: rootRestriction(keyword),
				})
			}
		}
	}
	at := position{structural: !k.crd.Beta || k.crd.Prunes, isRoot: true}
	if k.crd.Beta && at.structural {
		k.since(checksStructure, func() { k.schema(s, at) })
	} else {
		k.schema(s, at)
	}
}

func rootRestriction(keyword string) string {
	if keyword == keyMapType {
		return checksMapTypes
	}
	return ""
}

// name says which schema a message is about.
func (k *checker) name(s *Schema) string {
	if s.Key == nil {
		return "the schema"
	}
	return "the schema of " + k.source.Show(s.Key)
}

func (k *checker) schema(s *Schema, at position) {
	if s.Node.Kind != yamldoc.Mapping && (isSet(s.Node) || k.isDummy(s.Node)) {
		return // a stand-in, or a fault of type
	}
	for keyword, value := range s.Node.Entries() {
		k.keyword(s, keyword, value, at)
	}
	if at.structural {
		k.structure(s, at)
	}
	for child := range s.Children() {
		below := at
		below.isRoot = false
		below.inMap = at.inMap || child == s.Values
		if s.IsResourceField(child.Key.Value) {
			below.inMetadata = true
			below.inRootFields = at.inRootFields || at.isRoot
		}
		k.schema(child, below)
	}
}

// keyword checks one keyword of a schema. It never looks at a description, which is most of a CRD's text.
func (k *checker) keyword(s *Schema, key, value *yamldoc.Node, at position) {
	switch key.Value {
	case "description", "properties", "required":
	case "type":
		if at.structural {
			k.oneOf(value, "the type", schemaTypes...)
		}
	case "default":
		if at.structural && isSet(value) {
			k.defaultValue(s, key, value, at)
		}
	case "allOf", "anyOf", "oneOf", "not":
		if at.structural {
			k.alternatives(s, key, value, at.isRoot)
		}
	case keyListType, keyListMapKeys, keyMapType:
		if at.structural {
			k.topology(s, key, value)
		}
	case keyValidations:
		k.since(ChecksRules, func() { k.rules(s) })
	case keyPreserve:
		if keeps, isFlag := value.Bool(); isFlag && !keeps && at.structural {
			k.bad(value, keyPreserve+" must be true or absent", "remove it")
		}
	default:
		k.plainKeyword(s.Node, key, value, at.structural)
	}
}

// plainKeyword checks the keywords whose rules are the same under allOf, anyOf, oneOf and not.
func (k *checker) plainKeyword(schema, key, value *yamldoc.Node, structural bool) {
	unsupported := func() {
		k.bad(key, "a CRD's schema cannot have "+key.Value, "write the schema out without it")
	}
	switch key.Value {
	case "$ref", "additionalItems", "dependencies":
		if isSet(value) {
			unsupported()
		}
	case "id", "definitions", "patternProperties":
		if value.Text() != "" || value.Len() > 0 {
			unsupported()
		}
	case "$schema":
		if structural && value.Text() != "" {
			unsupported()
		}
	case "uniqueItems":
		if value.IsTrue() {
			k.bad(value, "a CRD's schema cannot have uniqueItems: true", "write "+keyListType+": set")
		}
	case "items":
		if len(value.Items()) > 0 {
			k.bad(key, "items is a list, and must be one schema", "remove the dash")
		}
	case "additionalProperties":
		if isSet(value) && !value.IsTrue() && schema.Get("properties").Len() > 0 && (value.Kind != yamldoc.Scalar || !k.isDummy(value)) {
			k.bad(key, "a schema cannot have both properties and additionalProperties", "remove additionalProperties; the server drops unknown fields anyway")
		}
	case "pattern":
		if structural {
			k.pattern(value)
		}
	}
}

func (k *checker) pattern(n *yamldoc.Node) {
	err, seen := k.patterns[n.Text()]
	if !seen {
		_, err = syntax.Parse(n.Text(), syntax.Perl)
		k.patterns[n.Text()] = err
	}
	// The error's own text quotes the pattern, which may hold a supplied value.
	if invalid, is := errors.AsType[*syntax.Error](err); is {
		k.bad(n, fmt.Sprintf("the pattern %s is not a Go regular expression: %s", k.source.Show(n), invalid.Code),
			"write it in RE2 syntax, which has no lookahead and no back references, or use a CEL rule")
	}
}

// structure checks what makes a schema structural.
func (k *checker) structure(s *Schema, at position) {
	where := cmp.Or(s.Key, s.Node)
	typeNode := s.Node.Get("type")
	switch {
	case k.isDummy(typeNode):
	case s.IsResource && s.Type != "object" && (s.Type != "" || !at.isRoot):
		k.bad(cmp.Or(typeNode, where), k.name(s)+" is that of a resource, and its type must be object", "write type: object")
	case s.Type == "" && !s.IntOrString && !s.KeepsUnknown && !k.isDummy(s.Node.Get(keyPreserve), s.Node.Get(keyIntOrString)):
		k.missing(where, k.name(s)+" has no type, so it is not structural", "add a type, or "+keyPreserve+": true for a value of any type")
	case s.Type == "array" && !isSet(s.Node.Get("items")) && !k.isDummy(s.Node.Get("items")):
		k.missing(where, k.name(s)+" is an array without items, so it is not structural", "add the schema of the items")
	}
	if s.IntOrString && (s.KeepsUnknown || s.IsResource && !at.isRoot) {
		k.bad(s.Node.Get(keyIntOrString), keyIntOrString+" cannot be combined with "+keyPreserve+" or "+keyEmbedded, "remove one of them")
	}
	if s.IsResource {
		k.resource(s, at)
	}
}

// resource checks the root of a schema, or an embedded resource.
func (k *checker) resource(s *Schema, at position) {
	if key, value := s.Node.Entry("additionalProperties"); isSet(value) {
		k.bad(key, "the schema of a resource cannot have additionalProperties", "write "+keyPreserve+": true")
	}
	if !at.isRoot && !s.KeepsUnknown && len(s.Properties) == 0 {
		k.missing(s.Key, k.name(s)+" is an embedded resource without properties", "add properties, or "+keyPreserve+": true")
	}
	if at.inMetadata {
		k.bad(s.Node.Get(keyEmbedded), "a resource cannot be embedded in metadata", "remove "+keyEmbedded)
	}
	for _, want := range [][2]string{{"apiVersion", "string"}, {"kind", "string"}, {"metadata", "object"}} {
		if p := s.Property(want[0]); p != nil && p.Type != want[1] && (p.Type != "" || p.KeepsUnknown || p.IntOrString) {
			k.bad(cmp.Or(p.Node.Get("type"), p.Key), fmt.Sprintf("a resource's %s must be of type %s", want[0], want[1]), "write type: "+want[1])
		}
	}
	if metadata := s.Property("metadata"); at.isRoot && metadata != nil {
		k.rootMetadata(metadata)
	}
}

// metadataKeywords are those that the schema of the root's metadata cannot have.
var metadataKeywords = []string{
	"description", "title", "required", "nullable", "format", "enum", "minProperties", "maxProperties",
	"additionalProperties", "allOf", "anyOf", "oneOf", "not", keyPreserve,
}

func (k *checker) rootMetadata(metadata *Schema) {
	const fix = "reduce it to type: object; only name and generateName may be restricted"
	for key, value := range metadata.Node.Entries() {
		flag, isFlag := value.Bool()
		if slices.Contains(metadataKeywords, key.Value) && (value.Text() != "" || value.Len() > 0) && (flag || !isFlag) {
			k.bad(key, "the schema of metadata cannot have "+key.Value, fix)
		}
	}
	for _, p := range metadata.Properties {
		if p.Key.Value != "name" && p.Key.Value != "generateName" {
			k.bad(p.Key, "the schema of metadata cannot describe "+k.source.Show(p.Key), fix)
		}
	}
}

func (k *checker) defaultValue(s *Schema, key, value *yamldoc.Node, at position) {
	if at.inRootFields {
		k.bad(key, "apiVersion, kind and metadata cannot have defaults", "remove the default")
		return
	}
	if at.inMap {
		return
	}
	v := validator{source: k.source, schemaSource: k.source, rootName: "it", prunes: !at.inMetadata}
	v.value(s, s, value, nil)
	for _, p := range v.problems {
		owner := strings.TrimPrefix(k.name(s), "the schema")
		k.bad(p.At, fmt.Sprintf("the default%s does not fit its schema: %s", owner, p.Message), "correct the default, or the schema")
	}
}

// rules checks the entries of x-kubernetes-validations, apart from their expressions.
func (k *checker) rules(s *Schema) {
	for _, entry := range s.Rules() {
		rule := k.required(entry, entry, "an entry of "+keyValidations, "rule")
		message := entry.Get("message")
		switch trimmed := strings.TrimSpace(message.Text()); {
		case rule == nil:
		case strings.TrimSpace(rule.Value) == "":
			k.bad(rule, "the rule is blank", "write the rule, or remove the entry")
		case message.Text() != "" && trimmed == "":
			k.bad(message, "the rule's message is blank", "write the message, or remove it")
		case strings.ContainsAny(trimmed, "\r\n"):
			k.bad(message, "the rule's message has a line break", "put the message on one line, or fold it with >-")
		case trimmed == "" && strings.ContainsAny(strings.TrimSpace(rule.Value), "\r\n") && !k.isDummy(message):
			k.missing(rule, "a rule of several lines needs a message", "add a message")
		}
		k.since(checksRuleDetails, func() {
			k.oneOf(entry.Get("reason"), "the rule's reason", "FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate")
			if path := entry.Get("fieldPath"); path.Text() != "" && s.resolve(path.Value) == nil {
				k.bad(path, fmt.Sprintf("the rule's fieldPath %s is not in the schema", k.source.Show(path)), "write a path such as .name, from the schema that holds the rule")
			}
		})
	}
}
