package diff

import (
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// bound is a keyword of a schema that limits a number or a size.
type bound struct {
	keyword   string
	exclusive string // the keyword that leaves the limit itself out; a size has none
	upper     bool
}

var bounds = []bound{
	{"minimum", "exclusiveMinimum", false}, {"maximum", "exclusiveMaximum", true},
	{"minLength", "", false}, {"maxLength", "", true},
	{"minItems", "", false}, {"maxItems", "", true},
	{"minProperties", "", false}, {"maxProperties", "", true},
}

// newLimits describes each enum or bound of newSchema that rejects a value which oldSchema accepted.
func (w *schemaWalk) newLimits(oldSchema, newSchema *yamldoc.Node) []string {
	var limits []string
	if limit := w.narrowedEnum(oldSchema.Get("enum"), newSchema.Get("enum")); limit != "" {
		limits = append(limits, limit)
	}
	for _, b := range bounds {
		if !b.narrowed(oldSchema, newSchema) {
			continue
		}
		limit := "now has " + b.keyword + " " + w.after.Show(newSchema.Get(b.keyword))
		if newSchema.Get(b.exclusive).IsTrue() {
			limit += ", exclusive"
		}
		limits = append(limits, limit)
	}
	return limits
}

func (b bound) narrowed(oldSchema, newSchema *yamldoc.Node) bool {
	to, limited := newSchema.Get(b.keyword).Float()
	if !limited {
		return false
	}
	switch from, wasLimited := oldSchema.Get(b.keyword).Float(); {
	case !wasLimited:
		return b.upper || b.exclusive != "" || to > 0
	case to == from:
		return newSchema.Get(b.exclusive).IsTrue() && !oldSchema.Get(b.exclusive).IsTrue()
	default:
		return to < from == b.upper
	}
}

func (w *schemaWalk) narrowedEnum(oldSchema, newSchema *yamldoc.Node) string {
	if len(newSchema.Items()) == 0 {
		return ""
	}
	if len(oldSchema.Items()) == 0 {
		return "now takes only " + someOf(newSchema.Items(), w.after.Show)
	}
	dropped := missingItems(oldSchema, newSchema)
	if len(dropped) == 0 {
		return ""
	}
	return "no longer takes " + someOf(dropped, w.before.Show)
}

func someOf(values []*yamldoc.Node, show func(*yamldoc.Node) string) string {
	const most = 5
	var shown []string
	for _, value := range values[:min(len(values), most)] {
		shown = append(shown, strconv.Quote(show(value)))
	}
	if len(values) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
