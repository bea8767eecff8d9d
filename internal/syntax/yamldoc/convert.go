package yamldoc

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/compatctl/compatctl/internal/limits"
)

// converter turns yaml.v3's tree into ours. It limits the size and depth of the tree with its aliases expanded,
// so that any later walk of the tree is safe.
type converter struct {
	tree

	lines               *lineTable
	hasSlashes          bool // see withYAMLEscapes
	anchors             map[*yaml.Node]anchored
	count               int // nodes so far, counting those behind each alias
	aliased             int
	bytes, aliasedBytes int // the same for the text of scalars
	deepest             int
}

type anchored struct {
	node                *Node
	size, bytes, height int
}

func (c *converter) convert(from *yaml.Node, depth int) (*Node, error) {
	if depth > limits.Nesting+1 {
		return nil, limits.ErrNesting
	}
	if from.Kind == yaml.AliasNode {
		return c.resolve(from.Alias, depth)
	}
	countBefore, deepestBefore := c.count, c.deepest
	bytesBefore := c.bytes
	c.count++
	c.bytes += len(from.Value)
	c.deepest = depth
	n := c.copyOf(from)
	switch {
	case n == nil:
		return nil, limits.ErrNodes
	case c.nodes > limits.DocumentNodes:
		return nil, limits.ErrDocumentNodes
	}
	for i, child := range from.Content {
		converted, err := c.convert(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.content.children[i] = converted
		if child.Kind == yaml.AliasNode {
			continue // the node keeps the owner under which it is written
		}
		switch {
		case n.Kind != Mapping:
			converted.owner = n
		case i%2 == 0:
			converted.owner, converted.role = n, asKey
		default:
			key := n.content.children[i-1]
			if from.Content[i-1].Kind == yaml.AliasNode { // that key's owner is elsewhere
				key = &Node{Style: key.Style, Value: key.Value, owner: n, role: asKey}
			}
			converted.owner, converted.role = key, asValue
		}
	}
	switch {
	case n.Kind == Mapping:
		c.checkKeys(n)
	case n.isWrittenScalar():
		c.doc.scalars = append(c.doc.scalars, n)
	}
	if from.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[*yaml.Node]anchored{}
		}
		c.anchors[from] = anchored{n, c.count - countBefore, c.bytes - bytesBefore, c.deepest - depth}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return n, nil
}

func (c *converter) resolve(anchor *yaml.Node, depth int) (*Node, error) {
	target, finished := c.anchors[anchor]
	c.count += target.size
	c.aliased += target.size
	c.bytes += target.bytes
	c.aliasedBytes += target.bytes
	c.deepest = max(c.deepest, depth+target.height)
	switch {
	case !finished:
		return nil, limits.ErrAliasCycle
	case c.aliased > min(limits.AliasedNodes, limits.AliasRatio*(c.count-c.aliased)):
		return nil, limits.ErrAliasedNodes
	case c.aliasedBytes > limits.FileBytes:
		return nil, limits.ErrAliasedBytes
	case c.deepest > limits.Nesting+1:
		return nil, limits.ErrNesting
	}
	return target.node, nil
}

// copyOf returns a node like from, with room for its children, or nil if the budget has run out.
func (c *converter) copyOf(from *yaml.Node) *Node {
	n := c.newNode(c.lines.offset(from.Line-1, from.Column-1))
	if n == nil {
		return nil
	}
	n.Value = from.Value
	isTagged := from.Style&yaml.TaggedStyle != 0
	if isTagged || from.Kind != yaml.ScalarNode {
		n.content = c.newContent(len(from.Content))
	}
	if isTagged {
		n.content.tag = from.Tag
	}
	if from.Kind == yaml.ScalarNode && (n.Tag() != "" || from.Anchor != "") && (from.Value != "" || from.Style&^yaml.TaggedStyle != 0) {
		n.Offset = afterProperties(c.doc.Text, n.Offset)
	}
	switch {
	case from.Kind == yaml.MappingNode:
		n.Kind = Mapping
	case from.Kind == yaml.SequenceNode:
		n.Kind = Sequence
	case from.Style&yaml.SingleQuotedStyle != 0:
		n.Style = SingleQuoted
	case from.Style&yaml.DoubleQuotedStyle != 0:
		n.Style = DoubleQuoted
	case from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = Block
	}
	if c.hasSlashes {
		n.Value = strings.ReplaceAll(n.Value, "\a", "/")
	}
	return n
}

// afterProperties skips the anchor and tag at offset.
func afterProperties(text string, offset int) int {
	rest := text[offset:]
	for strings.HasPrefix(rest, "&") || strings.HasPrefix(rest, "!") {
		rest = strings.TrimLeft(rest[max(1, strings.IndexAny(rest, blanks)):], blanks)
	}
	return len(text) - len(rest)
}

// checkKeys notes repeated keys and keys that JSON cannot have, and resolves merge keys.
func (c *converter) checkKeys(mapping *Node) {
	c.findDuplicates(mapping)
	merges := false
	for key := range mapping.Entries() {
		if key.Kind != Scalar {
			c.fail(mapping, "a key is itself a mapping or a list, as happens with an unquoted {{ … }}")
		}
		merges = merges || isMergeKey(key)
	}
	if merges {
		c.merge(mapping)
	}
}

func isMergeKey(key *Node) bool { return key.Value == "<<" && key.Style == Plain }

// merge replaces each << entry by the merged entries whose keys the mapping does not already have.
func (c *converter) merge(mapping *Node) {
	var entries, sources []*Node
	has := map[string]bool{}
	for key, value := range mapping.Entries() {
		switch {
		case !isMergeKey(key):
			entries = append(entries, key, value)
			has[key.Value] = true
		case value.Kind == Sequence:
			sources = append(sources, value.children()...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		if source.Kind != Mapping {
			c.fail(source, BadMerge)
		}
		for key, value := range source.Entries() {
			if !has[key.Value] {
				entries = append(entries, key, value)
				has[key.Value] = true
			}
		}
	}
	mapping.content.children = entries
}

func (c *converter) fail(at *Node, message string) {
	if c.doc.Fault == nil {
		c.doc.Fault = &Fault{at.Offset, message}
	}
}
