package validation

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// require refuses a field that is absent or has its zero value.
func (v *value) require() *value {
	if v.isUnset() {
		v.report("is required", "give it a value").Missing = true
	}
	return v
}

// requireAll requires each of some fields.
func (v *value) requireAll(names ...string) {
	for _, name := range names {
		v.get(name).require()
	}
}

// filled refuses the empty string, in a field that gets its default only if it is left out.
func (v *value) filled() *value {
	if (v.node != nil || v.isElement()) && v.is("") {
		v.report("is empty", "give it a value, or leave it out").Missing = true
	}
	return v
}

// forbid refuses a field that is set. The condition completes "is not allowed".
func (v *value) forbid(condition string) {
	if v.isSet() {
		v.fail("is not allowed "+condition, "leave the field out")
	}
}

// format checks a text that is set. An empty item of a list counts as set.
func (v *value) format(f format) *value {
	if v.isUnknown() || !v.isSet() && !v.isElement() {
		return v
	}
	if problem := f.check(v.text()); problem != "" {
		v.reject(problem, f.fix)
	}
	return v
}

// formatItems checks each item of a list.
func (v *value) formatItems(f format) {
	for _, item := range v.items() {
		item.format(f)
	}
}

// enum refuses a value that the field's type does not have in this version.
func (v *value) enum() *value {
	if v.isElement() {
		v.filled()
	}
	d := v.t.Definition()
	if v.text() == "" || d == nil {
		return v
	}
	member := d.Member(v.text())
	if member == nil {
		v.rejectChoice(d.Names(table.Since(table.All.Highest())))
		return v
	}
	if _, works := v.pass.object.support(member, nil); !v.pass.within(works) {
		v.rejectUnsupported(member.Gate)
	}
	return v
}

// rejectUnsupported reports a value that needs a later version, or a feature gate if that is not empty.
func (v *value) rejectUnsupported(gate string) {
	f := v.reject("is not supported", "use another value for these versions")
	f.Novel, f.Gate = true, gate
}

// enums checks each of some fields with enum.
func (v *value) enums(names ...string) {
	for _, name := range names {
		v.get(name).enum()
	}
}

// oneOf is enum for a field whose type does not list its values, or lists more than the field takes.
func (v *value) oneOf(choices ...string) *value {
	if v.text() != "" && !slices.Contains(choices, v.text()) {
		v.rejectChoice(choices)
	}
	return v
}

func (v *value) rejectChoice(choices []string) {
	const mostListed = 8
	fix := "use one of the values that the field takes"
	if len(choices) <= mostListed {
		fix = "write " + alternatives(choices)
	}
	meant := suggest.Nearest(v.text(), choices)
	v.reject("is not a value that the field takes", fix).Novel = !strings.EqualFold(meant, v.text())
}

func alternatives(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}

// between checks a number that is written.
func (v *value) between(least, most int64) *value {
	switch number, ok := v.number(); {
	case !ok || least <= number && number <= most:
	case most == math.MaxInt64:
		v.reject(fmt.Sprintf("is less than %d", least), "give it a number in that range")
	default:
		v.reject(fmt.Sprintf("is not between %d and %d", least, most), "give it a number in that range")
	}
	return v
}

func (v *value) atLeast(least int64) *value { return v.between(least, math.MaxInt64) }

// nonNegative checks each of some fields.
func (v *value) nonNegative(names ...string) {
	for _, name := range names {
		v.get(name).atLeast(0)
	}
}

const highestPort = 65535

// port checks a port's number or name, if it is set.
func (v *value) port() *value {
	if _, isNumber := v.number(); isNumber && v.isSet() {
		return v.between(1, highestPort)
	} else if !isNumber && v.node.Type() == "string" {
		v.format(portName)
	}
	return v
}

// atMostOne refuses all but the first of some fields that exclude each other. It reports whether one may be set.
func (v *value) atMostOne(names ...string) bool {
	first, unknown := "", false
	for _, name := range names {
		if v.node.Get(name) == nil {
			continue
		}
		field := v.get(name)
		unknown = unknown || field.opaque
		if first != "" {
			field.forbid("together with " + first)
		} else if field.isSet() {
			first = name
		}
	}
	return first != "" || unknown || v.opaque || v.pass.object.Incomplete
}

// exactlyOne is atMostOne that also refuses none. Without names it is about all fields of the struct.
func (v *value) exactlyOne(names ...string) {
	if len(names) == 0 {
		names = v.t.Definition().Names(table.All)
	}
	if !v.atMostOne(names...) {
		f := v.report("has none of "+alternatives(names), "give it one of them")
		f.Missing, f.Novel = true, true
	}
}

// unique refuses each value that repeats an earlier one.
func unique(values []*value) {
	if len(values) < 2 {
		return
	}
	seen := map[string]bool{}
	for _, v := range values {
		if v.text() != "" && seen[v.text()] {
			v.reject("is used twice", "make each one differ, or remove the repeated item").Repeats = true
		}
		seen[v.text()] = true
	}
}

// uniqueBy refuses each item that has the identity of an earlier one. The empty identity is not known.
func uniqueBy(items []*value, what string, identity func(*value) string) {
	seen := map[string]bool{}
	for _, item := range items {
		id := identity(item)
		if id != "" && seen[id] {
			item.report("has the same "+what+" twice", "make each one differ, or remove the repeated item").Repeats = true
		}
		seen[id] = true
	}
}

// nameSet is the names of the items of some lists, to which other fields refer.
type nameSet struct {
	names    map[string]bool
	complete bool
}

// namesIn collects, from each item of the lists, the field at path.
func namesIn(path []string, lists ...*value) nameSet {
	set := nameSet{map[string]bool{}, true}
	for _, list := range lists {
		set.complete = set.complete && !list.opaque && !list.pass.object.Incomplete
		for _, item := range list.items() {
			name := item.get(path...)
			set.names[name.text()] = true
			set.complete = set.complete && !name.opaque
		}
	}
	return set
}

// lacks reports whether a name is known not to be in the set.
func (s nameSet) lacks(name *value) bool {
	return s.complete && name.text() != "" && !s.names[name.text()]
}
