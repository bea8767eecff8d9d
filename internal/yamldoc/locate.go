package yamldoc

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/srcmap"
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

// index lists the scalars in the order of the text. It is built when first needed.
type index struct {
	once    sync.Once
	scalars []indexed
}

type indexed struct {
	node  *Node
	path  *step
	end   int // 0 until it is needed
	isKey bool
}

type step struct {
	name   string
	parent *step
}

// Locate returns the place of an offset. It is not safe for concurrent use.
func (d *Document) Locate(offset int) Place {
	d.index.once.Do(func() {
		d.index.add(d.Root, nil, false)
		slices.SortStableFunc(d.index.scalars, func(a, b indexed) int { return a.node.Offset - b.node.Offset })
	})
	var place Place
	scalars, gapStart := d.index.scalars, 0
	if i := sort.Search(len(scalars), func(i int) bool { return scalars[i].node.Offset > offset }) - 1; i >= 0 {
		s := &scalars[i]
		if s.end == 0 {
			s.end = d.End(s.node)
		}
		for step := s.path; step != nil; step = step.parent {
			place.Path = append(place.Path, step.name)
		}
		slices.Reverse(place.Path)
		if offset < s.end || offset == s.end && !s.isKey {
			place.Scalar, place.InKey = s.node, s.isKey
			return place
		}
		gapStart = s.end
	}
	lineStart, _ := srcmap.LineAround(d.Text, offset, 4096)
	place.InComment = strings.Contains(d.Text[max(lineStart, gapStart):offset], "#")
	return place
}

func (x *index) add(n *Node, path *step, isKey bool) {
	switch {
	case n == nil:
	case n.Kind == Scalar:
		if n.Value != "" || n.Style != Plain {
			x.scalars = append(x.scalars, indexed{node: n, path: path, isKey: isKey})
		}
	case n.Kind == Sequence:
		items := &step{ItemStep, path}
		for _, item := range n.Children {
			x.add(item, items, false)
		}
	default:
		for key, value := range n.Entries() {
			entry := &step{key.Value, path}
			x.add(key, entry, true)
			x.add(value, entry, false)
		}
	}
}
