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

	scalars     []*Node // those with text, in the order in which they are written
	lastLocated *Node
	lastEnd     int
}

// Duplicate is a key that its mapping already has.
type Duplicate struct {
	Mapping, First, Repeat *Node
}

// Parse reads the first document of text; see Split for files with several.
// Invalid YAML is reported in Document.Fault. The only errors are those of package limits.
func Parse(text string) (*Document, error) {
	doc := &Document{Text: text}
	readable, isJSON := withYAMLEscapes(text)
	root, failure := decode(readable)
	switch {
	case failure != nil && strings.Contains(failure.problem, "exceeded max depth"):
		return nil, limits.ErrNesting
	case failure != nil:
		doc.Fault = failure.fault(readable)
		return doc, nil
	case root == nil:
		return doc, nil
	}
	c := converter{doc: doc, lines: newLineTable(text), isJSON: isJSON}
	converted, err := c.convert(root, 1)
	if err != nil {
		return nil, err
	}
	if doc.Fault == nil && converted.Type() != Null {
		doc.Root = converted
	}
	return doc, nil
}

// decode returns the root of the first document, or nil if there is none.
func decode(text string) (*yaml.Node, *failure) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	switch err := decoder.Decode(&document); {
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
	case err != nil:
		return nil, failureOf(decoder, err)
	}
	return nil, &failure{problem: hiddenSeparator, at: mark{rest.Line - 1, rest.Column - 1}, byteOffset: -1}
}

var jsonEscape = regexp.MustCompile(`\\(u[dD][89a-fA-F]..|.)`)

// withYAMLEscapes replaces the two JSON escapes that yaml.v3 rejects by escapes of the same length, so offsets stay right.
// \/ becomes \a, which JSON does not have, so the converter can turn it back. A surrogate becomes U+FFFD.
func withYAMLEscapes(text string) (readable string, changed bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !strings.Contains(text, `\`) || !json.Valid([]byte(text)) {
		return text, false
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		switch {
		case escape == `\/`:
			return `\a`
		case len(escape) == len(`\ufffd`):
			return `\ufffd`
		}
		return escape
	}), true
}
