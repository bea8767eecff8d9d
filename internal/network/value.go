package network

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// document is a parsed part of a spec, which starts at offset.
type document struct {
	*yamldoc.Document

	file   *artifact.File
	offset int
}

// value is a node with its document. The node is nil for an absent value.
type value struct {
	node *yamldoc.Node
	doc  *document
}

func (v value) get(keys ...string) value   { return value{v.node.Get(keys...), v.doc} }
func (v value) text(keys ...string) string { return v.node.Text(keys...) }
func (v value) isSet() bool                { return v.node != nil && v.node.Type() != yamldoc.Null }
func (v value) is(kind yamldoc.Kind) bool  { return v.node != nil && v.node.Kind == kind }

// or returns v if it is set, else the other.
func (v value) or(other value) value {
	if v.isSet() {
		return v
	}
	return other
}

func (v value) key(name string) value {
	key, _ := v.node.Entry(name)
	return value{key, v.doc}
}

func (v value) items() []value {
	items := make([]value, len(v.node.Items()))
	for i, item := range v.node.Items() {
		items[i] = value{item, v.doc}
	}
	return items
}

func (v value) texts() []string {
	var texts []string
	for _, item := range v.items() {
		texts = append(texts, item.text())
	}
	return texts
}

func (v value) span() netmodel.Span {
	if v.node == nil {
		return netmodel.Span{}
	}
	return netmodel.Span{Start: v.doc.offset + v.node.Offset, End: v.doc.offset + v.doc.End(v.node)}
}

// answer reads a boolean, which may be written as a string.
func (v value) answer() netmodel.Answer {
	if !v.isSet() || v.is(yamldoc.Scalar) && v.text() == "" {
		return netmodel.Unset
	}
	switch yes, isBool := v.node.Bool(); {
	case yes || v.text() == "true":
		return netmodel.Yes
	case isBool || v.text() == "false":
		return netmodel.No
	}
	return netmodel.Unknown
}

// expect refuses a value under key that is set and has another shape: it would be read as empty, and pass.
func (v value) expect(kind yamldoc.Kind, keys ...string) error {
	for _, key := range keys {
		if got := v.get(key); got.isSet() && !got.is(kind) {
			shape := map[yamldoc.Kind]string{yamldoc.Scalar: "a single value", yamldoc.Mapping: "a mapping", yamldoc.Sequence: "a list"}[kind]
			return got.error(key + " must be " + shape)
		}
	}
	return nil
}

func (v value) error(message string) error { return errorAt(v.doc.file, v.span().Start, message) }
