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
	if !d.scalarsListed {
		d.scalarsListed = true
		d.listScalars(d.Root)
	}
	var place Place
	gapStart := 0
	if i := sort.Search(len(d.scalars), func(i int) bool { return d.scalars[i].Offset > offset }) - 1; i >= 0 && d.Root != nil {
		n := d.scalars[i]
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

// listScalars walks a tree that has no aliases.
func (d *Document) listScalars(n *Node) {
	if n == nil {
		return
	}
	if n.isWrittenScalar() {
		d.scalars = append(d.scalars, n)
	}
	for _, child := range n.children() {
		d.listScalars(child)
	}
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
