package valuesschema

import "github.com/compatctl/compatctl/internal/limits"

// checkUnevaluated applies unevaluatedProperties to the keys that no part of the schema speaks of.
func (c *check) checkUnevaluated(table map[string]any) {
	if c.keyword("unevaluatedProperties") == nil || !c.has(draft2019) || len(c.found) > 0 {
		return
	}
	unsure, evaluated := c.unsure, map[string]bool{}
	c.markEvaluated(c.schema, table, evaluated, 0)
	if c.unsure != unsure {
		c.passOver("unevaluatedProperties")
		return
	}
	for _, key := range sortedKeys(table) {
		if !evaluated[key] {
			c.apply(c.schema.below("unevaluatedProperties"), c.below(key, table[key]))
		}
	}
}

// markEvaluated marks the keys that a schema speaks of, itself or through the schemas that the same value fits.
func (c *check) markEvaluated(n node, table map[string]any, evaluated map[string]bool, depth int) {
	if depth > limits.Nesting || c.steps <= 0 {
		c.unsure++
		return
	}
	takesAll := n.keywords()["additionalProperties"] != nil || depth > 0 && n.keywords()["unevaluatedProperties"] != nil
	properties, patterns := n.below("properties").keywords(), n.below("patternProperties").keywords()
	var inner []node
	for key := range table {
		_, isNamed := properties[key]
		for pattern := range patterns {
			isNamed = isNamed || c.patterns[pattern] != nil && c.patterns[pattern].MatchString(key)
		}
		evaluated[key] = evaluated[key] || isNamed || takesAll
		if dependent := n.below("dependentSchemas", key); dependent.value != nil {
			inner = append(inner, dependent)
		}
	}
	fits := func(n node) bool { return len(c.validate(n, c.instance, c.depth+depth+1)) == 0 }
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		inner = append(inner, c.subschemas(n, keyword)...)
	}
	if ref, hasRef := n.keywords()["$ref"].(string); hasRef {
		target, _ := c.resolve(n, ref)
		if target.value == nil {
			c.unsure++
		}
		inner = append(inner, target)
	}
	if n.keywords()["$dynamicRef"] != nil || n.keywords()["$recursiveRef"] != nil || n.keywords()["dependencies"] != nil {
		c.unsure++
	}
	switch condition := n.below("if"); {
	case condition.value == nil:
	case fits(condition):
		inner = append(inner, condition, n.below("then"))
	default:
		inner = append(inner, n.below("else"))
	}
	for _, part := range inner {
		if part.value != nil && fits(part) {
			c.markEvaluated(part, table, evaluated, depth+1)
		}
	}
}
