package diff

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

// comparedElsewhere holds the keywords that schemaWalk.compare looks at by itself, and those that only document.
var comparedElsewhere = []string{
	"type", "x-kubernetes-int-or-string", "properties", "required", "items", "enum",
	"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	"description", "title", "example", "externalDocs",
}

// validatedFormats are those that an API server checks. It ignores all others, such as int32.
var validatedFormats = strings.Fields("bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 " +
	"creditcard ssn hexcolor rgbcolor byte date duration datetime k8sshortname k8slongname")

// compareKeywords looks at each keyword that differs. It reports one that it does not know, so that nothing passes unread.
func (w *schemaWalk) compareKeywords(oldSchema, newSchema, key *yamldoc.Node) {
	if !w.keptAll && !w.keepsAll && takesAnyKey(oldSchema) && !takesAnyKey(newSchema) {
		w.report(FieldNarrowed, key, "", "no longer keeps unknown fields")
	}
	for _, keyword := range keysOf(oldSchema, newSchema) {
		from, to := oldSchema.Get(keyword), newSchema.Get(keyword)
		isSubschema := keyword == "additionalProperties" && from.Type() == yamldoc.Object && to.Type() == yamldoc.Object
		if isSubschema || slices.Contains(comparedElsewhere, keyword) || w.pair.isSame(from, to) {
			continue
		}
		at, _ := newSchema.Entry(keyword)
		if kind, words := w.classify(keyword, oldSchema, newSchema); words != "" {
			w.report(kind, cmp.Or(at, key), "", words)
		}
	}
}

// classify says what a changed keyword means, in words that follow the field's name. They are empty if it is harmless.
func (w *schemaWalk) classify(keyword string, oldSchema, newSchema *yamldoc.Node) (Kind, string) {
	from, to := oldSchema.Get(keyword), newSchema.Get(keyword)
	switch keyword {
	case preserveUnknown:
		return FieldNarrowed, "" // see compareKeywords
	case "additionalProperties":
		return FieldNarrowed, when(to.Type() == yamldoc.Object && takesAnyKey(oldSchema) && to.Get("type") != nil, "now has a schema for its values")
	case "pattern":
		return FieldNarrowed, when(to.Text() != "", choose(from == nil, "now has the pattern ", "has another pattern, ")+w.after.Show(to))
	case "format":
		format := strings.ReplaceAll(to.Text(), "-", "")
		isNarrower := slices.Contains(validatedFormats, format) || format == "int32" && from.Text() == "int64"
		return FieldNarrowed, when(isNarrower && format != strings.ReplaceAll(from.Text(), "-", ""), "now has the format "+w.after.Show(to))
	case "nullable":
		return FieldNarrowed, when(oldSchema.Get(keyword).IsTrue() && !newSchema.Get(keyword).IsTrue(), "is no longer nullable")
	case "uniqueItems", "x-kubernetes-embedded-resource":
		return FieldNarrowed, when(newSchema.Get(keyword).IsTrue(), "now has "+keyword)
	case "multipleOf":
		before, _ := from.Float()
		after, limited := to.Float()
		return FieldNarrowed, when(limited && (before == 0 || math.Mod(before, after) != 0), "now has multipleOf "+w.after.Show(to))
	case "x-kubernetes-validations":
		return FieldNarrowed, w.newRules(from, to)
	case "default":
		return BehaviourChanged, w.describeDefault(from, to)
	case "x-kubernetes-list-type":
		before, after := cmp.Or(w.before.Show(from), "atomic"), cmp.Or(w.after.Show(to), "atomic")
		if after != "atomic" && before != after {
			return FieldNarrowed, "is now a list of type " + after + ", which refuses duplicates"
		}
		return BehaviourChanged, when(before != after, "is now an atomic list, which server-side apply replaces as a whole")
	case "x-kubernetes-list-map-keys":
		return BehaviourChanged, when(from != nil && to != nil, "is now keyed by "+someOf(to.Items(), w.after.Show))
	case "x-kubernetes-map-type":
		before, after := cmp.Or(from.Text(), "granular"), cmp.Or(w.after.Show(to), "granular")
		return BehaviourChanged, when(before != after, "is now "+after+" for server-side apply")
	case "allOf", "anyOf", "oneOf", "not":
		// Generators add an anyOf of integer and string beside x-kubernetes-int-or-string.
		if to == nil || keyword == "anyOf" && newSchema.Get("x-kubernetes-int-or-string").IsTrue() {
			return NotUnderstood, ""
		}
	}
	return NotUnderstood, describeKey(keyword, from, to)
}

func describeKey(key string, from, to *yamldoc.Node) string {
	key = artifact.Shorten(key)
	switch {
	case from == nil:
		return "now has " + key
	case to == nil:
		return "no longer has " + key
	}
	return "has a different " + key
}

// newRules describes the CEL rules that the old schema did not have. A new message is no new rule.
func (w *schemaWalk) newRules(from, to *yamldoc.Node) string {
	meaning := func(rule *yamldoc.Node) string {
		return strings.Join(strings.Fields(rule.Text("rule")), "") + strconv.FormatBool(rule.Get("optionalOldSelf").IsTrue())
	}
	known := map[string]bool{}
	for _, rule := range from.Items() {
		known[meaning(rule)] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(to.Items()), func(rule *yamldoc.Node) bool { return known[meaning(rule)] })
	if len(fresh) == 0 {
		return ""
	}
	quoted := func(rule *yamldoc.Node) string { return strconv.Quote(w.after.Show(rule.Get("rule"))) }
	return "has the new " + phrase.ByNumber(len(fresh), "rule ", "rules ") + phrase.Series(fresh, len(fresh), quoted)
}

func (w *schemaWalk) describeDefault(from, to *yamldoc.Node) string {
	switch {
	case to == nil:
		return "no longer has a default"
	case to.Kind != yamldoc.Scalar:
		return choose(from == nil, "now has a default", "has another default")
	case from == nil || from.Kind != yamldoc.Scalar:
		return "now defaults to " + strconv.Quote(w.after.Show(to))
	}
	return "defaults to " + strconv.Quote(w.after.Show(to)) + " in place of " + strconv.Quote(w.before.Show(from))
}

// takesAnyKey reports whether an object of the schema keeps keys that it does not list.
func takesAnyKey(schema *yamldoc.Node) bool {
	return schema.Get(preserveUnknown).IsTrue() || schema.Get("additionalProperties").IsTrue() || schema.Get("additionalProperties").Type() == yamldoc.Object
}

// keysOf returns the keys of two mappings, each once.
func keysOf(old, current *yamldoc.Node) []string {
	var keys []string
	listed := map[string]bool{}
	for _, mapping := range []*yamldoc.Node{current, old} {
		for key := range mapping.Entries() {
			if !listed[key.Value] {
				listed[key.Value] = true
				keys = append(keys, key.Value)
			}
		}
	}
	return keys
}

// isSame reports whether a part of the old object and a part of the new one are the same JSON, as far as is known.
func (p *pair) isSame(from, to *yamldoc.Node) bool {
	switch {
	case from != nil && from.Kind == yamldoc.Scalar && p.old.Document.HasDummyValue(from):
		return true
	case to != nil && to.Kind == yamldoc.Scalar && p.object.Document.HasDummyValue(to):
		return true
	case from.Type() == yamldoc.Null || to.Type() == yamldoc.Null:
		return from.Type() == to.Type()
	case from.Kind != to.Kind:
		return false
	case from.Kind == yamldoc.Sequence:
		return slices.EqualFunc(from.Items(), to.Items(), p.isSame)
	case from.Kind == yamldoc.Mapping:
		return !slices.ContainsFunc(keysOf(from, to), func(key string) bool { return !p.isSame(from.Get(key), to.Get(key)) })
	}
	return isSameScalar(from, to)
}

func isSameScalar(a, b *yamldoc.Node) bool {
	if first, isBool := a.Bool(); isBool {
		second, isAlsoBool := b.Bool()
		return isAlsoBool && first == second
	}
	if a.Type() == yamldoc.String || b.Type() == yamldoc.String {
		return a.Type() == b.Type() && a.Value == b.Value
	}
	first, isNumber := a.Float()
	second, isAlsoNumber := b.Float()
	return a.Value == b.Value || isNumber && isAlsoNumber && first == second
}

// when returns the words, or "" unless the condition holds.
func when(condition bool, words string) string { return choose(condition, words, "") }

func choose(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}
