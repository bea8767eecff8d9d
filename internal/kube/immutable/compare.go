package immutable

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// comparison collects the differences within one field.
type comparison struct {
	field       *Field
	patchesLive bool

	differences   []Difference
	asLastApplied int // how many of them the last apply had too
}

// sides is the same part of the old object, the new one, and the one that was last applied.
type sides struct{ before, after, applied *value }

// place says where a comparison is.
type place struct {
	shown    string        // the whole path
	within   string        // the path below the field, with [] for any item
	near     *yamldoc.Node // the nearest key in the new object
	replaced bool          // it lies in a list that a patch replaces as a whole
}

func (p place) field(name string) place {
	p.shown += "." + name
	p.within = strings.TrimPrefix(p.within+"."+name, ".")
	return p
}

func (p place) item(i int) place {
	p.shown += "[" + strconv.Itoa(i) + "]"
	p.within += "[]"
	return p
}

func (c *comparison) compare(s sides, at place) {
	if s.after != nil {
		at.near = cmp.Or(s.after.key, s.after.node, at.near)
	}
	switch {
	case !s.before.isStated() && !s.after.isStated(), slices.Contains(c.field.Except, at.within):
	case s.before.isUnknown(), s.after.isUnknown():
	case c.patchesLive && !s.after.isStated() && !s.applied.isStated():
		// The server or a controller has set it, and the patch does not mention it.
	case hasFields(s.before) && s.after == nil, s.before == nil && hasFields(s.after):
		c.compareFields(s, at)
	case s.before == nil || s.after == nil || s.before.kind != s.after.kind || s.before.text != s.after.text:
		c.report(s, at)
	case s.after.kind == yamldoc.Mapping:
		c.compareFields(s, at)
	case s.after.kind == yamldoc.Sequence:
		c.compareItems(s, at)
	}
}

func hasFields(v *value) bool { return v != nil && len(v.fields) > 0 }

func (c *comparison) compareFields(s sides, at place) {
	var names []string
	if s.after != nil {
		names = slices.Clone(s.after.names)
	}
	if s.before != nil {
		for _, name := range s.before.names {
			if s.after.field(name) == nil {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		field := sides{s.before.field(name), s.after.field(name), s.applied.field(name)}
		if at.replaced && s.before != nil && s.before.isMap && field.applied == nil {
			field.applied = field.before // no default explains it, and the patch removes it whoever set it
		}
		c.compare(field, at.field(name))
	}
}

func (c *comparison) compareItems(s sides, at place) {
	if c.field.ByName && at.within == "" {
		at.replaced = true
		c.compareByKey(s, at, "name")
		return
	}
	name := at.shown[strings.LastIndex(at.shown, ".")+1:]
	if key := data().MergeKeys[name]; key != "" && c.patchesLive && !at.replaced {
		c.compareByKey(s, at, key)
		return
	}
	if len(s.before.items) != len(s.after.items) {
		c.report(s, at)
		return
	}
	at.replaced = true
	for i, item := range s.after.items {
		c.compare(sides{s.before.items[i], item, s.applied.item(i)}, at.item(i))
	}
}

// compareByKey compares the items that have the same key. In a list that a patch merges, one that only the cluster has,
// such as an injected container, stays.
func (c *comparison) compareByKey(s sides, at place, key string) {
	byKey := func(list *value) map[string]*value {
		items := map[string]*value{}
		for i := 0; list.item(i) != nil; i++ {
			items[list.items[i].field(key).String()] = list.items[i]
		}
		return items
	}
	if slices.ContainsFunc(s.before.items, func(item *value) bool { return item.isUnknown() || item.field(key).isUnknown() }) {
		return
	}
	before, after, applied := byKey(s.before), byKey(s.after), byKey(s.applied)
	for i, item := range s.after.items {
		id := item.field(key)
		if id == nil || id.unknown {
			return
		}
		if before[id.text] == nil && c.field.ItemsMayVary {
			continue
		}
		if after[id.text] == item { // of items with the same key, the last counts
			c.compare(sides{before[id.text], item, applied[id.text]}, at.item(i))
		}
	}
	if c.field.ItemsMayVary {
		return
	}
	for _, item := range s.before.items {
		if id := item.field(key).String(); after[id] == nil && (at.replaced || applied[id] != nil) {
			c.report(s, at)
			return
		}
	}
}

func (c *comparison) report(s sides, at place) {
	d := Difference{Path: at.shown, Old: sideOf(s.before), New: sideOf(s.after), At: at.near}
	if s.after.isStated() && s.after.kind == yamldoc.Scalar {
		d.At = s.after.node
	}
	c.differences = append(c.differences, d)
	if s.applied != nil && s.after != nil {
		again := comparison{field: c.field}
		again.compare(sides{before: s.applied, after: s.after}, at)
		if len(again.differences) == 0 {
			c.asLastApplied++
		}
	}
}

func sideOf(v *value) Side {
	switch {
	case v == nil:
		return Side{}
	case v.node == nil:
		return Side{Default: v.text}
	}
	return Side{Node: v.node}
}
