package yamldoc

import (
	"slices"
	"sort"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// ItemStep stands for any item of a sequence in a path.
const ItemStep = "[]"

// Place says what surrounds an offset.
type Place struct {
	Scalar    *Node    // the scalar that holds the offset, if any
	Path      []string // the keys from the root to Scalar, or to the last scalar before the offset
	InKey     bool
	InComment bool
}

// Locate returns the place of an offset. It is not safe for concurrent use.
func (d *Document) Locate(offset int) Place {
	var place Place
	gapStart := 0
	if n := d.lastScalar(offset); n != nil {
		if n != d.lastLocated { // finding the end of a long scalar means reading all of it
			d.lastLocated = n
			d.lastEnd = d.End(n)
		}
		place.Path = n.path()
		if isKey := n.role == asKey; offset < d.lastEnd || offset == d.lastEnd && !isKey {
			place.Scalar = n
			place.InKey = isKey
			return place
		}
		gapStart = d.lastEnd
	}
	lineStart, _ := srcmap.LineAround(d.Text, offset, 4096)
	place.InComment = strings.Contains(d.Text[max(lineStart, gapStart):offset], "#")
	return place
}

// lastScalar returns the last scalar with any text that starts at or before an offset, or nil.
func (d *Document) lastScalar(offset int) *Node {
	switch {
	case d.Root == nil:
		return nil
	case d.scalarsListed:
		return lastScalarAmong(d.scalars, offset)
	}
	return lastScalarAmong([]*Node{d.Root}, offset)
}

// lastScalarAmong searches nodes that are in the order of the text, and have no aliases below them.
func lastScalarAmong(nodes []*Node, offset int) *Node {
	for i := sort.Search(len(nodes), func(i int) bool { return nodes[i].Offset > offset }) - 1; i >= 0; i-- {
		if nodes[i].isWrittenScalar() {
			return nodes[i]
		}
		if n := lastScalarAmong(nodes[i].children(), offset); n != nil {
			return n
		}
	}
	return nil
}

// isWrittenScalar reports whether the node is a scalar with any text, which an empty value has not.
func (n *Node) isWrittenScalar() bool { return n.Kind == Scalar && (n.Value != "" || n.Style != Plain) }

// path returns the keys that lead to where the node is written.
func (n *Node) path() []string {
	var path []string
	for ; n.owner != nil; n = n.owner {
		switch {
		case n.role == asItem:
			path = append(path, ItemStep)
		case n.role == asKey && !isMergeKey(n):
			path = append(path, n.Value)
		}
	}
	slices.Reverse(path)
	return path
}
