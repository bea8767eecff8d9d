package strict

import (
	"iter"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

const quoteIt = "YAML gives a leading !, > or * a meaning of its own; put the value in quotes"

// Keys checks that a node is a mapping with no keys but the given ones.
func (r *Reader) Keys(n *yamldoc.Node, known ...string) {
	for key := range r.Entries(n) {
		if slices.Contains(known, key.Value) {
			continue
		}
		hint := suggest.Hint(key.Value, known)
		if hint == "" {
			hint = "; the keys here are " + strings.Join(known, ", ")
		}
		r.Fail(key, "unknown key %s%s", Quote(key.Value), hint)
	}
}

// Need returns the value under a key that a mapping must have. what names the mapping, as in "a waiver".
func (r *Reader) Need(n *yamldoc.Node, what, key string) *yamldoc.Node {
	keyNode, value := n.Entry(key)
	switch {
	case keyNode == nil && n != nil:
		r.Fail(n, "%s needs the key %q", what, key)
	case keyNode != nil && value.Type() == yamldoc.Null:
		r.Fail(keyNode, "%q has no value", key)
		return nil
	}
	return value
}

// Entries yields the entries of a node that must be a mapping.
func (r *Reader) Entries(n *yamldoc.Node) iter.Seq2[*yamldoc.Node, *yamldoc.Node] {
	if r.Full() || !r.is(n, yamldoc.Mapping, "keys with values are expected here") {
		n = nil
	}
	return n.Entries()
}

// Items returns the items of a node that must be a list. None of them is empty.
func (r *Reader) Items(n *yamldoc.Node) []*yamldoc.Node {
	if r.Full() || !r.is(n, yamldoc.Sequence, "a list is expected here, with a dash before each item") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Items()), func(item *yamldoc.Node) bool {
		if item.Type() == yamldoc.Null {
			r.Fail(item, "this item is empty")
		}
		return item.Type() == yamldoc.Null
	})
}

// is reports whether a node is present and of a kind. Any other kind is a fault. So is a tag,
// because YAML reads the operator of an unquoted "!= 1.2" as one.
func (r *Reader) is(n *yamldoc.Node, kind yamldoc.Kind, expected string) bool {
	switch {
	case n.Type() == yamldoc.Null:
		return false
	case n.Kind != kind:
		r.Fail(n, "%s", expected)
		return false
	case n.Tag() != "" && n.Tag() != "!!str", kind == yamldoc.Scalar && strings.HasPrefix(r.source[r.offset(n):], "!"):
		r.Fail(n, quoteIt)
		return false
	}
	return true
}

// Prose returns free text on one line, or "" if it is absent.
func (r *Reader) Prose(n *yamldoc.Node) string {
	if !r.is(n, yamldoc.Scalar, "text is expected here; put it in quotes if it holds brackets or a colon") {
		return ""
	}
	text := strings.Join(strings.Fields(n.Value), " ")
	if text == "" {
		r.Fail(n, "the text is empty")
	}
	return text
}

// Word returns a name, a path or a version exactly as it is written, so that 1.10 does not become 1.1.
// It returns "" for an absent node. An empty value is a fault, and so is a block scalar,
// because YAML reads an unquoted ">1" as the start of one.
func (r *Reader) Word(n *yamldoc.Node) string {
	switch {
	case n == nil:
	case n.Type() != yamldoc.Null && !r.is(n, yamldoc.Scalar, "one value is expected here, not a list or keys"):
	case n.Style == yamldoc.Block:
		r.Fail(n, quoteIt)
	case strings.TrimSpace(n.Text()) == "":
		r.Fail(n, "the value is empty")
	default:
		return n.Value
	}
	return ""
}

// Parse reads a Word and converts it with parse. It returns the zero value if the word is absent or invalid.
func Parse[T any](r *Reader, n *yamldoc.Node, parse func(string) (T, error)) T {
	var zero T
	text := r.Word(n)
	if text == "" {
		return zero
	}
	value, err := parse(text)
	if err != nil {
		r.Fail(n, "%v", err)
		return zero
	}
	return value
}
