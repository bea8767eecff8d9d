package crds

import (
	"cmp"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// CRD is a CustomResourceDefinition with its schemas read. It may be invalid; see Check.
type CRD struct {
	Node        *yamldoc.Node
	Group, Kind string
	Beta        bool // it is written for apiextensions.k8s.io/v1beta1
	Prunes      bool // the server drops the fields that a schema does not list
	Versions    []*SchemaVersion
}

// SchemaVersion is a Version with its schema read.
type SchemaVersion struct {
	Version

	Node      *yamldoc.Node // its entry in spec.versions; nil if a v1beta1 CRD has only spec.version
	Root      *Schema       // nil if it has no schema
	HasStatus bool          // status is a subresource, so the server ignores it in a manifest
}

// Read reads a CRD of either API version.
func Read(node *yamldoc.Node) *CRD {
	spec := node.Get("spec")
	crd := &CRD{
		Node: node, Group: spec.Text("group"), Kind: spec.Text("names", "kind"),
		Beta: strings.HasSuffix(node.Text("apiVersion"), "/v1beta1"),
	}
	preserves, isSet := spec.Get("preserveUnknownFields").Bool()
	crd.Prunes = !preserves && (isSet || !crd.Beta)
	entries := spec.Get("versions").Items()
	read := map[*yamldoc.Node]*Schema{}
	for i, version := range Versions(node) {
		v := &SchemaVersion{Version: version}
		if i < len(entries) {
			v.Node = entries[i]
		}
		if read[v.Schema] == nil {
			read[v.Schema] = ReadSchema(v.Schema)
		}
		v.Root = read[v.Schema]
		v.HasStatus = cmp.Or(v.Node.Get("subresources"), spec.Get("subresources")).Get("status").Type() == yamldoc.Object
		crd.Versions = append(crd.Versions, v)
	}
	return crd
}

// Served returns the version of that name if the CRD serves it, else nil.
func (c *CRD) Served(name string) *SchemaVersion {
	for _, v := range c.Versions {
		if v.Served && v.Name.Text() == name {
			return v
		}
	}
	return nil
}

// Source is the document that nodes come from.
type Source interface {
	// Show returns a scalar for use in a message.
	Show(*yamldoc.Node) string
	// HasDummyValue reports whether a scalar was made up in place of a value that is not known.
	HasDummyValue(*yamldoc.Node) bool
}

// HoldsDummy reports whether any key or scalar in a value is made up.
func HoldsDummy(source Source, n *yamldoc.Node) bool {
	if n == nil {
		return false
	}
	if n.Kind == yamldoc.Scalar {
		return source.HasDummyValue(n)
	}
	for child := range n.Children() {
		if HoldsDummy(source, child) {
			return true
		}
	}
	return false
}

// Cause is the kind of a Problem.
type Cause uint8

// The causes.
const (
	BadValue     Cause = iota
	Missing            // something is absent; At is the nearest node that is there
	WrongType          // a value has another JSON type than its schema
	UnknownField       // the server drops the field
	NoMatch            // a value fails anyOf, oneOf or not
)

// Problem is something that an API server refuses, or a field that it drops.
type Problem struct {
	At           *yamldoc.Node
	Cause        Cause
	Message, Fix string
	IsNull       bool // the value of an UnknownField is null, which some clients leave out
	// RefusedBy names the capability of the servers that check this. It is empty if all of them do.
	RefusedBy string
}
