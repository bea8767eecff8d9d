package tmplexec

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// flow says how a list of nodes was left.
type flow uint8

const (
	finished flow = iota
	continued
	broken
)

func (m *Machine) list(list *parse.ListNode, dot Value) flow {
	m.Spend(1, 0)
	if list == nil {
		return finished
	}
	for _, node := range list.Nodes {
		if left := m.statement(node, dot); left != finished {
			return left
		}
	}
	return finished
}

func (m *Machine) statement(node parse.Node, dot Value) flow {
	m.node = node
	switch n := node.(type) {
	case *parse.TextNode:
		m.Spend(1, len(n.Text)+spanBytes)
		m.out.write(m.tree.Template.Source[n.Pos:int(n.Pos)+len(n.Text)], srcmap.Span{
			SourceStart: int(n.Pos), SourceEnd: int(n.Pos) + len(n.Text), Origin: srcmap.Literal, File: m.tree.File,
		})
	case *parse.ActionNode:
		if v := m.pipeline(n.Pipe, dot); len(n.Pipe.Decl) == 0 {
			m.node = n
			m.print(v)
		}
	case *parse.IfNode:
		return m.branch(&n.BranchNode, dot)
	case *parse.WithNode:
		return m.branch(&n.BranchNode, dot)
	case *parse.RangeNode:
		return m.loop(n, dot)
	case *parse.TemplateNode:
		m.invoke(n, dot)
	case *parse.BreakNode:
		return broken
	case *parse.ContinueNode:
		return continued
	}
	return finished
}

func (m *Machine) invoke(n *parse.TemplateNode, dot Value) {
	tree := m.Host.Template(n.Name)
	if tree == nil {
		m.Fail(fmt.Sprintf("no template is named %q", n.Name))
	}
	var argument Value
	if n.Pipe != nil {
		argument = m.pipeline(n.Pipe, dot)
	}
	m.node = n
	printed := m.Include(tree, argument)
	m.print(printed)
}

func (m *Machine) branch(b *parse.BranchNode, dot Value) flow {
	declared := len(m.variables)
	v := m.pipeline(b.Pipe, dot)
	arm := b.ElseList
	if v.IsTrue() {
		arm = b.List
		if b.NodeType == parse.NodeWith {
			dot = v
		}
	}
	left := m.list(arm, dot)
	m.variables = m.variables[:declared]
	return left
}

// passSteps is what one pass of a loop costs. It lets a rendering make about a million.
const passSteps = 16

func (m *Machine) loop(n *parse.RangeNode, dot Value) flow {
	outside := len(m.variables)
	over := m.withStored(m.pipeline(n.Pipe, dot))
	inside := len(m.variables)
	m.node = n
	ran, left := false, finished
	for index, item := range m.items(over, len(n.Pipe.Decl)) {
		m.Spend(passSteps, 0)
		ran = true
		bound := []Value{index, item}
		for i, declared := range n.Pipe.Decl {
			m.assign(declared.Ident[0], bound[2-len(n.Pipe.Decl)+i])
		}
		isLast := m.list(n.List, item) == broken
		m.variables = m.variables[:inside]
		if isLast {
			break
		}
	}
	// A break in the else arm ends this loop, and a continue goes on with the enclosing one.
	if !ran && m.list(n.ElseList, dot) == continued {
		left = continued
	}
	m.variables = m.variables[:outside]
	return left
}

// items returns the indexes and items of a list, or the sorted keys and values of a map.
func (m *Machine) items(over Value, variables int) iter.Seq2[Value, Value] {
	r := reflect.Indirect(reflect.ValueOf(over.concrete()))
	var keys []reflect.Value
	count := 0
	switch kind := r.Kind(); {
	case kind == reflect.Invalid:
	case kind == reflect.Slice || kind == reflect.Array:
		count = r.Len()
	case kind == reflect.Map:
		keys = r.MapKeys()
		count = len(keys)
		m.Spend(count, 0)
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
	case !r.CanInt() && !r.CanUint():
		m.failf(over, "range cannot loop over %s", typeName(r.Interface()))
	case !m.Host.Has(RangeInteger):
		m.FailWithout(RangeInteger, "range cannot loop over an integer", over)
	case variables > 1:
		m.failf(over, "range over an integer takes only one variable")
	case r.CanInt():
		count = int(r.Int())
	default:
		count = int(r.Uint())
	}
	// The body may change the map, and still meets the entries that it had.
	entries := make([]any, len(keys))
	for i, key := range keys {
		entries[i] = r.MapIndex(key).Interface()
	}
	return func(yield func(index, item Value) bool) {
		for i := range count {
			index, item := Value{Data: i}, Value{}
			switch r.Kind() {
			case reflect.Map:
				index, item = over.Element(keys[i].Interface()), over.Element(entries[i])
				if over.Name != "" && over.Origin&srcmap.Supplied == 0 {
					item.Name += "." + keys[i].String()
				}
			case reflect.Slice, reflect.Array:
				item = over.Element(r.Index(i).Interface())
			default:
				item = over.Element(reflect.ValueOf(i).Convert(r.Type()).Interface())
			}
			if item.Name != "" && item.Name == over.Name {
				item.Name += "[]"
			}
			if !yield(index, item) {
				return
			}
		}
	}
}

func (m *Machine) variable(name string) *Value {
	for i := len(m.variables) - 1; i >= 0; i-- {
		if m.variables[i].name == name {
			m.Spend((len(m.variables)-i)/16, 0)
			return &m.variables[i].value
		}
	}
	m.Fail("the variable " + name + " is not defined here")
	return nil
}

func (m *Machine) assign(name string, v Value) { *m.variable(name) = v }
