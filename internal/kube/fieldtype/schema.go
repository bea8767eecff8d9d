package fieldtype

import (
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Custom returns the type of the objects of one version of a CRD.
func Custom(version *crds.SchemaVersion) Type {
	if version.Root == nil {
		return AnyObject
	}
	return customType{version.Root}
}

// customType is a node of a CRD's schema.
type customType struct{ *crds.Schema }

func (t customType) isRoot() bool { return t.Key == nil }

func (t customType) Shape() Shape {
	switch {
	case t.isRoot():
		return Object
	case t.IntOrString:
		return IntOrString
	}
	return shapeNamed(yamldoc.Type(t.Type))
}

func (t customType) Child(key string) Type {
	child := t.Field(key)
	switch {
	case key == "metadata" && t.IsResource:
		return AnyObject.Child(key)
	case key == "status" && t.isRoot():
		return nil // where it is a subresource, the server drops it unread
	case t.Shape() == Array:
		child = t.Items
	}
	if child == nil {
		return nil
	}
	return customType{child}
}
