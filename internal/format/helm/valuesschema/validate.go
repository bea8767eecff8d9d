package valuesschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

// mostSteps bounds one validation, since references can multiply the work.
const mostSteps = 500_000

// Validate returns what the schema has against some values. complete is false if the work ran out.
func (s *Schema) Validate(values map[string]any) (violations []Violation, complete bool) {
	if s.UnknownDraft || len(s.Faults) > 0 {
		return nil, true
	}
	s.steps, s.PassedOver = mostSteps, ""
	violations = s.validate(s.root, instance{value: values}, 0)
	return violations[:min(len(violations), mostViolations)], s.steps > 0
}

// instance is a value with its place.
type instance struct {
	value any
	keys  []string
}

func (i instance) below(key string, value any) instance {
	return instance{value, append(slices.Clip(i.keys), key)}
}

// check is the validation of one value against one schema.
type check struct {
	*Schema
	instance

	schema node
	depth  int
	found  []Violation
}

func (s *Schema) validate(n node, i instance, depth int) []Violation {
	s.steps--
	text, _ := i.value.(string)
	if s.steps <= 0 || depth > 2*limits.Nesting || strings.Contains(text, subst.StandIn) {
		s.unsure++
		return nil
	}
	c := &check{Schema: s, instance: i, schema: n, depth: depth}
	if n.value == false {
		return []Violation{{Pointer: n.pointer, Keys: i.keys, Message: "is not allowed"}}
	}
	if ref, hasRef := n.keywords()["$ref"].(string); hasRef {
		target, _ := s.resolve(n, ref)
		if target.value == nil {
			s.unsure++
		}
		c.apply(target, i)
		if !s.has(draft2019) {
			return c.found
		}
	}
	c.passOverRareKeywords()
	c.checkAny()
	c.checkCombinations()
	switch value := i.value.(type) {
	case string:
		c.checkCount("Length", utf8.RuneCountInString(value), "characters")
		c.checkFormat(value)
		if pattern, _ := c.keyword("pattern").(string); s.patterns[pattern] != nil && !s.patterns[pattern].MatchString(value) {
			c.refuse("pattern", "does not match the pattern")
		}
	case []any:
		c.checkList(value)
	case map[string]any:
		c.checkMap(value)
		c.checkUnevaluated(value)
	default:
		c.checkNumber()
	}
	return c.found
}

func (c *check) keyword(name string) any { return c.schema.keywords()[name] }

// passOver notes a keyword that might refuse the value, and is not applied.
func (c *check) passOver(keyword string) {
	c.unsure++
	c.PassedOver = cmp.Or(c.PassedOver, keyword)
}

func (c *check) passOverRareKeywords() {
	if !c.has(draft2019) {
		return
	}
	keywords := []string{"$dynamicRef", "$recursiveRef"}
	if _, isList := c.value.([]any); isList {
		keywords = append(keywords, "unevaluatedItems", "minContains", "maxContains")
	}
	for _, keyword := range keywords {
		if c.keyword(keyword) != nil {
			c.passOver(keyword)
		}
	}
}

func (c *check) apply(n node, i instance) {
	if len(c.found) < mostViolations {
		c.found = append(c.found, c.validate(n, i, c.depth+1)...)
	}
}

// try validates without reporting. isSure is false if a keyword was passed over that might have refused the value.
func (c *check) try(n node, i instance) (violations []Violation, isSure bool) {
	before := c.unsure
	violations = c.validate(n, i, c.depth+1)
	return violations, len(violations) > 0 || c.unsure == before
}

func (c *check) refuse(keyword, message string) {
	list, isList := c.value.([]any)
	table, isMap := c.value.(map[string]any)
	isEmpty := c.value == nil || c.value == "" || isList && len(list) == 0 || isMap && len(table) == 0
	c.found = append(c.found, Violation{c.schema.below(keyword).pointer, c.keys, message, isEmpty})
}

func (c *check) checkAny() {
	types, isList := c.keyword("type").([]any)
	if !isList && c.keyword("type") != nil {
		types = []any{c.keyword("type")}
	}
	number, isNumber := numberOf(c.value)
	fits := func(name any) bool {
		return name == typeOf(c.value) || name == "integer" && isNumber && number == math.Trunc(number)
	}
	if len(types) > 0 && !slices.ContainsFunc(types, fits) {
		c.refuse("type", fmt.Sprintf("has the type %s, and not %s", typeOf(c.value), strings.Trim(strings.ReplaceAll(fmt.Sprint(types), " ", " or "), "[]")))
	}
	if choices, _ := c.keyword("enum").([]any); len(choices) > 0 {
		own := canonical(c.value)
		if !slices.ContainsFunc(choices, func(choice any) bool { return canonical(choice) == own }) {
			c.refuse("enum", "is none of the values that the schema lists")
		}
	}
	if only, present := c.schema.keywords()["const"]; present && c.has(draft6) && canonical(only) != canonical(c.value) {
		c.refuse("const", "is not the one value that the schema takes")
	}
}

func (c *check) checkCombinations() {
	for _, n := range c.subschemas(c.schema, "allOf") {
		c.apply(n, c.instance)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		choices := c.subschemas(c.schema, keyword)
		passes, surePasses, onlyMissing := 0, 0, false
		for _, n := range choices {
			violations, isSure := c.try(n, c.instance)
			switch {
			case len(violations) > 0:
				onlyMissing = onlyMissing || !slices.ContainsFunc(violations, func(v Violation) bool { return !v.Missing })
			case isSure:
				surePasses++
				fallthrough
			default:
				passes++
			}
		}
		if len(choices) > 0 && passes == 0 {
			c.refuse(keyword, "fits none of the choices")
			c.found[len(c.found)-1].Missing = c.found[len(c.found)-1].Missing || onlyMissing
		} else if keyword == "oneOf" && surePasses > 1 {
			c.refuse(keyword, "fits more than one of the choices")
		}
	}
	if c.keyword("not") != nil {
		if violations, isSure := c.try(c.schema.below("not"), c.instance); isSure && len(violations) == 0 {
			c.refuse("not", "is what the schema forbids")
		}
	}
	if c.keyword("if") != nil && c.has(draft7) {
		switch violations, isSure := c.try(c.schema.below("if"), c.instance); {
		case len(violations) > 0:
			c.apply(c.schema.below("else"), c.instance)
		case isSure:
			c.apply(c.schema.below("then"), c.instance)
		}
	}
}

func (c *check) checkCount(suffix string, count int, unit string) {
	if least, present := c.keyword("min" + suffix).(float64); present && float64(count) < least {
		c.refuse("min"+suffix, fmt.Sprintf("has fewer than %v %s", least, unit))
	}
	if most, present := c.keyword("max" + suffix).(float64); present && float64(count) > most {
		c.refuse("max"+suffix, fmt.Sprintf("has more than %v %s", most, unit))
	}
}

func (c *check) checkNumber() {
	number, isNumber := numberOf(c.value)
	if !isNumber {
		return
	}
	for _, bound := range []struct {
		keyword, exclusive, message string
		sign                        float64
	}{{"minimum", "exclusiveMinimum", "is too low", -1}, {"maximum", "exclusiveMaximum", "is too high", 1}} {
		limit, present := c.keyword(bound.keyword).(float64)
		if present && ((number-limit)*bound.sign > 0 || number == limit && c.keyword(bound.exclusive) == true) {
			c.refuse(bound.keyword, bound.message)
		}
		if limit, present := c.keyword(bound.exclusive).(float64); present && (number-limit)*bound.sign >= 0 {
			c.refuse(bound.exclusive, bound.message)
		}
	}
	if unit, present := c.keyword("multipleOf").(float64); present && math.Abs(number/unit-math.Round(number/unit)) > 1e-6 {
		c.refuse("multipleOf", fmt.Sprintf("is no multiple of %v", unit))
	}
}

func (c *check) checkList(list []any) {
	c.checkCount("Items", len(list), "items")
	if c.keyword("uniqueItems") == true && hasRepeats(list) {
		c.refuse("uniqueItems", "repeats an item")
	}
	leading, rest := "prefixItems", "items"
	if _, isTuple := c.keyword("items").([]any); isTuple {
		leading, rest = "items", "additionalItems"
	}
	first := c.subschemas(c.schema, leading)
	contains := false
	for i, value := range list {
		item := c.below("[]", value)
		if i < len(first) {
			c.apply(c.schema.below(leading, strconv.Itoa(i)), item)
		} else {
			c.apply(c.schema.below(rest), item)
		}
		if c.keyword("contains") != nil && !contains {
			violations, _ := c.try(c.schema.below("contains"), item)
			contains = len(violations) == 0
		}
	}
	if c.keyword("contains") != nil && c.has(draft6) && !contains && c.keyword("minContains") == nil {
		c.refuse("contains", "has no item of the kind that the schema asks for")
	}
}

func (c *check) checkMap(table map[string]any) {
	c.checkCount("Properties", len(table), "keys")
	c.require(table, c.schema.below("required"))
	properties, patterns := c.schema.below("properties"), c.schema.below("patternProperties")
	for _, key := range sortedKeys(table) {
		entry := c.below(key, table[key])
		_, isKnown := properties.keywords()[key]
		if isKnown {
			c.apply(properties.below(key), entry)
		}
		for _, pattern := range sortedKeys(patterns.keywords()) {
			if c.patterns[pattern] != nil && c.patterns[pattern].MatchString(key) {
				isKnown = true
				c.apply(patterns.below(pattern), entry)
			}
		}
		if !isKnown && c.keyword("additionalProperties") != nil {
			c.apply(c.schema.below("additionalProperties"), entry)
		}
		if c.keyword("propertyNames") != nil && c.has(draft6) {
			c.apply(c.schema.below("propertyNames"), c.below(key, key))
		}
		for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
			if c.keyword(keyword) != nil && (keyword == "dependencies" || c.has(draft2019)) {
				c.require(table, c.schema.below(keyword, key))
				c.apply(c.schema.below(keyword, key), c.instance)
			}
		}
	}
}

// require checks a list of names, and does nothing with any other node.
func (c *check) require(table map[string]any, names node) {
	list, _ := names.value.([]any)
	for _, item := range list {
		name, _ := item.(string)
		if _, present := table[name]; !present {
			c.found = append(c.found, Violation{names.pointer, c.below(name, nil).keys, "is required, and is not set", true})
		}
	}
}

func numberOf(value any) (float64, bool) {
	switch n := value.(type) {
	case float64:
		return n, true
	case int64:
		return float64(n), true
	case int:
		return float64(n), true
	case json.Number:
		parsed, err := n.Float64()
		return parsed, err == nil
	}
	return 0, false
}

// canonical returns text that is the same for values which JSON takes as equal.
func canonical(value any) string {
	text, _ := json.Marshal(value) // values and schemas both came from JSON
	return string(text)
}
