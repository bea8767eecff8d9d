package validation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// value is a field or an item as one version sees it. It may be absent, and so may its parents.
type value struct {
	pass   *pass
	parent *value
	name   string // of the field; empty for an item, and for a key or value of a map

	node    *yamldoc.Node // nil if it is absent, null, or dropped by this version
	at      *yamldoc.Node // where a fault points: its key, or the nearest thing above that is written
	t       schema.Type
	pointer bool
	opaque  bool           // it, or a parent, is a stand-in or has the wrong type
	reaches table.Versions // the versions that keep it
}

// isElement reports whether the value is an item of a list, or a key or value of a map. It is there even if it is empty.
func (v *value) isElement() bool { return v.name == "" }

// get follows fields. One that the struct lacks, as in another API version, is absent.
func (v *value) get(names ...string) *value {
	for _, name := range names {
		v = v.child(name, v.t.Definition().Member(name))
	}
	return v
}

func (v *value) child(name string, field *schema.Member) *value {
	c := &value{pass: v.pass, parent: v, name: name, at: v.at, opaque: v.opaque, reaches: v.reaches}
	if field == nil {
		return c
	}
	c.t, c.pointer = field.Type, field.Pointer
	key, n := v.node.Entry(name)
	if key == nil {
		return c
	}
	_, works := v.pass.object.support(field, key)
	if !v.pass.within(works) {
		v.pass.dropped = key
		return c
	}
	c.at = key
	c.reaches &= works
	c.hold(n)
	return c
}

func (v *value) hold(n *yamldoc.Node) {
	if n.Type() != yamldoc.Null {
		v.node = n
	}
	v.opaque = v.opaque || n.Kind == yamldoc.Scalar && v.pass.object.IsDummy(n) || !fieldtype.BuiltinShape(v.t).Accepts(n)
}

func (v *value) element(n, at *yamldoc.Node, t schema.Type) *value {
	e := &value{pass: v.pass, parent: v, at: at, t: t, reaches: v.reaches}
	e.hold(n)
	return e
}

// items returns the items of a list, in which a null is the zero value.
func (v *value) items() []*value {
	if !v.t.IsList() || v.opaque {
		return nil
	}
	items := make([]*value, 0, v.node.Len())
	for _, n := range v.node.Items() {
		items = append(items, v.element(n, n, v.t.Elem()))
	}
	return items
}

// entry is a key of a map with its value.
type entry struct{ key, value *value }

// entries returns the entries of a map. Of repeated keys only the last counts, and a null takes its key out.
func (v *value) entries() []entry {
	if !v.t.IsMap() || v.opaque {
		return nil
	}
	var entries []entry
	position := map[string]int{}
	for key, n := range v.node.Entries() {
		e := entry{v.element(key, key, "string"), v.element(n, key, v.t.Elem())}
		if i, repeated := position[key.Value]; repeated {
			entries[i] = e
			continue
		}
		position[key.Value] = len(entries)
		entries = append(entries, e)
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.value.node == nil && !e.value.opaque })
}

// lookup returns the value under a key of a map, or nil, and whether that answer is sure.
func (v *value) lookup(key string) (found *value, sure bool) {
	if v.opaque || !v.t.IsMap() {
		return nil, false
	}
	if keyNode, n := v.node.Entry(key); n != nil {
		found = v.element(n, keyNode, v.t.Elem())
		// Some clients take a null out, and others send it as an empty value.
		if found.node == nil && !found.opaque {
			return nil, false
		}
		return found, true
	}
	for other := range v.node.Entries() {
		if v.pass.object.IsDummy(other) {
			return nil, false
		}
	}
	return nil, !v.pass.object.Incomplete
}

// column returns one field of every item of a list.
func (v *value) column(name string) []*value {
	var values []*value
	for _, item := range v.items() {
		values = append(values, item.get(name))
	}
	return values
}

// text returns a scalar's text. It is empty if the value is absent or not known.
func (v *value) text() string {
	if v.opaque || v.node == nil {
		return ""
	}
	return v.node.Value
}

// is reports whether the value is known to be one of the texts. The empty text stands for an absent value too.
func (v *value) is(texts ...string) bool { return !v.isUnknown() && slices.Contains(texts, v.text()) }

// isNot reports whether the value is known to be none of the texts.
func (v *value) isNot(texts ...string) bool {
	return !v.isUnknown() && !slices.Contains(texts, v.text())
}

func (v *value) isUnknown() bool { return v.opaque || v.node == nil && v.pass.object.Incomplete }

func (v *value) isTrue() bool {
	truth, _ := v.node.Bool()
	return truth && !v.opaque
}

// isFalse reports whether the value is written, and false.
func (v *value) isFalse() bool { return v.node != nil && !v.opaque && !v.isTrue() }

// isOff reports whether the value is known to be false or absent.
func (v *value) isOff() bool { return !v.isUnknown() && !v.isTrue() }

func (v *value) number() (int64, bool) {
	if v.opaque {
		return 0, false
	}
	return v.node.Int()
}

func (v *value) quantity() (resource.Quantity, bool) {
	if number, ok := v.number(); ok {
		return *resource.NewQuantity(number, resource.DecimalSI), true
	}
	// A huge exponent would take the parser long, and no real quantity has one.
	const mostExponentDigits = 2
	text := strings.TrimSpace(v.text())
	if i := strings.LastIndexAny(text, "eE"); len(text) > 64 || i >= 0 && len(strings.TrimLeft(text[i+1:], "+-")) > mostExponentDigits {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}

// isSet reports whether the server is known to see something else than the field's zero value.
func (v *value) isSet() bool {
	switch {
	case v.node == nil || v.opaque:
		return false
	case v.pointer:
		return true
	case v.node.Kind != yamldoc.Scalar:
		return v.node.Len() > 0
	case v.t == "bool":
		return v.isTrue()
	}
	number, isNumber := v.number()
	return v.node.Value != "" && (!isNumber || number != 0)
}

// isUnset reports whether the server is known to see the field's zero value.
func (v *value) isUnset() bool { return !v.isUnknown() && !v.isSet() }

// on reports whether a feature gate is on in this version.
func (v *value) on(gate string) bool { return v.pass.within(v.pass.object.Gate(gate)) }

// above returns the nearest struct of a name, such as core.PodSpec, that holds the value, or nil.
func (v *value) above(name string) *value {
	for v = v.parent; v != nil; v = v.parent {
		if d := v.t.Definition(); d != nil && d.Name == name {
			return v
		}
	}
	return nil
}

func (v *value) path() string {
	var steps []step
	for each := v; each != nil; each = each.parent {
		if each.name != "" {
			steps = append(steps, step{name: each.name, isList: each != v && each.t.IsList()})
		}
	}
	slices.Reverse(steps)
	return shortPath(steps)
}

// report adds a fault at the value, and returns it for the caller to add to at once.
func (v *value) report(problem, fix string) *Fault {
	p := v.pass
	p.faults = append(p.faults, Fault{
		Node: v.at, Path: v.path(), Problem: problem, Fix: fix,
		Deferred: p.deferred, Dropped: p.dropped, Reaches: v.reaches,
	})
	return &p.faults[len(p.faults)-1]
}

// fail reports a fault of the field as a whole.
func (v *value) fail(problem, fix string) { v.report(problem, fix) }

// reject reports a fault of a scalar's text, which the message quotes.
func (v *value) reject(problem, fix string) *Fault {
	f := v.report(problem, fix)
	if v.node != nil {
		f.Node, f.Quote = v.node, true
	}
	f.Missing = v.text() == ""
	return f
}
