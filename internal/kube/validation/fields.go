package validation

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// Loss says what is lost with a field that a server drops.
type Loss uint8

// The losses, from the least to the greatest.
const (
	Nothing   Loss = iota // the field holds its default
	Hint                  // only validation or a hint
	Unsure                // behaviour, unless a stand-in turns out to be the default
	Behaviour             // the object does something else than its author wrote
)

// LostField is a field that some versions do not keep.
type LostField struct {
	Key, Value *yamldoc.Node
	Path       string         // its last steps, such as containers[].lifecycle.preStop.sleep
	Field      *schema.Member // as the data has it
	Unknown    table.Versions // the versions whose schema lacks it
	GateOff    table.Versions // those that know it, and drop it because its feature gate is off
	Reaches    table.Versions // those that serve the object and keep the field's parents
	Loss       Loss
	Unseen     bool // see UnknownField
}

// UnknownField is a field that no version has.
type UnknownField struct {
	Key, Value *yamldoc.Node
	Parent     string // the last steps of the path to it; empty at the top
	Meant      string // a field beside it with nearly the same name, or ""
	BelongsIn  string // a path nearby that has a field of this name, or ""
	// Unseen says that it lies in a value that decodes itself, such as the items of a schema, where no client looks for unknown fields.
	Unseen bool
}

// RepeatedKey is an item of a list that has the same key as an earlier one.
type RepeatedKey struct {
	Node *yamldoc.Node // the value of the item's first key field
	Path string
}

// FieldReport is what Fields finds.
type FieldReport struct {
	Lost     []LostField
	Unknown  []UnknownField
	Repeated []RepeatedKey
}

// Fields returns the fields of an object that some versions do not keep.
func Fields(o *Object) FieldReport {
	w := &fieldWalker{object: o}
	if o.Kind.Type == "" {
		w.path = []step{{name: "metadata"}}
		w.visit(o.Node.Get("metadata"), schema.ObjectMeta, o.Served, Behaviour)
	} else {
		w.visit(o.Node, o.Kind.Type, o.Served, Behaviour)
	}
	return w.report
}

// step is a field on the way down an object.
type step struct {
	name   string
	isList bool
	in     *schema.Definition
}

// staysInSchema reports whether the step leads from one node of a CRD's schema to another, which says little without the keys.
func (s step) staysInSchema() bool {
	const node = "JSONSchemaProps"
	return s.in != nil && strings.HasSuffix(s.in.Name, node) && strings.HasSuffix(string(s.in.Member(s.name).Type), node)
}

type fieldWalker struct {
	object *Object
	path   []step
	unions int // how many lie on the path
	report FieldReport
}

// visit looks below a node that the versions in reaches keep. No field there can lose more than most.
func (w *fieldWalker) visit(n *yamldoc.Node, t schema.Type, reaches table.Versions, most Loss) {
	switch {
	case n.Len() == 0:
	case t.IsList():
		for _, item := range n.Items() {
			w.visit(item, t.Elem(), reaches, most)
		}
	case t.IsMap():
		for _, value := range n.Entries() {
			w.visit(value, t.Elem(), reaches, most)
		}
	case t.IsUnion():
		w.unions++
		w.visit(n, t.Elem(), reaches, most)
		w.unions--
	default:
		if d := t.Definition(); d != nil && !d.IsEnum {
			for key, value := range n.Entries() {
				w.visitField(d, key, value, reaches, most)
			}
		}
	}
}

func (w *fieldWalker) visitField(d *schema.Definition, key, value *yamldoc.Node, reaches table.Versions, most Loss) {
	field := d.Member(key.Value)
	if field == nil {
		w.addUnknown(d, key, value)
		return
	}
	if len(w.path) == 0 && key.Value == "status" {
		most = Nothing // a server sets the status itself
	}
	if field.Hint {
		most = min(most, Hint)
	}
	w.path = append(w.path, step{key.Value, field.Type.IsList(), d})
	known, works := w.object.support(field, key)
	if reaches&^works != 0 {
		w.report.Lost = append(w.report.Lost, LostField{
			Key: key, Value: value, Path: strings.TrimSuffix(shortPath(w.path), "[]"), Field: field, Unseen: w.unions > 0,
			Unknown: ^known, GateOff: known &^ works, Reaches: reaches, Loss: min(most, w.loss(field, field.Type, value)),
		})
	}
	if len(field.Keys) > 0 && most != Nothing {
		w.findRepeated(field, value)
	}
	w.visit(value, field.Type, reaches&works, most)
	w.path = w.path[:len(w.path)-1]
}

// loss says what is lost with a value, or a part of the value, of a field.
func (w *fieldWalker) loss(field *schema.Member, t schema.Type, n *yamldoc.Node) Loss {
	if n.Kind == yamldoc.Scalar {
		return w.scalarLoss(field, n)
	}
	if n.Len() == 0 && n.Kind == yamldoc.Mapping && field.Default != "" {
		return Behaviour // an empty selector selects everything
	}
	worst := Nothing
	for _, item := range n.Items() {
		if !t.IsList() {
			return Behaviour
		}
		worst = max(worst, w.loss(field, t.Elem(), item))
	}
	for key, value := range n.Entries() {
		child := t.Definition().Member(key.Value)
		if child == nil {
			return Behaviour
		}
		if !child.Hint || field.Hint {
			worst = max(worst, w.loss(child, child.Type, value))
		}
	}
	return worst
}

func (w *fieldWalker) scalarLoss(field *schema.Member, n *yamldoc.Node) Loss {
	text := n.Text()
	if truth, isBoolean := n.Bool(); isBoolean {
		text = map[bool]string{true: "true", false: "false"}[truth]
	}
	switch {
	case w.object.IsDummy(n) && (field.Default != "" || field.Type == "bool" || text == ""):
		return Unsure
	case text == "", text == field.Default, text == "false" && field.Default == "", text == "0" && !field.Pointer:
		return Nothing
	}
	return Behaviour
}

func (w *fieldWalker) findRepeated(field *schema.Member, list *yamldoc.Node) {
	if list.Len() < 2 {
		return
	}
	seen := map[string]bool{}
	for _, item := range list.Items() {
		var identity []string
		for _, name := range field.Keys {
			text := item.Text(name)
			if keyField := field.Type.Elem().Definition().Member(name); text == "" && keyField != nil {
				text = keyField.Default
			}
			if n := item.Get(name); text == "" || n != nil && w.object.IsDummy(n) {
				identity = nil
				break
			}
			identity = append(identity, text)
		}
		joined := strings.Join(identity, "\x00")
		if first := item.Get(field.Keys[0]); identity != nil && seen[joined] && first != nil {
			w.report.Repeated = append(w.report.Repeated, RepeatedKey{first, strings.TrimSuffix(shortPath(w.path), "[]")})
		}
		seen[joined] = true
	}
}

func (w *fieldWalker) addUnknown(d *schema.Definition, key, value *yamldoc.Node) {
	if w.object.IsDummy(key) {
		return
	}
	found := UnknownField{Key: key, Value: value, Parent: shortPath(w.path), Unseen: w.unions > 0}
	// Hints cost time, and nobody reads more than a few.
	const mostHints = 100
	if len(w.report.Unknown) < mostHints {
		found.BelongsIn = w.placeFor(d, key.Value)
		meant := suggest.Nearest(key.Value, d.Names(table.All))
		if found.BelongsIn == "" || strings.EqualFold(meant, key.Value) {
			found.Meant, found.BelongsIn = meant, ""
		}
	}
	w.report.Unknown = append(w.report.Unknown, found)
}

// placeFor returns the path of a struct that has a field, one or two levels above d or one below, or "".
func (w *fieldWalker) placeFor(d *schema.Definition, name string) string {
	for i := len(w.path) - 1; i >= max(0, len(w.path)-2); i-- {
		if w.path[i].in.Member(name) != nil && !w.path[i].staysInSchema() {
			if i == 0 {
				return "the top of the object"
			}
			return shortPath(w.path[:i])
		}
	}
	for _, field := range d.Members {
		t := field.Type
		if t.IsList() {
			t = t.Elem()
		}
		if child := t.Definition(); child != nil && !child.IsEnum && child.Member(name) != nil && field.Name != "status" {
			return shortPath(append(slices.Clone(w.path), step{name: field.Name, isList: field.Type.IsList()}))
		}
	}
	return ""
}

// shortPath returns the steps that say where a field is. It leaves out the way to a pod's spec, and all but the last few.
func shortPath(path []step) string {
	const mostSteps = 4
	path = slices.DeleteFunc(slices.Clone(path), step.staysInSchema)
	start := max(0, len(path)-mostSteps)
	for i := start; i < len(path)-1; i++ {
		if path[i].name == "spec" {
			start = i + 1
		}
	}
	var names []string
	for _, s := range path[start:] {
		if s.isList {
			s.name += yamldoc.ItemStep
		}
		names = append(names, s.name)
	}
	return strings.Join(names, ".")
}
