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

// newLimits describes each enum or bound of is that refuses something which was allowed.
func (w *schemaWalk) newLimits(was, is *yamldoc.Node) []string {
	var limits []string
	if limit := w.narrowedEnum(was.Get("enum"), is.Get("enum")); limit != "" {
		limits = append(limits, limit)
	}
	for _, b := range bounds {
		if !b.narrowed(was, is) {
			continue
		}
		limit := "now has " + b.keyword + " " + w.after.Show(is.Get(b.keyword))
		if isTrue(is, b.exclusive) {
			limit += ", exclusive"
		}
		limits = append(limits, limit)
	}
	return limits
}

func (b bound) narrowed(was, is *yamldoc.Node) bool {
	to, limited := number(is.Get(b.keyword))
	if !limited {
		return false
	}
	switch from, wasLimited := number(was.Get(b.keyword)); {
	case !wasLimited:
		return b.upper || b.exclusive != "" || to > 0
	case to == from:
		return isTrue(is, b.exclusive) && !isTrue(was, b.exclusive)
	default:
		return to < from == b.upper
	}
}

func number(n *yamldoc.Node) (float64, bool) {
	if n == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(n.Value, 64)
	return value, err == nil
}

func (w *schemaWalk) narrowedEnum(was, is *yamldoc.Node) string {
	if len(is.Items()) == 0 {
		return ""
	}
	if len(was.Items()) == 0 {
		return "now takes only " + someOf(is.Items(), w.after.Show)
	}
	var dropped []*yamldoc.Node
	allowed := valueSet(is)
	for _, value := range was.Items() {
		if !allowed[value.Value] {
			dropped = append(dropped, value)
		}
	}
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
