package immutable

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// value is a part of an object as the server would store it. nil is no value.
type value struct {
	node    *yamldoc.Node // nil for what the server fills in
	key     *yamldoc.Node // the key that it stands under, if any
	kind    yamldoc.Kind
	unknown bool

	text   string // of a scalar, in one spelling
	items  []*value
	fields map[string]*value
	names  []string // of the fields, in the order of the text
	isMap  bool     // users choose the names
}

func (v *value) isStated() bool { return v != nil && v.node != nil }

func (v *value) isUnknown() bool { return v != nil && v.unknown }

func (v *value) field(name string) *value {
	if v == nil {
		return nil
	}
	return v.fields[name]
}

func (v *value) item(i int) *value {
	if v == nil || i >= len(v.items) {
		return nil
	}
	return v.items[i]
}

func (v *value) String() string {
	if v == nil {
		return ""
	}
	return v.text
}

func (v *value) set(name string, field *value) {
	if _, listed := v.fields[name]; !listed {
		v.names = append(v.names, name)
	}
	v.fields[name] = field
}

func (o Object) isUnknown(n *yamldoc.Node) bool {
	if n == nil || n.Kind != yamldoc.Scalar {
		return false
	}
	// SOPS encrypts the same value differently each time.
	return o.Unknown != nil && o.Unknown(n) || strings.HasPrefix(n.Value, "ENC[")
}

// read returns the value at a path of the table, and the nearest key on the way there.
func (o Object) read(path string) (v *value, near *yamldoc.Node) {
	if o.Node == nil {
		return nil, nil
	}
	path, index, isItem := strings.Cut(strings.TrimSuffix(path, "]"), "[")
	n, parent := o.Node, o.Node.Text("kind")
	t, _ := fieldtype.Builtin(o.Node.Text("apiVersion"), parent)
	near, _ = n.Entry("kind")
	steps := strings.Split(path, ".")
	if name, isAnnotation := strings.CutPrefix(path, "metadata.annotations."); isAnnotation {
		steps = []string{"metadata", "annotations", name} // the name may have dots
	}
	for i, step := range steps {
		if o.isUnknown(n) {
			return &value{node: n, unknown: true}, near
		}
		var key *yamldoc.Node
		key, n = n.Entry(step)
		near = cmp.Or(key, near)
		t = childType(t, step)
		if i < len(steps)-1 {
			parent += "." + step
		}
	}
	name := steps[len(steps)-1]
	v = o.normalize(n, t, parent+"."+name)
	if v != nil {
		v.key = near
	} else if text, found := defaultsIn(parent)[name]; found {
		v = &value{text: text}
	}
	v = o.derive(parent+"."+name, v)
	if isItem && v != nil && !v.unknown {
		i, _ := strconv.Atoi(index)
		v = v.item(i)
	}
	return v, near
}

func childType(t fieldtype.Type, name string) fieldtype.Type {
	if t == nil {
		return nil
	}
	return t.Child(name)
}

// normalize returns what the server makes of a node. t is nil if the field's type is not known.
func (o Object) normalize(n *yamldoc.Node, t fieldtype.Type, path string) *value {
	if o.isUnknown(n) {
		return &value{node: n, unknown: true}
	}
	if n.Type() == yamldoc.Null {
		return nil
	}
	v := &value{node: n, kind: n.Kind}
	isZero := false
	switch n.Kind {
	case yamldoc.Scalar:
		v.text = spelling(n, t)
		isZero = v.text == "" || n.Type() != yamldoc.String && (v.text == "0" || v.text == "false")
	case yamldoc.Sequence:
		for _, item := range n.Items() {
			v.items = append(v.items, cmp.Or(o.normalize(item, childType(t, ""), path+"[]"), &value{node: item, kind: item.Kind, text: spelling(item, nil)}))
		}
		isZero = len(v.items) == 0
	case yamldoc.Mapping:
		o.addFields(v, t, path)
		isZero = len(v.names) == 0 && !v.unknown
	}
	if isZero && !endsIn(path, data().KeepZero...) {
		return nil
	}
	return v
}

func (o Object) addFields(v *value, t fieldtype.Type, path string) {
	v.fields = map[string]*value{}
	v.isMap = endsIn(path, data().Maps...)
	isTyped := t != nil && t.Shape() == fieldtype.Object
	for key, n := range v.node.Entries() {
		v.unknown = v.unknown || o.isUnknown(key)
		fieldType := childType(t, key.Value)
		if isTyped && fieldType == nil || endsIn(path+"."+key.Value, data().Ignored...) {
			continue // the server drops it
		}
		field := o.normalize(n, fieldType, path+"."+key.Value)
		if field == nil && v.isMap && n.Type() != yamldoc.Null {
			field = &value{node: n, text: spelling(n, fieldType)}
		}
		if field == nil && v.isMap {
			field = &value{node: n, unknown: true} // null is "" on creation, and removes the key in a patch
		}
		if field != nil {
			field.key = key
			v.set(key.Value, field)
		}
	}
	fillDefaults(v, path)
}

// spelling returns one text for all the ways to write a scalar.
func spelling(n *yamldoc.Node, t fieldtype.Type) string {
	text := n.Text()
	if truth, isBool := n.Bool(); isBool {
		text = strconv.FormatBool(truth)
	} else if number, isInt := n.Int(); isInt {
		text = strconv.FormatInt(number, 10)
	} else if n.Type() == yamldoc.Number {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	if t != nil && t.Shape() == fieldtype.Quantity {
		if q, isQuantity := quantity(strings.TrimSpace(text)); isQuantity {
			return strconv.FormatInt(q.MilliValue(), 10)
		}
	}
	return text
}
