package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// How Pulumi marks what cannot be read.
const (
	unknownValue = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
	maskedSecret = "[secret]"
	signatureKey = "4dabf18193072939515e22adb298388d" // wraps a secret, and other things that are not plain values
)

// resource is one resource as it will be after the update.
type resource struct {
	urn, kind string // kind is the type without "aws:" and its last part: "ec2/subnet"
	id        string // empty for one that is to be created
	state     value
	outputs   value
	changes   bool // a preview creates or updates it, so it overrides what AWS lists
	removed   bool // a preview deletes or replaces it
	complete  bool // the stack manages it, and the file lists all of the stack
}

func isPreview(root value) bool {
	steps := root.get("steps").items()
	return len(steps) > 0 && steps[0].get("op").isSet() && (steps[0].get("urn").isSet() || steps[0].get("newState").isSet())
}

// resourcesOf returns the resources that stay or come, and those that a preview removes or changes, as they were.
func resourcesOf(root value) (current, former []*resource) {
	for _, state := range root.get("deployment", "resources").items() {
		if r := newResource(state); state.get("delete").answer() != netmodel.Yes {
			r.complete = state.get("external").answer() != netmodel.Yes
			current = append(current, r)
		}
	}
	placeOf := map[string]int{}
	for _, step := range root.get("steps").items() {
		op, old, r := step.text("op"), newResource(step.get("oldState")), newResource(step.get("newState"))
		r.urn = cmp.Or(r.urn, step.text("urn"))
		switch op {
		case "discard", "discard-replaced", "remove-pending-replace":
			continue
		case "delete", "delete-replaced":
			old.removed = true
			former = append(former, old)
			continue
		case "create", "create-replacement", "replace":
			r.id = ""
			r.changes = true
			old.removed = true
			former = append(former, old)
		case "update":
			r.id = cmp.Or(r.id, old.id)
			r.changes = true
			former = append(former, old)
		default:
			if !r.state.isSet() {
				r = old
			}
			r.id, r.outputs = cmp.Or(r.id, old.id), r.outputs.or(old.outputs)
		}
		// A replacement takes several steps.
		if i, seen := placeOf[r.urn]; seen && r.urn != "" {
			current[i] = r
		} else {
			placeOf[r.urn] = len(current)
			current = append(current, r)
		}
	}
	return current, former
}

func newResource(state value) *resource {
	r := &resource{urn: state.text("urn"), id: readable(state.get("id")), state: state, outputs: state.get("outputs")}
	if kind, isAWS := strings.CutPrefix(state.text("type"), "aws:"); isAWS {
		r.kind, _, _ = strings.Cut(kind, ":")
	}
	if r.id == netmodel.Hidden {
		r.id = ""
	}
	return r
}

// name returns the name that the program gave the resource.
func (r *resource) name() string {
	if parts := strings.SplitN(r.urn, "::", 4); len(parts) == 4 {
		return parts[3]
	}
	return r.urn
}

// hidden is what any secret or unknown value is replaced by, so that no reader can look inside one.
var hidden = yamldoc.Node{Value: netmodel.Hidden, Style: yamldoc.DoubleQuoted}

// get returns a property: the input, else the output. It is the only way in which properties are read.
func (r *resource) get(keys ...string) value {
	if slices.Contains(r.state.get("additionalSecretOutputs").texts(), keys[0]) {
		return value{&hidden, r.state.doc}
	}
	return open(r.state.get("inputs"), keys...).or(open(r.outputs, keys...))
}

func (r *resource) text(keys ...string) string { return r.get(keys...).text() }

// open follows keys, and stops at a value that is secret or unknown.
func open(v value, keys ...string) value {
	if v.text() == unknownValue || v.text() == maskedSecret || v.get(signatureKey).isSet() {
		return value{&hidden, v.doc}
	}
	if len(keys) == 0 || isHidden(v) {
		return v
	}
	return open(v.get(keys[0]), keys[1:]...)
}

func isHidden(v value) bool { return v.node == &hidden }

func readable(v value, keys ...string) string { return open(v, keys...).text() }

// listOf returns the items of a list. A list that is hidden as a whole has one item, which is hidden.
func listOf(v value) []value {
	if isHidden(v) {
		return []value{v}
	}
	items := v.items()
	for i := range items {
		items[i] = open(items[i])
	}
	return items
}

// dependency returns the URN of the one resource that a property comes from, or "".
func (r *resource) dependency(property string) string {
	if urns := r.state.get("propertyDependencies", property).texts(); len(urns) == 1 {
		return urns[0]
	}
	return ""
}
