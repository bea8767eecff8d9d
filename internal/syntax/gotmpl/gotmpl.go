// Package gotmpl reads Go templates without their values: what they call, which grammar they need,
// and what they can render to. All positions are byte offsets into the source.
package gotmpl

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"text/template/parse"
)

// Span is a range of the source.
type Span struct{ Start, End int }

// Template is a parsed template. Each list is in the order of the source.
type Template struct {
	Source  string
	Actions []Action
	// Error is the first parse error. With one, there are no trees, and so no Functions and Fields.
	Error *Error

	Root      *parse.Tree   // the text outside every define
	Trees     []*parse.Tree // Root, then the body of each define and block
	Functions []Function    // Go's own among them: see IsBuiltin
	Features  []Use
	Fields    []Field
}

// Function is one mention of a function.
type Function struct {
	Span

	Name string
}

// Field is a chain of field or method names: .A.B, $x.A.B or (pipeline).A.B.
type Field struct {
	Span // after a pipeline, of the names alone

	Variable string // "$" or "$x"; empty for a chain that starts at dot or at a pipeline
	Names    []string
	Node     parse.Node // a *parse.FieldNode, *parse.VariableNode or *parse.ChainNode
}

// Feature is a piece of grammar that older versions of Go lack.
type Feature string

// The features.
const (
	NewlineInAction Feature = "newline-in-action" // outside raw strings and comments
	TrimWhitespace  Feature = "trim-whitespace"   // a line break or tab, not a space, after {{- or before -}}
	Break           Feature = "break"
	Continue        Feature = "continue"
	ElseWith        Feature = "else-with"
	RangeInteger    Feature = "range-integer" // over a literal; unlike the others, it fails only when executed
)

// Use is one use of a feature. An action has at most one of each.
type Use struct {
	Span

	Feature Feature
}

// rootName names the root tree. No define is likely to take it.
const rootName = "\x00"

// Parse reads a template with the default delimiters, and takes any function name.
// A syntax error is in the result; the error is one of package limits.
func Parse(source string) (*Template, error) {
	s := scanner{source: source}
	if err := s.scan(); err != nil {
		return nil, err
	}
	t := &Template{Source: source, Actions: s.actions, Features: s.uses}
	root, defined := parse.New(rootName), map[string]*parse.Tree{}
	root.Mode = parse.SkipFuncCheck
	if _, err := root.Parse(source, "", "", defined); err != nil {
		t.Error = t.locate(err)
		return t, nil
	}
	delete(defined, rootName)
	t.Root = root
	t.Trees = append([]*parse.Tree{root}, slices.SortedFunc(maps.Values(defined), func(a, b *parse.Tree) int {
		return cmp.Or(cmp.Compare(a.Root.Pos, b.Root.Pos), cmp.Compare(a.Name, b.Name))
	})...)
	t.collect()
	return t, nil
}

// ActionAt returns the action that holds an offset, such as a node's position, or else the next one.
// Past the last it returns the zero Action.
func (t *Template) ActionAt(offset int) Action {
	if i := sort.Search(len(t.Actions), func(i int) bool { return t.Actions[i].End > offset }); i < len(t.Actions) {
		return t.Actions[i]
	}
	return Action{}
}

// IsBuiltin reports whether text/template itself defines a function.
func IsBuiltin(name string) bool { return slices.Contains(Builtins(), name) }

// Builtins returns the names of the functions that text/template itself defines.
func Builtins() []string {
	return []string{
		"and", "call", "eq", "ge", "gt", "html", "index", "js", "le", "len", "lt", "ne", "not", "or",
		"print", "printf", "println", "slice", "urlquery",
	}
}
