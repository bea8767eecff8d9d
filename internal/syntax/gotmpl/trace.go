package gotmpl

import (
	"slices"
	"text/template/parse"
)

// Trace is what a template computes, with each variable and dot replaced by what it stands for.
type Trace struct {
	Chains []*Expr // each chain of fields that is written out
	Calls  []*Expr // each call, and each template action as a call of "template"
	Scopes []*Scope
	// Infix holds each parenthesis that is given arguments as if it were a function: (a) and (b).
	Infix []Span
}

// Expr is a value. With none of Path, Func and Literal, nothing is known about it.
type Expr struct {
	Span

	// Path leads to the value from the data of its file or define. It is empty, but not nil, for that data.
	Path    []string
	Written int // how many names at the end of Path are written at Span
	Func    string
	Args    []*Expr    // with the value that is piped in, last
	Literal parse.Node // a string, number, boolean or nil
	Scope   *Scope
	Bound   bool // a variable holds it, so set may have changed it since
}

// Scope is a stretch of a template that is executed as a whole, or not at all.
type Scope struct {
	Span // of the action that opens it

	Parent  *Scope // nil for the whole of a file or define
	Define  string // empty outside every define
	Keyword string // if, with or range; "and" or "or" for an argument that may be passed over
	Subject *Expr  // what the keyword tests or ranges over
}

// Text returns the value of a string literal.
func (e *Expr) Text() (text string, isString bool) {
	if s, is := e.Literal.(*parse.StringNode); is {
		return s.Text, true
	}
	return "", false
}

// IsNil reports whether the value is the literal nil.
func (e *Expr) IsNil() bool {
	_, is := e.Literal.(*parse.NilNode)
	return is
}

// Is reports whether the value is the one at a path.
func (e *Expr) Is(path ...string) bool { return e.Path != nil && slices.Equal(e.Path, path) }

// longestPath keeps variables that are defined through each other from costing more than their text.
const longestPath = 32

// Trace follows the template's variables. It is empty for a template with an Error.
func (t *Template) Trace() *Trace {
	r := tracer{template: t, trace: &Trace{}}
	for _, tree := range t.Trees {
		r.scope, r.dot = &Scope{}, &Expr{Path: []string{}}
		if tree != t.Root {
			r.scope.Define = tree.Name
		}
		r.variables = map[string]*Expr{"$": r.dot}
		r.list(tree.Root)
	}
	return r.trace
}

type tracer struct {
	template  *Template
	trace     *Trace
	scope     *Scope
	dot       *Expr
	variables map[string]*Expr
	shadowed  []binding
}

type binding struct {
	name  string
	value *Expr
}

func (r *tracer) list(list *parse.ListNode) {
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			r.bind(n.Pipe, r.pipe(n.Pipe))
		case *parse.TemplateNode:
			name := &Expr{Literal: &parse.StringNode{Text: n.Name}}
			r.call("template", r.template.ActionAt(int(n.Pos)).Body, []*Expr{name, r.pipe(n.Pipe)})
		case *parse.IfNode:
			r.branch("if", &n.BranchNode)
		case *parse.WithNode:
			r.branch("with", &n.BranchNode)
		case *parse.RangeNode:
			r.branch("range", &n.BranchNode)
		}
	}
}

func (r *tracer) branch(keyword string, b *parse.BranchNode) {
	outer, dot, depth := r.scope, r.dot, len(r.shadowed)
	subject := r.pipe(b.Pipe)
	inner := subject
	if keyword == "range" {
		inner = &Expr{}
	}
	r.bind(b.Pipe, inner)
	if keyword != "if" {
		r.dot = inner
	}
	r.scope = &Scope{Span: r.template.ActionAt(int(b.Pos)).Body, Parent: outer, Define: outer.Define, Keyword: keyword, Subject: subject}
	r.trace.Scopes = append(r.trace.Scopes, r.scope)
	r.list(b.List)
	r.dot = dot
	if b.ElseList != nil {
		r.scope = &Scope{Parent: outer, Define: outer.Define, Keyword: keyword, Subject: subject}
		r.list(b.ElseList)
	}
	for _, old := range slices.Backward(r.shadowed[depth:]) {
		r.variables[old.name] = old.value
	}
	r.scope, r.shadowed = outer, r.shadowed[:depth]
}

// bind forgets a variable that is assigned again, since its value then depends on the branches taken.
func (r *tracer) bind(pipe *parse.PipeNode, value *Expr) {
	for _, variable := range pipe.Decl {
		name := variable.Ident[0]
		if pipe.IsAssign {
			r.variables[name] = nil
		} else {
			r.shadowed = append(r.shadowed, binding{name, r.variables[name]})
			r.variables[name] = value
			value.Bound = true
		}
	}
}

func (r *tracer) pipe(pipe *parse.PipeNode) *Expr {
	if pipe == nil || len(pipe.Cmds) == 0 {
		return &Expr{}
	}
	var piped *Expr
	for _, command := range pipe.Cmds {
		piped = r.command(command, piped)
	}
	return piped
}

func (r *tracer) command(command *parse.CommandNode, piped *Expr) *Expr {
	function, isCall := command.Args[0].(*parse.IdentifierNode)
	var args []*Expr
	outer := r.scope
	for i, arg := range command.Args[1:] {
		if i == 1 && isCall && (function.Ident == "and" || function.Ident == "or") {
			r.scope = &Scope{Parent: outer, Define: outer.Define, Keyword: function.Ident, Subject: args[0]}
		}
		args = append(args, r.operand(arg))
	}
	r.scope = outer
	if piped != nil {
		args = append(args, piped)
	}
	if isCall {
		return r.call(function.Ident, Span{int(function.Pos), int(function.Pos) + len(function.Ident)}, args)
	}
	value := r.operand(command.Args[0])
	if len(args) == 0 {
		return value
	}
	if _, isParenthesis := command.Args[0].(*parse.PipeNode); isParenthesis {
		r.trace.Infix = append(r.trace.Infix, r.template.ActionAt(int(command.Pos)).Body)
	}
	return &Expr{}
}

func (r *tracer) call(name string, at Span, args []*Expr) *Expr {
	e := &Expr{Span: at, Func: name, Args: args, Scope: r.scope}
	r.trace.Calls = append(r.trace.Calls, e)
	return e
}

func (r *tracer) operand(node parse.Node) *Expr {
	at := int(node.Position())
	switch n := node.(type) {
	case *parse.PipeNode:
		return r.pipe(n)
	case *parse.IdentifierNode:
		return r.call(n.Ident, Span{at, at + len(n.Ident)}, nil)
	case *parse.DotNode:
		return r.dot
	case *parse.FieldNode:
		return r.chain(r.dot, n.Ident, chainSpan(at, "."+n.Ident[0], n.Ident[1:]))
	case *parse.VariableNode:
		return r.chain(r.variables[n.Ident[0]], n.Ident[1:], chainSpan(at, n.Ident[0], n.Ident[1:]))
	case *parse.ChainNode:
		return r.chain(r.operand(n.Node), n.Field, chainSpan(at, "", n.Field))
	}
	return &Expr{Span: Span{at, at + len(node.String())}, Literal: detached(node), Scope: r.scope}
}

// detached returns a copy of a literal that does not keep its whole tree in memory.
func detached(literal parse.Node) parse.Node {
	switch n := literal.(type) {
	case *parse.StringNode:
		return &parse.StringNode{Text: n.Text}
	case *parse.NumberNode:
		return &parse.NumberNode{IsInt: n.IsInt, Text: n.Text}
	case *parse.BoolNode:
		return &parse.BoolNode{True: n.True}
	}
	return &parse.NilNode{}
}

// Unknown starts the Path of a chain whose base could not be followed.
const Unknown = "?"

func (r *tracer) chain(base *Expr, names []string, at Span) *Expr {
	if base == nil {
		base = &Expr{}
	}
	if len(names) == 0 {
		return base
	}
	path := base.Path
	if path == nil || len(path) > longestPath {
		path = []string{Unknown}
	}
	e := &Expr{Span: at, Path: slices.Concat(path, names), Written: len(names), Scope: r.scope}
	r.trace.Chains = append(r.trace.Chains, e)
	return e
}
