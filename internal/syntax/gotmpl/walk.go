package gotmpl

import (
	"slices"
	"strings"
	"text/template/parse"
)

// Walk calls visit for a node and, if that returns true, for each node in it, in the order of the source.
// It never passes a nil node, and leaves out the variables that a pipeline declares.
func Walk(node parse.Node, visit func(parse.Node) bool) {
	if isNil(node) || !visit(node) {
		return
	}
	switch n := node.(type) {
	case *parse.ListNode:
		walkEach(n.Nodes, visit)
	case *parse.PipeNode:
		walkEach(n.Cmds, visit)
	case *parse.CommandNode:
		walkEach(n.Args, visit)
	case *parse.ActionNode:
		Walk(n.Pipe, visit)
	case *parse.TemplateNode:
		Walk(n.Pipe, visit)
	case *parse.ChainNode:
		Walk(n.Node, visit)
	default:
		if b := branchOf(node); b != nil {
			walkEach([]parse.Node{b.Pipe, b.List, b.ElseList}, visit)
		}
	}
}

func walkEach[N parse.Node](nodes []N, visit func(parse.Node) bool) {
	for _, n := range nodes {
		Walk(n, visit)
	}
}

func isNil(node parse.Node) bool {
	return node == nil || node == (*parse.ListNode)(nil) || node == (*parse.PipeNode)(nil)
}

// branchOf returns the parts of an if, with or range, and nil for any other node.
func branchOf(node parse.Node) *parse.BranchNode {
	switch n := node.(type) {
	case *parse.IfNode:
		return &n.BranchNode
	case *parse.WithNode:
		return &n.BranchNode
	case *parse.RangeNode:
		return &n.BranchNode
	}
	return nil
}

// Walk walks each of the template's trees.
func (t *Template) Walk(visit func(parse.Node) bool) {
	for _, tree := range t.Trees {
		Walk(tree.Root, visit)
	}
}

// operandOf returns the one operand that a pipeline consists of, through any parentheses, or nil.
func operandOf(pipe *parse.PipeNode) parse.Node {
	if pipe == nil || len(pipe.Cmds) != 1 || len(pipe.Cmds[0].Args) != 1 {
		return nil
	}
	if inner, nested := pipe.Cmds[0].Args[0].(*parse.PipeNode); nested {
		return operandOf(inner)
	}
	return pipe.Cmds[0].Args[0]
}

func (t *Template) collect() {
	t.Walk(func(node parse.Node) bool {
		at := int(node.Position())
		switch n := node.(type) {
		case *parse.IdentifierNode:
			t.Functions = append(t.Functions, Function{Span{at, at + len(n.Ident)}, n.Ident})
		case *parse.FieldNode:
			t.Fields = append(t.Fields, Field{chainSpan(at, "."+n.Ident[0], n.Ident[1:]), "", n.Ident, n})
		case *parse.VariableNode:
			if len(n.Ident) > 1 {
				t.Fields = append(t.Fields, Field{chainSpan(at, n.Ident[0], n.Ident[1:]), n.Ident[0], n.Ident[1:], n})
			}
		case *parse.ChainNode:
			t.Fields = append(t.Fields, Field{chainSpan(at, "", n.Field), "", n.Field, n})
		case *parse.RangeNode:
			if number, is := operandOf(n.Pipe).(*parse.NumberNode); is && number.IsInt && !strings.Contains(number.Text, ".") {
				t.Features = append(t.Features, Use{t.ActionAt(at).Body, RangeInteger})
			}
		}
		return true
	})
	slices.SortStableFunc(t.Functions, func(a, b Function) int { return a.Start - b.Start })
	slices.SortStableFunc(t.Fields, func(a, b Field) int { return a.Start - b.Start })
	slices.SortStableFunc(t.Features, func(a, b Use) int { return a.Start - b.Start })
}

// SpanOf returns where a node is written: a function's name, a chain of fields, or else its whole action.
func (t *Template) SpanOf(node parse.Node) Span {
	at := int(node.Position())
	switch n := node.(type) {
	case *parse.IdentifierNode:
		return Span{at, at + len(n.Ident)}
	case *parse.FieldNode:
		return chainSpan(at, "."+n.Ident[0], n.Ident[1:])
	case *parse.VariableNode:
		return chainSpan(at, n.Ident[0], n.Ident[1:])
	}
	return t.ActionAt(at).Span
}

// chainSpan returns the span of a chain. The parser places one that has several parts at the second.
func chainSpan(at int, first string, rest []string) Span {
	if len(rest) == 0 {
		return Span{at, at + len(first)}
	}
	return Span{at - len(first), at + len("."+strings.Join(rest, "."))}
}
