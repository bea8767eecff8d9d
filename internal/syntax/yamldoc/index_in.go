package yamldoc

import (
	"strings"
	"unicode/utf8"
)

// IndexesIn is the inverse of OffsetIn, for offsets in rising order, and reads the scalar once.
// For each it returns the index in Value of the first visible character that is written at or after it.
func (d *Document) IndexesIn(n *Node, offsets []int) []int {
	at := n.Offset
	if n.Style == Block {
		at += max(0, strings.IndexAny(d.Text[at:], "\r\n"))
	} else if n.Style != Plain {
		at++
	}
	indexes := make([]int, 0, len(offsets))
	for i := 0; i < len(n.Value) && len(indexes) < len(offsets); {
		r, size := utf8.DecodeRuneInString(n.Value[i:])
		if !isBlank(r) {
			start, width := nextVisible(d.Text, at, n.Style)
			for len(indexes) < len(offsets) && offsets[len(indexes)] <= start {
				indexes = append(indexes, i)
			}
			at = start + width
		}
		i += size
	}
	for len(indexes) < len(offsets) {
		indexes = append(indexes, len(n.Value))
	}
	return indexes
}
