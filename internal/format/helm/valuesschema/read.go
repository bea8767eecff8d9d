package valuesschema

import (
	"maps"
	"math"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
)

// mostViolations bounds each list of violations.
const mostViolations = 50

func sortedKeys(table map[string]any) []string { return slices.Sorted(maps.Keys(table)) }

// subschemas returns the schemas under one keyword of a schema.
func (s *Schema) subschemas(n node, keyword string) []node {
	var since draft
	switch keyword {
	case "properties", "patternProperties", "definitions", "dependencies", "allOf", "anyOf", "oneOf", "not", "items", "additionalProperties":
	case "additionalItems":
		if s.draft == draft2020 {
			return nil
		}
	case "contains", "propertyNames":
		since = draft6
	case "if", "then", "else":
		since = draft7
	case "$defs", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems":
		since = draft2019
	case "prefixItems":
		since = draft2020
	default:
		return nil
	}
	if !s.has(since) {
		return nil
	}
	var all []node
	switch value := n.keywords()[keyword].(type) {
	case []any:
		for i := range value {
			all = append(all, n.below(keyword, strconv.Itoa(i)))
		}
	case map[string]any:
		if !isTableOfSchemas(keyword) {
			return []node{n.below(keyword)}
		}
		for _, key := range sortedKeys(value) {
			if _, isList := value[key].([]any); !isList || keyword != "dependencies" {
				all = append(all, n.below(keyword, key))
			}
		}
	}
	return all
}

func isTableOfSchemas(keyword string) bool {
	return slices.Contains([]string{"properties", "patternProperties", "definitions", "dependencies", "$defs", "dependentSchemas"}, keyword)
}

// survey visits every schema in the file, used or not. The newer validator holds each to the metaschema.
func (s *Schema) survey(n node) {
	if len(n.pointer) > 2*limits.Nesting {
		return
	}
	if s.isNewer {
		s.checkKeywords(n)
	}
	for _, keyword := range sortedKeys(n.keywords()) {
		switch name, _ := n.keywords()[keyword].(string); {
		case keyword == "$anchor":
			s.named["#"+name] = n
		case (keyword == "$id" || keyword == "id") && name != "" && !strings.HasPrefix(name, "#/"):
			name = strings.TrimSuffix(name, "#")
			s.named[name], s.named[path.Base(name)] = n, n
		}
		for _, inner := range s.subschemas(n, keyword) {
			s.survey(inner)
		}
	}
	delete(s.named, "")
}

// compile visits the schemas that the root leads to. Both validators refuse what they cannot make sense of there.
func (s *Schema) compile(n node) {
	key := strings.Join(n.pointer, "/")
	if s.visited[key] || len(n.pointer) > 2*limits.Nesting {
		return
	}
	s.visited[key] = true
	ref, hasRef := n.keywords()["$ref"].(string)
	if hasRef {
		s.compileRef(n, ref)
		if !s.has(draft2019) {
			return
		}
	}
	s.checkKeywords(n)
	if pattern, isText := n.keywords()["pattern"].(string); isText {
		s.compilePattern(n, "pattern", pattern)
	}
	for _, pattern := range sortedKeys(n.below("patternProperties").keywords()) {
		s.compilePattern(n, "patternProperties", pattern)
	}
	for _, keyword := range sortedKeys(n.keywords()) {
		if keyword != "$defs" && keyword != "definitions" {
			for _, inner := range s.subschemas(n, keyword) {
				s.compile(inner)
			}
		}
	}
}

func (s *Schema) compileRef(n node, ref string) {
	switch target, isInside := s.resolve(n, ref); {
	case !isInside && strings.Contains(ref, "://json-schema.org/"): // both validators hold the metaschemas
	case !isInside:
		scheme, _, isAbsolute := strings.Cut(ref, ":")
		if !isAbsolute {
			scheme = ""
		}
		s.Outside = append(s.Outside, Reference{n.below("$ref").pointer, scheme})
	case target.value != nil:
		s.compile(target)
	case strings.HasPrefix(ref, "#/"):
		s.fault(n, "$ref", "leads nowhere")
	}
}

func (s *Schema) compilePattern(n node, keyword, pattern string) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		s.fault(n, keyword, "is not a regular expression that Go takes")
	}
	s.patterns[pattern] = compiled
}

func (s *Schema) fault(n node, keyword, message string) {
	v := Violation{Pointer: n.pointer, Message: "an entry " + message}
	if keyword != "" {
		v = Violation{Pointer: n.below(keyword).pointer, Message: keyword + " " + message}
	}
	if len(s.Faults) < mostViolations && !slices.ContainsFunc(s.Faults, func(other Violation) bool { return slices.Equal(other.Pointer, v.Pointer) }) {
		s.Faults = append(s.Faults, v)
	}
}

func (s *Schema) checkKeywords(n node) {
	if _, isBoolean := n.value.(bool); n.keywords() == nil && (!isBoolean || s.draft == draft4) {
		s.fault(n, "", "must be a schema")
	}
	for _, keyword := range sortedKeys(n.keywords()) {
		if want := s.wanted(keyword, n.keywords()[keyword]); want != "" {
			s.fault(n, keyword, "must be "+want)
		}
	}
}

// wanted returns what the value of a keyword must be, or "" if it is that.
func (s *Schema) wanted(keyword string, value any) string {
	kind := typeOf(value)
	list, _ := value.([]any)
	number, _ := value.(float64)
	text, _ := value.(string)
	unless := func(fits bool, want string) string {
		if fits {
			return ""
		}
		return want
	}
	isSchema := kind == "object" || kind == "boolean"
	switch keyword {
	case "title", "description", "pattern", "$ref":
		return unless(kind == "string", "a string")
	case "type":
		if kind != "array" {
			list = []any{value}
		}
		return unless(!hasRepeats(list) && (len(list) > 0 || !s.isNewer) && !slices.ContainsFunc(list, isNoTypeName), "the name of a type, or a list of different ones")
	case "required":
		isNoText := func(item any) bool { return typeOf(item) != "string" }
		return unless(kind == "array" && !hasRepeats(list) && !slices.ContainsFunc(list, isNoText) && (len(list) > 0 || !s.isNewer || s.draft != draft4),
			"a list of different names")
	case "enum":
		isLax := s.has(draft2019)
		return unless(kind == "array" && (isLax || !hasRepeats(list) && (len(list) > 0 || !s.isNewer)), "a list of different values")
	case "properties", "patternProperties", "definitions", "dependencies":
		return unless(kind == "object", "a map")
	case "allOf", "anyOf", "oneOf":
		return unless(kind == "array" && (len(list) > 0 || !s.isNewer), "a list of schemas")
	case "not", "additionalProperties":
		return unless(isSchema, "a schema")
	case "items":
		return unless(isSchema || kind == "array" && s.draft != draft2020 && (len(list) > 0 || !s.isNewer), "a schema")
	case "minimum", "maximum":
		return unless(kind == "number", "a number")
	case "exclusiveMinimum", "exclusiveMaximum":
		if s.draft == draft4 {
			return unless(kind == "boolean", "a boolean")
		}
		return unless(kind == "number" || kind == "boolean" && s.draft == anyOldDraft, "a number")
	case "multipleOf":
		return unless(number > 0, "a number above zero")
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return unless(kind == "number" && number >= 0 && number == math.Trunc(number), "a count")
	case "uniqueItems":
		return unless(kind == "boolean", "a boolean")
	case "examples":
		return unless(kind == "array" || !s.isNewer || !s.has(draft7), "a list")
	case "readOnly", "writeOnly":
		return unless(kind == "boolean" || !s.isNewer || !s.has(draft7), "a boolean")
	case "deprecated":
		return unless(kind == "boolean" || !s.has(draft2019), "a boolean")
	case "$id":
		return unless(!strings.Contains(strings.TrimSuffix(text, "#"), "#") || !s.has(draft2019), "an address without a fragment")
	}
	return ""
}

func isNoTypeName(value any) bool {
	name, _ := value.(string)
	return !slices.Contains([]string{"null", "boolean", "integer", "number", "string", "array", "object"}, name)
}

func hasRepeats(list []any) bool {
	seen := map[string]bool{}
	for _, item := range list {
		key := canonical(item)
		if seen[key] {
			return true
		}
		seen[key] = true
	}
	return false
}

func typeOf(value any) string {
	if _, isNumber := numberOf(value); isNumber {
		return "number"
	}
	switch reflect.ValueOf(value).Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Slice:
		return "array"
	case reflect.Map:
		return "object"
	}
	return "null"
}
