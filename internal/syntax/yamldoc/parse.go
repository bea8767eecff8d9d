package yamldoc

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/compatctl/compatctl/internal/limits"
)

// Document is one parsed document.
type Document struct {
	Text       string
	Root       *Node // nil if the document is empty or has a Fault
	Fault      *Fault
	Duplicates []Duplicate

	scalars       []*Node // those with text, in the order in which they are written
	scalarsListed bool    // false for the fast parser, whose tree is in that order itself
	lastLocated   *Node
	lastEnd       int
}

// Duplicate is a key that its mapping already has.
type Duplicate struct {
	Mapping, First, Repeat *Node
}

// Parse reads the first document of text; see Split for files with several.
// Invalid YAML is reported in Document.Fault. The only errors are those of package limits.
//
// A caller that keeps the documents of many files uses one Budget for all of them.
func Parse(text string) (*Document, error) { return new(Budget).Parse(text) }

// Parse is the package's Parse, and fails once the budget's documents have too many nodes together.
func (b *Budget) Parse(text string) (*Document, error) {
	if doc, err := b.parseFast(text); doc != nil || err != nil {
		return doc, err
	}
	return b.parseFully(text)
}

// parseFast returns neither a document nor an error if the text needs yaml.v3.
func (b *Budget) parseFast(text string) (*Document, error) {
	doc := &Document{Text: text}
	p := fastParser{tree: tree{doc: doc, budget: b}, text: text, open: make([]*Node, 0, 32)}
	root, ok := p.document()
	switch {
	case p.exhausted, ok && !p.charge():
		return nil, limits.ErrNodes
	case !ok:
		p.refund()
		return nil, nil
	}
	doc.Root = root
	return doc, nil
}

// parseFully parses with yaml.v3.
func (b *Budget) parseFully(text string) (*Document, error) {
	defer waitForTurn(text)()
	doc := &Document{Text: text, scalarsListed: true}
	readable, hasSlashes := withYAMLEscapes(text)
	root, failure := decode(readable)
	switch {
	case failure != nil && failure.problem == tooManyTokens:
		return nil, limits.ErrDocumentNodes
	case failure != nil && strings.Contains(failure.problem, "exceeded max depth"):
		return nil, limits.ErrNesting
	case failure != nil:
		doc.Fault = failure.fault(readable)
		return doc, nil
	case root == nil:
		return doc, nil
	}
	c := converter{tree: tree{doc: doc, budget: b}, lines: newLineTable(text), hasSlashes: hasSlashes}
	converted, err := c.convert(root, 1)
	if err != nil {
		return nil, err
	}
	if !c.charge() {
		return nil, limits.ErrNodes
	}
	if doc.Fault == nil && converted.Type() != Null {
		doc.Root = converted
	}
	return doc, nil
}

// decode returns the root of the first document, or nil if there is none.
func decode(text string) (*yaml.Node, *failure) {
	var document yaml.Node
	decoder, guard := newDecoder(text)
	switch err := decoder.Decode(&document); {
	case guard.exceeded:
		return nil, &failure{problem: tooManyTokens}
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, failureOf(decoder, err)
	}
	// Clients read one document from each chunk and silently drop the rest, so more content in this chunk is a fault.
	var rest yaml.Node
	switch err := decoder.Decode(&rest); {
	case errors.Is(err, io.EOF), err == nil && rest.Content[0].Tag == "!!null", len(Split(text)) > 1:
		return document.Content[0], nil
	case guard.exceeded:
		return nil, &failure{problem: tooManyTokens}
	case err != nil:
		return nil, failureOf(decoder, err)
	}
	return nil, &failure{problem: hiddenSeparator, at: mark{rest.Line - 1, rest.Column - 1}, byteOffset: -1}
}

var jsonEscape = regexp.MustCompile(`\\(u[dD][89a-fA-F]..|.)`)

// withYAMLEscapes replaces the two JSON escapes that yaml.v3 rejects by escapes of the same length, so offsets stay right.
// \/ becomes \a, which JSON does not have, so the converter can turn it back. A surrogate becomes U+FFFD.
func withYAMLEscapes(text string) (readable string, hasSlashes bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !strings.Contains(text, `\`) || !json.Valid([]byte(text)) {
		return text, false
	}
	readable = jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		switch {
		case escape == `\/`:
			hasSlashes = true
			return `\a`
		case len(escape) == len(`\ufffd`):
			return `\ufffd`
		}
		return escape
	})
	return readable, hasSlashes
}
