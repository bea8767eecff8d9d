// Package yamldoc parses YAML into a small tree with byte offsets, and reads it as Kubernetes does.
//
// It has two parsers. A fast one of its own reads ordinary, valid YAML. All else goes to yaml.v3, which is the
// reference for both and the source of every fault. No other package imports yaml.v3.
package yamldoc

import (
	"iter"
	"slices"
)

// Kind is the shape of a node.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota
	Mapping
	Sequence
)

// Style is how a scalar was written.
type Style uint8

// The styles.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Block // after | or >
)

// Node is a value. Aliases and merge keys are resolved, so a node may have several parents.
// Its methods accept nil, which stands for an absent value.
//
// Nodes take most of a run's memory, so a Node holds only what every scalar needs.
type Node struct {
	Kind   Kind
	Style  Style
	role   role
	Offset int    // of the first byte in the document's text, after any anchor or tag
	Value  string // a scalar's text

	content *content // nil for a scalar without a tag
	// owner is the collection in which the node is written, whatever aliases refer to it.
	// For the value of a mapping's entry it is the key, whose owner is the mapping.
	owner *Node
}

// content is what only collections and tagged nodes have.
type content struct {
	children []*Node // a sequence's items; a mapping's keys and values in turn
	tag      string
}

// role is what a node is to its owner.
type role uint8

const (
	asItem role = iota // also the root, which has no owner
	asKey
	asValue
)

// Tag returns the tag as it is written, such as "!!str". It is usually empty.
func (n *Node) Tag() string {
	if n == nil || n.content == nil {
		return ""
	}
	return n.content.tag
}

func (n *Node) children() []*Node {
	if n.content == nil {
		return nil
	}
	return n.content.children
}

// Entry returns the key and value of a mapping's entry. Of repeated keys the last counts, as in Kubernetes.
func (n *Node) Entry(key string) (keyNode, value *Node) {
	if n == nil || n.Kind != Mapping {
		return nil, nil
	}
	children := n.children()
	for i := len(children) - 2; i >= 0; i -= 2 {
		if children[i].Value == key {
			return children[i], children[i+1]
		}
	}
	return nil, nil
}

// Get follows keys through nested mappings.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		_, n = n.Entry(key)
	}
	return n
}

// Text returns the scalar under keys, or "" if it is absent, null or not a scalar.
func (n *Node) Text(keys ...string) string {
	n = n.Get(keys...)
	if n == nil || n.isNull() {
		return ""
	}
	return n.Value
}

// Items returns the items of a sequence.
func (n *Node) Items() []*Node {
	if n == nil || n.Kind != Sequence {
		return nil
	}
	return n.children()
}

// Entries yields the keys and values of a mapping.
func (n *Node) Entries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		if n == nil || n.Kind != Mapping {
			return
		}
		children := n.children()
		for i := 0; i < len(children); i += 2 {
			if !yield(children[i], children[i+1]) {
				return
			}
		}
	}
}

// Len returns the number of a sequence's items or of a mapping's entries, repeated keys included.
func (n *Node) Len() int {
	switch {
	case n == nil:
		return 0
	case n.Kind == Mapping:
		return len(n.children()) / 2
	}
	return len(n.children())
}

// EntryAt returns the key and value of a mapping's entry number i, which is below Len.
func (n *Node) EntryAt(i int) (key, value *Node) { return n.children()[2*i], n.children()[2*i+1] }

// Children yields a sequence's items, or a mapping's keys and values in turn.
func (n *Node) Children() iter.Seq[*Node] {
	if n == nil {
		return slices.Values([]*Node(nil))
	}
	return slices.Values(n.children())
}

// WithEntries returns a copy of a mapping with more keys and values, given in turn, before its own.
func (n *Node) WithEntries(keysAndValues ...*Node) *Node {
	extended := *n
	extended.content = &content{children: slices.Concat(keysAndValues, n.children()), tag: n.Tag()}
	return &extended
}

// WithoutEntry returns a copy of a mapping that lacks a key.
func (n *Node) WithoutEntry(key string) *Node {
	var kept []*Node
	for name, value := range n.Entries() {
		if name.Value != key {
			kept = append(kept, name, value)
		}
	}
	return (&Node{Kind: Mapping, Style: n.Style, Offset: n.Offset}).WithEntries(kept...)
}
