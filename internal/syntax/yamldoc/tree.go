package yamldoc

import (
	"sync/atomic"

	"github.com/compatctl/compatctl/internal/limits"
)

// Budget counts the nodes of all documents that one run keeps, against limits.Nodes. The zero value is ready for use,
// also by several goroutines.
type Budget struct{ used atomic.Int64 }

// nodesPerDocument is what a document costs a run beside its nodes, even if it is empty or equal to another.
const nodesPerDocument = 8

// AddDocuments counts documents that the run keeps, and fails if it has no room for them.
func (b *Budget) AddDocuments(count int) error {
	if b.used.Add(int64(count)*nodesPerDocument) > limits.Nodes {
		return limits.ErrNodes
	}
	return nil
}

// tree allocates the nodes of one document, for both parsers.
type tree struct {
	doc    *Document
	budget *Budget

	spareNodes    []Node
	spareContents []content
	spareChildren []*Node
	nodes         int  // made so far
	charged       int  // how many of them the budget knows of
	exhausted     bool // the budget has run out
}

// Nodes and lists of children are allocated in batches, of about what the rest of the text will need.
const (
	bytesPerNode       = 24  // more than in most documents, so that little of the last batch is wasted
	largestBatch       = 255 // with the allocator's header, 256 would fall into the next size class
	nodesPerCollection = 8
)

func (t *tree) batchSize(offset int) int {
	return min((len(t.doc.Text)-offset)/bytesPerNode+4, largestBatch)
}

// newNode returns an empty plain scalar at offset, or nil if the budget has run out.
func (t *tree) newNode(offset int) *Node {
	if len(t.spareNodes) == 0 {
		if !t.charge() {
			return nil
		}
		t.spareNodes = make([]Node, t.batchSize(offset))
	}
	n := &t.spareNodes[0]
	t.spareNodes = t.spareNodes[1:]
	t.nodes++
	n.Offset = offset
	return n
}

// newContent returns the content of a node with that many children.
func (t *tree) newContent(children int) *content {
	if len(t.spareContents) == 0 {
		t.spareContents = make([]content, t.batchSize(0)/nodesPerCollection+1)
	}
	c := &t.spareContents[0]
	t.spareContents = t.spareContents[1:]
	c.children = t.newChildren(children)
	return c
}

// newChildren returns a list of that length, which has no room to be appended to.
func (t *tree) newChildren(length int) []*Node {
	switch {
	case length == 0:
		return nil
	case length > largestBatch/4:
		return make([]*Node, length)
	case length > len(t.spareChildren):
		t.spareChildren = make([]*Node, max(length, t.batchSize(0)))
	}
	children := t.spareChildren[:length:length]
	t.spareChildren = t.spareChildren[length:]
	return children
}

// charge tells the budget of the new nodes, and reports whether it has room for them.
func (t *tree) charge() bool {
	t.exhausted = t.budget.used.Add(int64(t.nodes-t.charged)) > limits.Nodes
	t.charged = t.nodes
	return !t.exhausted
}

// refund gives back the nodes of a tree that is dropped.
func (t *tree) refund() { t.budget.used.Add(int64(-t.charged)) }

// findDuplicates notes the repeated keys of a mapping.
func (t *tree) findDuplicates(mapping *Node) {
	if hasRisingKeys(mapping) {
		return
	}
	seen := make(map[string]*Node, 8)
	for i := 0; i < len(mapping.children()); i += 2 {
		switch key := mapping.children()[i]; {
		case key.Kind != Scalar, isMergeKey(key):
		case seen[key.Value] != nil:
			t.doc.Duplicates = append(t.doc.Duplicates, Duplicate{mapping, seen[key.Value], key})
		default:
			seen[key.Value] = key
		}
	}
}

// hasRisingKeys reports whether the keys are sorted and distinct, as generators write them.
func hasRisingKeys(mapping *Node) bool {
	for i := 2; i < len(mapping.children()); i += 2 {
		if mapping.children()[i-2].Value >= mapping.children()[i].Value {
			return false
		}
	}
	return true
}
