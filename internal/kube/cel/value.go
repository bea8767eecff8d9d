package cel

import (
	"encoding/base64"
	"slices"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// value is a part of a custom resource. It becomes a CEL value only when a rule reads it.
type value struct {
	schema    *crds.Schema // nil below x-kubernetes-preserve-unknown-fields
	node      *yamldoc.Node
	isDefault bool // the node is the CRD's
}

func (v value) items() []value {
	var items []value
	for _, n := range v.node.Items() {
		item := value{node: n, isDefault: v.isDefault}
		if v.schema != nil {
			item.schema = v.schema.Items
		}
		items = append(items, item)
	}
	return items
}

// fields returns the entries that a mapping has on the server: without nulls and unknown fields, and with defaults.
func (e *evaluation) fields(v value) map[string]value {
	s := v.schema
	if v.node.Type() != yamldoc.Object {
		return nil
	}
	fields := map[string]value{}
	for key, n := range v.node.Entries() {
		field := value{s.Field(key.Value), n, v.isDefault}
		isKept := field.schema != nil || s == nil || s.KeepsUnknown
		if s != nil && s.IsResourceField(key.Value) {
			field.schema = nil
			isKept = true
		}
		if e.isUnknown(value{node: key, isDefault: v.isDefault}) {
			e.isUnsure = true
		} else if isKept && (n.Type() != yamldoc.Null || e.isUnknown(field)) {
			fields[key.Value] = field
		}
	}
	if s == nil || !e.appliesDefaults {
		return fields
	}
	for _, property := range s.Properties {
		name := property.Key.Value
		keepsNull := v.node.Get(name) != nil && property.Nullable()
		if _, isWritten := fields[name]; !isWritten && !keepsNull && property.Default() != nil {
			fields[name] = value{property, property.Default(), true}
		}
	}
	return fields
}

func (e *evaluation) isUnknown(v value) bool {
	return !v.isDefault && v.node.Kind == yamldoc.Scalar && e.unknown(v.node)
}

// NativeToValue implements types.Adapter.
func (e *evaluation) NativeToValue(native any) ref.Val {
	v, isValue := native.(value)
	switch {
	case !isValue:
		return types.DefaultTypeAdapter.NativeToValue(native)
	case e.isUnknown(v):
		return e.unsure()
	case v.node.Kind == yamldoc.Sequence:
		items := v.items()
		if slices.ContainsFunc(items, e.isUnknown) {
			e.isUnsure = true // such an item may stand for several
		}
		return list{types.NewDynamicList(e, items), e, v}
	case v.node.Kind == yamldoc.Mapping:
		return e.mapping(v)
	}
	return e.scalar(v)
}

func (e *evaluation) unsure() ref.Val {
	e.isUnsure = true
	return types.NewErr("the value is not known")
}

func (e *evaluation) mapping(v value) ref.Val {
	entries := map[string]any{}
	for name, field := range e.fields(v) {
		entries[name] = field
		if escaped, isVisible := escape(name); isVisible && v.schema != nil && v.schema.Values == nil {
			entries[escaped] = field
		}
	}
	if v.schema != nil && v.schema.Type != "object" {
		return e.unsure()
	}
	return mapping{types.NewStringInterfaceMap(e, entries), e, v}
}

func (e *evaluation) scalar(v value) ref.Val {
	n := v.node
	wanted := string(n.Type())
	if v.schema != nil && v.schema.Type != "" {
		wanted = v.schema.Type
	}
	number, isNumber := n.Float()
	whole, isWhole := n.Int()
	flag, isFlag := n.Bool()
	switch {
	case wanted == "number" && isNumber:
		return types.Double(number)
	case wanted == "integer" && isWhole:
		return types.Int(whole)
	case wanted == "boolean" && isFlag:
		return types.Bool(flag)
	case wanted == "string" && n.Type() == yamldoc.String:
		return e.formatted(v)
	}
	return e.unsure() // a null item, or a value of the wrong type
}

// formatted returns a string as the type that its format gives it.
func (e *evaluation) formatted(v value) ref.Val {
	text := v.node.Value
	var format string
	if v.schema != nil && !v.schema.IntOrString {
		format = v.schema.Node.Text("format")
	}
	var native any = text
	var err error
	switch format {
	case "duration":
		native, err = time.ParseDuration(text)
	case "date":
		native, err = time.Parse(time.DateOnly, text)
	case "date-time":
		native, err = time.Parse(time.RFC3339, text)
	case "byte":
		native, err = base64.StdEncoding.DecodeString(text)
	}
	if err != nil {
		return e.unsure()
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

// mapping is an object or a map of a custom resource.
type mapping struct {
	traits.Mapper

	evaluation *evaluation
	value      value
}

func (m mapping) Equal(other ref.Val) ref.Val {
	if o, is := other.(mapping); is {
		return m.evaluation.equal(m.value, o.value)
	}
	return m.Mapper.Equal(other)
}

// list is a list of a custom resource.
type list struct {
	traits.Lister

	evaluation *evaluation
	value      value
}

func (v value) isUnordered() bool {
	return v.schema != nil && (v.schema.ListType() == "set" || v.schema.ListType() == "map")
}

func (l list) Equal(other ref.Val) ref.Val {
	if o, is := other.(list); is {
		return l.evaluation.equal(l.value, o.value)
	}
	if l.value.isUnordered() && l.Size() != types.IntZero {
		return l.evaluation.unsure()
	}
	return l.Lister.Equal(other)
}

// Add gives up on a list of type set or map, which a server merges in its own way.
func (l list) Add(other ref.Val) ref.Val {
	if l.value.isUnordered() {
		return l.evaluation.unsure()
	}
	return l.Lister.Add(other)
}

// equal compares two values. One certain difference decides, whatever else in them is unknown.
func (e *evaluation) equal(a, b value) ref.Val {
	wasUnsure := e.isUnsure
	differ := e.differ(a, b)
	if differ {
		e.isUnsure = wasUnsure
	}
	return types.Bool(!differ)
}

// differ reports whether two values are certain to differ. Where it cannot tell, it marks the evaluation as unsure.
func (e *evaluation) differ(a, b value) bool {
	switch {
	case e.isUnknown(a) || e.isUnknown(b) || a.node.Kind != b.node.Kind:
		e.isUnsure = true
		return false
	case a.node.Kind == yamldoc.Scalar:
		x, y := e.scalar(a), e.scalar(b)
		return !types.IsError(x) && !types.IsError(y) && x.Equal(y) == types.False
	case a.node.Kind == yamldoc.Mapping:
		return e.fieldsDiffer(a, b)
	}
	xs, ys := a.items(), b.items()
	if slices.ContainsFunc(xs, e.isUnknown) || slices.ContainsFunc(ys, e.isUnknown) {
		e.isUnsure = true
		return false
	}
	if len(xs) != len(ys) {
		return true
	}
	for i, x := range xs {
		if !e.differ(x, ys[i]) {
			continue
		}
		if !a.isUnordered() || !slices.ContainsFunc(ys, func(y value) bool { return !e.differ(x, y) }) {
			return true
		}
	}
	return false
}

func (e *evaluation) fieldsDiffer(a, b value) bool {
	wasUnsure := e.isUnsure
	e.isUnsure = false
	xs, ys := e.fields(a), e.fields(b)
	hasUnknownKey := e.isUnsure
	e.isUnsure = wasUnsure || hasUnknownKey
	for name, x := range xs {
		if y, isShared := ys[name]; isShared && e.differ(x, y) {
			return true
		}
	}
	hasMore := func(these, those map[string]value) bool {
		for name, field := range these {
			if _, isShared := those[name]; isShared {
				continue
			}
			if !e.isUnknown(field) { // an unknown value may be null
				return true
			}
			e.isUnsure = true
		}
		return false
	}
	return !hasUnknownKey && (hasMore(xs, ys) || hasMore(ys, xs))
}
