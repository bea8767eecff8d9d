package render

import (
	"math"
	"reflect"
	"strings"
)

// addGuards makes the functions whose work can far exceed the size of their arguments pay for it first.
func addGuards(t table) {
	length := func(v value) float64 {
		if r := reflect.ValueOf(v.Data); r.Kind() == reflect.String || r.Kind() == reflect.Slice {
			return float64(r.Len())
		}
		return 1
	}
	number := func(v value) float64 { return float64(count(v)) }
	const intBytes = 8
	bytes := map[string]func(args []value) float64{
		"repeat": func(a []value) float64 { return number(a[0]) * length(a[1]) },
		"until":  func(a []value) float64 { return intBytes * math.Abs(number(a[0])) },
		"untilStep": func(a []value) float64 {
			if math.Abs(number(a[1]))+math.Abs(number(a[2])) > math.MaxInt64/2 { // the counter would overflow, and never arrive
				return math.MaxInt64
			}
			return intBytes * math.Abs(number(a[1])-number(a[0])) / max(math.Abs(number(a[2])), 1)
		},
		"seq": func(a []value) float64 {
			sum := 0.0
			for _, bound := range a {
				sum += math.Abs(number(bound))
			}
			if len(a) > 1 && sum < math.MaxInt64/2 {
				sum = math.Abs(number(a[len(a)-1]) - number(a[0]))
			}
			return 8 * intBytes * sum
		},
		"replace": func(a []value) float64 {
			return float64(strings.Count(a[2].Data.(string), a[0].Data.(string))) * length(a[1])
		},
		"join":     func(a []value) float64 { return length(a[0]) * length(a[1]) },
		"wrapWith": func(a []value) float64 { return length(a[1]) * length(a[2]) },
		"regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral": func(a []value) float64 {
			return length(a[1]) * length(a[2])
		},
		"split splitn splitList regexSplit mustRegexSplit regexFindAll mustRegexFindAll": func(a []value) float64 {
			return 2 * intBytes * max(length(a[1]), length(a[len(a)-1]))
		},
		"concat append mustAppend push mustPush prepend mustPrepend": func(a []value) float64 {
			sum := 0.0
			for _, list := range a {
				sum += length(list)
			}
			return 2 * intBytes * sum
		},
	}
	for names, cost := range bytes {
		before(t, names, func(r *run, args []value) { r.machine.Spend(0, clamped(cost(args))) })
	}
	before(t, "append mustAppend push mustPush prepend mustPrepend", func(_ *run, args []value) { settle(args) })
	before(t, "uniq mustUniq without mustWithout", func(r *run, args []value) {
		r.machine.Spend(clamped(length(args[0])*max(length(args[0]), float64(len(args)))/8), 0)
	})
	before(t, "regexMatch mustRegexMatch regexFind mustRegexFind regexFindAll mustRegexFindAll regexSplit mustRegexSplit "+
		"regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral", func(r *run, args []value) {
		r.machine.Spend(clamped(100+length(args[0])*(10+length(args[1])/64)), 0)
	})
	before(t, "omit pick keys values", func(r *run, args []value) {
		entries := len(tableOf(append(args, value{})[0].Data))
		r.machine.Spend(entries, 48*entries)
	})
}

func clamped(cost float64) int { return int(min(max(cost, 0), math.MaxInt32)) }
