package crds

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// hasType reports whether a value that is not null has the schema's JSON type. A client sends 1.0 as 1.
func (s *Schema) hasType(n *yamldoc.Node) bool {
	number, isNumber := n.Float()
	isInteger := isNumber && number == math.Trunc(number)
	switch {
	case s.IntOrString:
		return isInteger || n.Type() == yamldoc.String
	case s.Type == "integer":
		return isInteger
	case s.Type == "number":
		return isNumber
	case slices.Contains(schemaTypes, s.Type):
		return s.Type == string(n.Type())
	}
	return true
}

// canonical returns a text that is the same for two values exactly if they are equal as JSON.
func canonical(n *yamldoc.Node) string {
	if whole, is := n.Int(); is {
		return strconv.FormatInt(whole, 10)
	}
	if number, is := n.Float(); is {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	var parts []string
	switch n.Type() {
	case yamldoc.Null:
		return "null"
	case yamldoc.Boolean:
		return strconv.FormatBool(n.IsTrue())
	case yamldoc.Array:
		for _, item := range n.Items() {
			parts = append(parts, canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case yamldoc.Object:
		for key, value := range n.Entries() {
			parts = append(parts, strconv.Quote(key.Value)+":"+canonical(value))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	default:
		return strconv.Quote(n.Value)
	}
}

// Identity returns what tells an item of a list of type set or map from the others, and the nodes that it was made from.
// It is "" for an item that lacks a key.
func (s *Schema) Identity(item *yamldoc.Node) (string, []*yamldoc.Node) {
	if s.ListType() != "map" {
		return canonical(item), []*yamldoc.Node{item}
	}
	var texts []string
	var written []*yamldoc.Node
	for _, key := range s.ListKeys() {
		value := item.Get(key.Value)
		if isSet(value) {
			written = append(written, value)
		} else {
			value = s.Items.Property(key.Value).Default()
		}
		if value == nil {
			return "", nil
		}
		texts = append(texts, canonical(value))
	}
	return strings.Join(texts, ","), written
}

// Path is the way from the root of a value to a field. The nil Path is the root.
type Path struct {
	parent *Path
	key    *yamldoc.Node // nil for an item
	index  int
}

// Field returns the path of the value under a key.
func (p *Path) Field(key *yamldoc.Node) *Path { return &Path{parent: p, key: key} }

// Item returns the path of a list's item.
func (p *Path) Item(index int) *Path { return &Path{parent: p, index: index} }

// Text returns the path as in spec.ports[0].name, or root for the root. show renders a key.
func (p *Path) Text(root string, show func(*yamldoc.Node) string) string {
	switch {
	case p == nil:
		return root
	case p.key == nil:
		return p.parent.Text(root, show) + "[" + strconv.Itoa(p.index) + "]"
	case p.parent == nil:
		return show(p.key)
	}
	return p.parent.Text(root, show) + "." + show(p.key)
}
