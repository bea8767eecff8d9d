package yamldoc

import (
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
)

// fastParser reads the YAML that generators and most people write: block and flow collections, scalars of every
// style, and comments. It builds the tree directly, and most values are slices of the text.
//
// It never reports a fault. At anything invalid or unusual (an anchor, a tag, a merge key, an explicit key, a tab
// between tokens, a CR) a method returns nil, and Parse gives the whole text to yaml.v3. For what it does read, it must
// build the tree that yaml.v3 would; fast_test.go compares the two.
//
// A method that reads a node in block context leaves the parser at the first token of a later line.
type fastParser struct {
	tree

	text      string
	at        int     // the next byte to read
	lineStart int     // of the line that holds at
	open      []*Node // the children so far of all unfinished collections
	scratch   []byte  // for values that are not a slice of the text
}

const (
	// endOfText is the column of the end of the text, and the indentation around the root.
	endOfText = -1
	// longestKey is safely below the 1,024 characters within which YAML needs the colon of a key.
	longestKey = 1000
)

// document returns the root, which is nil for an empty document, and whether the parser could read the text.
func (p *fastParser) document() (root *Node, ok bool) {
	if !hasOnlyCommonCharacters(p.text) {
		return nil, false
	}
	if p.skipToToken(); p.column() == endOfText {
		return nil, true
	}
	root = p.value(endOfText, 1, true)
	return root, root != nil && root.Kind != Scalar && p.column() == endOfText
}

// value reads the node at the current token. indent is the column of the collection around it. A block collection
// can start at the start of a line or after a dash, and not after a key.
func (p *fastParser) value(indent, depth int, blockAllowed bool) *Node {
	if depth > limits.Nesting {
		return nil
	}
	switch p.peek() {
	case '|', '>':
		return p.blockScalar(indent)
	case '[', '{':
		return p.endLine(p.flowValue(depth))
	}
	if p.atDash() {
		if !blockAllowed {
			return nil
		}
		return p.sequence(depth)
	}
	column := p.column()
	n := p.scalar(&blockStops)
	switch {
	case n == nil:
		return nil
	case p.peek() == ':' && blockAllowed:
		return p.mapping(n, column, depth)
	case n.Style == Plain:
		return p.endLine(p.continuePlain(n, indent))
	}
	return p.endLine(n)
}

// mapping reads a block mapping whose first key has been read.
func (p *fastParser) mapping(key *Node, column, depth int) *Node {
	n := p.newNode(key.Offset)
	if n == nil {
		return nil
	}
	n.Kind = Mapping
	first := len(p.open)
	for {
		if !p.isKey(key) || !p.isSeparator(p.at+1) {
			return nil
		}
		value := p.afterIndicator(column, depth+1, true)
		if value == nil {
			return nil
		}
		p.addEntry(n, key, value)
		switch next := p.column(); {
		case next < column:
			return p.finish(n, first)
		case next > column:
			return nil
		}
		key = p.scalar(&blockStops)
	}
}

// sequence reads a block sequence from its first dash.
func (p *fastParser) sequence(depth int) *Node {
	n := p.newNode(p.at)
	if n == nil {
		return nil
	}
	n.Kind = Sequence
	first := len(p.open)
	for column := p.column(); p.column() == column && p.atDash(); {
		item := p.afterIndicator(column, depth+1, false)
		if item == nil || p.column() > column {
			return nil
		}
		item.owner = n
		p.open = append(p.open, item)
	}
	return p.finish(n, first)
}

// afterIndicator reads the colon of a key or the dash of an item, and the value after it, which may be empty.
func (p *fastParser) afterIndicator(column, depth int, isColon bool) *Node {
	p.at++
	emptyAt, line := p.at, p.lineStart
	p.skipToToken()
	switch next := p.column(); {
	case next > column:
		return p.value(column, depth, !isColon || p.lineStart != line)
	case next == column && isColon && p.atDash(): // a key's list need not be indented
		return p.value(column, depth, true)
	}
	return p.newNode(emptyAt)
}

// flowValue reads a node inside brackets, or the outermost brackets, and stops right after it.
func (p *fastParser) flowValue(depth int) *Node {
	kind, closing := Sequence, byte(']')
	switch p.peek() {
	case '[':
	case '{':
		kind, closing = Mapping, '}'
	default:
		return p.scalar(&flowStops)
	}
	n := p.newNode(p.at)
	if n == nil || depth > limits.Nesting {
		return nil
	}
	n.Kind = kind
	first := len(p.open)
	p.at++
	for p.skipToToken(); p.peek() != closing; p.skipToToken() {
		if !p.flowMember(n, depth+1) {
			return nil
		}
		if p.skipToToken(); p.peek() == ',' {
			p.at++
		} else if p.peek() != closing {
			return nil
		}
	}
	p.at++
	return p.finish(n, first)
}

// flowMember reads one item or entry of a flow collection.
func (p *fastParser) flowMember(n *Node, depth int) bool {
	member := p.flowValue(depth)
	if member == nil {
		return false
	}
	if n.Kind == Sequence {
		member.owner = n
		p.open = append(p.open, member)
		return true
	}
	if !p.isKey(member) {
		return false
	}
	p.at++
	p.skipToToken()
	value := p.flowValue(depth)
	if value != nil {
		p.addEntry(n, member, value)
	}
	return value != nil
}

// isKey reports whether the node that was just read is an ordinary key, and the parser is at its colon.
func (p *fastParser) isKey(n *Node) bool {
	return n != nil && n.Kind == Scalar && p.peek() == ':' && n.Offset >= p.lineStart && p.at-n.Offset <= longestKey && !isMergeKey(n)
}

func (p *fastParser) addEntry(mapping, key, value *Node) {
	key.owner, key.role = mapping, asKey
	value.owner, value.role = key, asValue
	p.open = append(p.open, key, value)
}

// finish gives a collection its children, which are the open nodes from index first on.
func (p *fastParser) finish(n *Node, first int) *Node {
	n.content = p.newContent(len(p.open) - first)
	copy(n.content.children, p.open[first:])
	p.open = p.open[:first]
	if n.Kind == Mapping {
		p.findDuplicates(n)
	}
	return n
}

// endLine returns n if only a comment follows it on its line, and moves to the next token.
func (p *fastParser) endLine(n *Node) *Node {
	line := p.lineStart
	if p.skipToToken(); p.lineStart == line && p.at < len(p.text) {
		return nil
	}
	return n
}

// skipToToken skips spaces, line breaks and comments.
func (p *fastParser) skipToToken() {
	for {
		p.at = skipSpaces(p.text, p.at)
		switch p.peek() {
		case '#':
			p.at = lineEnd(p.text, p.at)
		case '\n':
			p.at++
			p.lineStart = p.at
		default:
			return
		}
	}
}

// peek returns the next byte, or 0 at the end of the text.
func (p *fastParser) peek() byte { return p.byteAt(p.at) }

func (p *fastParser) byteAt(offset int) byte {
	if offset < len(p.text) {
		return p.text[offset]
	}
	return 0
}

// column counts bytes, which is right where it matters: after indentation and dashes.
func (p *fastParser) column() int {
	if p.at == len(p.text) {
		return endOfText
	}
	return p.at - p.lineStart
}

func (p *fastParser) atDash() bool { return p.peek() == '-' && p.isSeparator(p.at+1) }

// isSeparator reports whether white space or the end of the text is at offset.
func (p *fastParser) isSeparator(offset int) bool {
	b := p.byteAt(offset)
	return b == ' ' || b == '\n' || b == '\t' || b == 0
}

// atDocumentMarker reports whether the parser is at the start of a line that may start or end a document.
func (p *fastParser) atDocumentMarker() bool {
	return p.at == p.lineStart && (strings.HasPrefix(p.text[p.at:], "---") || strings.HasPrefix(p.text[p.at:], "..."))
}
