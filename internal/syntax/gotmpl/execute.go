package gotmpl

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Shape is what an action may print.
type Shape uint8

// The shapes.
const (
	WordOrNothing Shape = iota
	Word                // never empty, as with a default
	Block               // any number of lines
)

// flow says how a list of nodes was left.
type flow uint8

const (
	finished flow = iota
	continued
	broken
)

// execution makes one rendering.
type execution struct {
	*renderer

	assumed     *assumptions
	number      int // of the rendering
	out         srcmap.Builder
	midLine     bool
	work        int // bytes written and nodes visited
	variables   map[string][]value
	declared    []string
	path        *goal
	versionMask uint64 // the versions in which path can be taken
	passes      symbol // of the loops that are running
	repeating   bool   // one of them is in its second pass
	calling     []string
}

func (e *execution) variable(name string) value {
	if values := e.variables[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return unknown(rootSymbol.named(name)) // declared in the other arm of a branch
}

func (e *execution) bind(name string, v value, assign bool) {
	if values := e.variables[name]; assign && len(values) > 0 {
		values[len(values)-1] = v
		return
	}
	e.variables[name] = append(e.variables[name], v)
	e.declared = append(e.declared, name)
}

// forget ends the scope of all but the first count variables.
func (e *execution) forget(count int) {
	for _, name := range e.declared[count:] {
		e.variables[name] = e.variables[name][:len(e.variables[name])-1]
	}
	e.declared = e.declared[:count]
}

func (e *execution) list(list *parse.ListNode, dot value) flow {
	if list == nil {
		return finished
	}
	for _, node := range list.Nodes {
		e.work += nodeWork
		if e.work > renderingWork {
			return broken
		}
		if left := e.node(node, dot); left != finished {
			return left
		}
	}
	return finished
}

func (e *execution) node(node parse.Node, dot value) flow {
	switch n := node.(type) {
	case *parse.TextNode:
		start, end := int(n.Pos), int(n.Pos)+len(n.Text)
		e.write(e.template.Source[start:end], srcmap.Span{SourceStart: start, SourceEnd: end, Origin: srcmap.Literal})
	case *parse.ActionNode:
		if v := e.pipeline(n.Pipe, dot); len(n.Pipe.Decl) == 0 {
			e.print(n, v)
		}
	case *parse.TemplateNode:
		e.invoke(n, dot)
	case *parse.BreakNode:
		return broken
	case *parse.ContinueNode:
		return continued
	default:
		return e.branch(branchOf(node), dot)
	}
	return finished
}

func (e *execution) write(text string, s srcmap.Span) {
	e.out.Write(text, s)
	if text != "" {
		e.work += len(text)
		e.midLine = text[len(text)-1] != '\n'
	}
}

// print writes a constant as it is, and anything else as a word that differs between values and between passes.
func (e *execution) print(node parse.Node, v value) {
	action := e.template.ActionAt(int(node.Position()))
	span := srcmap.Span{SourceStart: action.Start, SourceEnd: action.End, Origin: srcmap.Default, Name: e.template.Source[action.Start:action.End]}
	if v.constant {
		e.write(v.text, span)
		return
	}
	if v.indent != "" && (v.indent[0] == '\n' || !e.midLine) {
		e.write(v.indent, span)
	}
	if v.pass > 0 {
		v.symbol = v.symbol.with(e.passes)
	}
	span.Origin = srcmap.StandIn
	e.result.Shapes[action.Start] = v.shape
	e.write(e.options.StandIn+strconv.FormatUint(uint64(v.symbol>>40), 32), span)
}

// invoke runs a template of this file. Another file's, or a recursive call, is a stand-in.
func (e *execution) invoke(n *parse.TemplateNode, dot value) {
	argument := constant("", false)
	if n.Pipe != nil {
		argument = e.pipeline(n.Pipe, dot)
	}
	tree := e.defined[n.Name]
	if tree == nil || slices.Contains(e.calling, n.Name) || len(e.calling) >= limits.Nesting {
		v := result(rootSymbol.named(n.Name), []value{argument})
		v.shape = Block
		e.print(n, v)
		return
	}
	defer e.forget(len(e.declared))
	e.bind("$", argument, false)
	e.calling = append(e.calling, n.Name)
	e.list(tree.Root, argument)
	e.calling = e.calling[:len(e.calling)-1]
}

// branch takes the first arm unless the assumptions forbid it.
func (e *execution) branch(b *parse.BranchNode, dot value) flow {
	defer e.forget(len(e.declared))
	v := e.pipeline(b.Pipe, dot)
	taken := e.assumed.reach(&goal{condition: v.truth, want: true})
	if !taken {
		e.assumed.reach(&goal{condition: v.truth})
	}
	outer, versionMask := e.path, e.versionMask
	defer func() { e.path, e.versionMask = outer, versionMask }()
	e.note(b, v.truth, taken)
	switch {
	case !taken:
		return e.list(b.ElseList, dot)
	case b.NodeType == parse.NodeIf:
		return e.list(b.List, dot)
	case b.NodeType == parse.NodeWith:
		return e.list(b.List, v)
	}
	e.loop(b, v)
	return finished
}

// note records both arms of a branch, and enters the one that is taken.
func (e *execution) note(b *parse.BranchNode, truth *condition, taken bool) {
	if e.guards[b] {
		e.given = append(e.given, &goal{condition: truth, want: true})
		e.result.VersionMask &= truth.possibleIn(true)
		return
	}
	e.armOf(b, &goal{truth, !taken, e.path})
	e.path = &goal{truth, taken, e.path}
	e.versionMask &= truth.possibleIn(taken)
	a := e.armOf(b, e.path)
	a.versionMask |= e.versionMask
	a.taken = a.taken.With(e.number)
}

// loop runs a body twice, but only once within another loop's second pass: nested loops must not multiply the size.
func (e *execution) loop(b *parse.BranchNode, over value) {
	passes, repeating := e.passes, e.repeating
	defer func() { e.passes, e.repeating = passes, repeating }()
	for pass := 1; pass == 1 || pass == 2 && !repeating; pass++ {
		item, index := unknown(over.symbol.named("[]")), unknown(over.symbol.named("#"))
		item.pass, index.pass = pass, pass
		index.counts = true
		index.truth = known(pass > 1)
		declared := b.Pipe.Decl
		for i, v := range []value{index, item}[2-len(declared):] {
			e.bind(declared[i].Ident[0], v, true)
		}
		e.passes = passes.named(strings.Repeat("+", pass))
		e.repeating = repeating || pass == 2
		if e.list(b.List, item) == broken {
			return
		}
	}
}
