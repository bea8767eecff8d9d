package crds

import (
	"iter"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The keywords that Kubernetes adds to OpenAPI.
const (
	keyPreserve    = "x-kubernetes-preserve-unknown-fields"
	keyEmbedded    = "x-kubernetes-embedded-resource"
	keyIntOrString = "x-kubernetes-int-or-string"
	keyListType    = "x-kubernetes-list-type"
	keyListMapKeys = "x-kubernetes-list-map-keys"
	keyMapType     = "x-kubernetes-map-type"
	keyValidations = "x-kubernetes-validations"
)

// Schema is one node of a CRD's OpenAPI schema. It holds the structure; other keywords are read from Node when needed.
type Schema struct {
	Node *yamldoc.Node
	Key  *yamldoc.Node // what it stands under: a property's name, "items" or "additionalProperties"; nil at the root
	Type string

	Properties []*Schema
	Items      *Schema
	Values     *Schema // of additionalProperties

	IsResource   bool // it is the root or an embedded resource, and so has apiVersion, kind and metadata
	IntOrString  bool
	KeepsUnknown bool // x-kubernetes-preserve-unknown-fields
	HasRules     bool // it or a schema below it has x-kubernetes-validations
}

// ReadSchema reads the root of a schema. It returns nil if the node is not a mapping.
func ReadSchema(n *yamldoc.Node) *Schema {
	if n.Type() != yamldoc.Object {
		return nil
	}
	root := readSchema(nil, n)
	root.IsResource = true
	return root
}

func readSchema(key, n *yamldoc.Node) *Schema {
	s := &Schema{Node: n, Key: key}
	for keyword, value := range n.Entries() {
		switch keyword.Value {
		case "type":
			s.Type = value.Text()
		case "properties":
			s.Properties = readProperties(value)
		case "items":
			s.Items = readChild(keyword, value)
		case "additionalProperties":
			s.Values = readChild(keyword, value)
		case keyEmbedded:
			s.IsResource = value.IsTrue()
		case keyIntOrString:
			s.IntOrString = value.IsTrue()
		case keyPreserve:
			s.KeepsUnknown = value.IsTrue()
		case keyValidations:
			s.HasRules = value.Len() > 0
		}
	}
	for child := range s.Children() {
		s.HasRules = s.HasRules || child.HasRules
	}
	return s
}

func readChild(key, n *yamldoc.Node) *Schema {
	if n.Kind != yamldoc.Mapping {
		return nil
	}
	return readSchema(key, n)
}

// readProperties returns the properties sorted by name. Of repeated names the last counts.
func readProperties(n *yamldoc.Node) []*Schema {
	properties := make([]*Schema, 0, n.Len())
	for name, property := range n.Entries() {
		properties = append(properties, readSchema(name, property))
	}
	byName := func(a, b *Schema) int { return compareName(a, b.Key.Value) }
	if !slices.IsSortedFunc(properties, byName) {
		slices.SortStableFunc(properties, byName)
	}
	kept := properties[:0]
	for i, p := range properties {
		if i+1 == len(properties) || byName(p, properties[i+1]) != 0 {
			kept = append(kept, p)
		}
	}
	return kept
}

func compareName(s *Schema, name string) int { return strings.Compare(s.Key.Value, name) }

func isSet(n *yamldoc.Node) bool { return n.Type() != yamldoc.Null }

// Children yields the schemas of the properties, of the items and of additional properties.
func (s *Schema) Children() iter.Seq[*Schema] {
	return func(yield func(*Schema) bool) {
		for _, property := range s.Properties {
			if !yield(property) {
				return
			}
		}
		_ = (s.Items == nil || yield(s.Items)) && (s.Values == nil || yield(s.Values))
	}
}

// Property returns the schema of a listed property, or nil. s may be nil.
func (s *Schema) Property(name string) *Schema {
	if s == nil {
		return nil
	}
	if i, found := slices.BinarySearchFunc(s.Properties, name, compareName); found {
		return s.Properties[i]
	}
	return nil
}

// Field returns the schema of the value under a key, or nil. s may be nil.
func (s *Schema) Field(name string) *Schema {
	if property := s.Property(name); property != nil || s == nil {
		return property
	}
	return s.Values
}

// Default returns the default value, or nil. s may be nil.
func (s *Schema) Default() *yamldoc.Node {
	if s == nil || !isSet(s.Node.Get("default")) {
		return nil
	}
	return s.Node.Get("default")
}

// Nullable reports whether the server keeps a null here.
func (s *Schema) Nullable() bool { return s.Node.Get("nullable").IsTrue() }

// Requires reports whether a property is required.
func (s *Schema) Requires(name string) bool {
	return slices.ContainsFunc(s.Node.Get("required").Items(), func(n *yamldoc.Node) bool { return n.Value == name })
}

// ListType returns atomic, set, map or "".
func (s *Schema) ListType() string { return s.Node.Text(keyListType) }

// ListKeys returns the fields that identify an item in a list of type map.
func (s *Schema) ListKeys() []*yamldoc.Node { return s.Node.Get(keyListMapKeys).Items() }

// Rules returns the entries of x-kubernetes-validations.
func (s *Schema) Rules() []*yamldoc.Node { return s.Node.Get(keyValidations).Items() }

// Limit returns a keyword such as maxItems, and whether the schema has it.
func (s *Schema) Limit(keyword string) (int64, bool) {
	limit, found := s.Node.Get(keyword).Float()
	return int64(max(min(limit, 1<<60), -(1 << 60))), found
}

// IsResourceField reports whether the server itself defines a field here: apiVersion, kind or metadata of a resource.
func (s *Schema) IsResourceField(name string) bool {
	return s.IsResource && (name == "apiVersion" || name == "kind" || name == "metadata")
}
