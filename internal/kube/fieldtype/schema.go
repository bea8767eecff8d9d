package fieldtype

import (
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Custom returns the type of a CRD's objects, by API version. It reads CRDs of apiextensions.k8s.io/v1 and v1beta1.
func Custom(crd *yamldoc.Node) map[string]Type {
	types := map[string]Type{}
	for _, version := range crds.Versions(crd) {
		types[crd.Text("spec", "group")+"/"+version.Name.Text()] = &schema{node: version.Schema, isRoot: true}
	}
	return types
}

// schema is a node of an OpenAPI schema. It is not safe for concurrent use.
type schema struct {
	node       *yamldoc.Node
	isRoot     bool
	properties map[string]*schema // made on first use
	rest       *schema            // of items, or of entries that are not among the properties
}

func (s *schema) Shape() Shape {
	if s.isRoot {
		return Object
	}
	if s.has("x-kubernetes-int-or-string") {
		return IntOrString
	}
	return shapeNamed(yamldoc.Type(s.node.Text("type")))
}

func (s *schema) has(flag string) bool {
	set, _ := s.node.Get(flag).Bool()
	return set
}

func (s *schema) Child(key string) Type {
	switch {
	case key == "metadata" && (s.isRoot || s.has("x-kubernetes-embedded-resource")):
		return AnyObject.Child(key)
	case key == "status" && s.isRoot:
		return nil // where it is a subresource, the server drops it unread
	case s.properties == nil:
		s.readChildren()
	}
	if property, known := s.properties[key]; known {
		return property
	}
	if s.rest == nil {
		return nil
	}
	return s.rest
}

func (s *schema) readChildren() {
	s.properties = map[string]*schema{}
	rest := s.node.Get("items")
	if s.Shape() != Array {
		rest = s.node.Get("additionalProperties")
		for name, property := range s.node.Get("properties").Entries() {
			s.properties[name.Value] = &schema{node: property}
		}
	}
	if rest != nil {
		s.rest = &schema{node: rest}
	}
}
