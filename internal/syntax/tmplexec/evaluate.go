package tmplexec

import (
	"reflect"
	"strings"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// operands are what a command gives to its first word.
type operands struct {
	written []parse.Node
	piped   *Value // the result of the command before, if there is one
}

func (o operands) count() int {
	if o.piped != nil {
		return len(o.written) + 1
	}
	return len(o.written)
}

func (m *Machine) pipeline(pipe *parse.PipeNode, dot Value) Value {
	var v Value
	for i, command := range pipe.Cmds {
		given := operands{written: command.Args[1:]}
		if i > 0 {
			given.piped = &v
		}
		if _, isNil := command.Args[0].(*parse.NilNode); isNil {
			m.node = command
			m.Fail("nil cannot stand by itself")
		}
		v = m.evaluate(command.Args[0], given, dot)
		v.Null = false
	}
	for _, declared := range pipe.Decl {
		if pipe.IsAssign {
			m.assign(declared.Ident[0], v)
		} else {
			m.variables = append(m.variables, variable{declared.Ident[0], v})
		}
	}
	return v
}

func (m *Machine) evaluate(node parse.Node, given operands, dot Value) Value {
	m.Spend(1, 0)
	m.node = node
	switch n := node.(type) {
	case *parse.IdentifierNode:
		return m.function(n, given, dot)
	case *parse.FieldNode:
		return m.chain(dot, n.Ident, given, dot)
	case *parse.ChainNode:
		receiver := m.evaluate(n.Node, operands{}, dot)
		m.node = node
		return m.chain(receiver, n.Field, given, dot)
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			return m.chain(*m.variable(n.Ident[0]), n.Ident[1:], given, dot)
		}
	case *parse.PipeNode:
		if given.count() > 0 && !m.Host.Has(Infix) {
			m.FailWithout(Infix, "a parenthesis is given arguments, as if it were a function")
		}
		return m.pipeline(n, dot)
	}
	if given.count() > 0 {
		m.Fail("a value is given arguments, as if it were a function")
	}
	switch n := node.(type) {
	case *parse.VariableNode:
		return *m.variable(n.Ident[0])
	case *parse.DotNode:
		return dot
	case *parse.StringNode:
		return Value{Data: n.Text, Origin: m.literalOrigin()}
	case *parse.BoolNode:
		return Value{Data: n.True}
	case *parse.NumberNode:
		return Value{Data: m.number(n)}
	}
	return Value{}
}

// literalOrigin says who wrote the template that is being executed.
func (m *Machine) literalOrigin() srcmap.Origin {
	if m.tree.File == 0 {
		return m.text.Origin
	}
	return 0
}

// number gives a literal the type that its spelling suggests.
func (m *Machine) number(n *parse.NumberNode) any {
	text := strings.ToLower(n.Text)
	spelledAsInteger := text[0] == '\'' || strings.HasPrefix(text, "0x") && !strings.Contains(text, "p") || !strings.ContainsAny(text, ".ep")
	switch {
	case n.IsComplex:
		return n.Complex128
	case n.IsFloat && !spelledAsInteger:
		return n.Float64
	case n.IsInt:
		return int(n.Int64)
	case n.IsUint:
		m.Fail("the number is too large for an integer")
	}
	return nil
}

func (m *Machine) chain(v Value, names []string, given operands, dot Value) Value {
	last := len(names) - 1
	for _, name := range names[:last] {
		v = m.field(v, name, operands{}, dot)
	}
	return m.field(v, names[last], given, dot)
}

// field evaluates receiver.name. An unnamed map has no methods, so the common case needs no reflection.
func (m *Machine) field(receiver Value, name string, given operands, dot Value) Value {
	if receiver.Null {
		if receiver.Name != "" {
			m.failf(receiver, "%s is not set, so it has no field %s", receiver.Name, name)
		}
		m.failf(receiver, "the value before .%s is not set", name)
	}
	if receiver.Data == nil {
		return receiver
	}
	v, handled := m.Host.Field(receiver, name)
	if !handled {
		if _, isDeferred := receiver.Data.(Deferred); isDeferred {
			resolved := receiver.Element(receiver.concrete())
			return m.field(resolved, name, given, dot)
		}
		if reflect.ValueOf(receiver.Data).MethodByName(name).IsValid() {
			return m.method(receiver, name, given, dot)
		}
		v = m.member(receiver, name)
	}
	if method, isMethod := v.Data.(*Function); isMethod {
		return m.call(method, name, given, dot)
	}
	if given.count() > 0 {
		m.failf(v, "the field %s is given arguments, as if it were a function", name)
	}
	return v
}

// member returns a field of a struct, or an entry of a map.
func (m *Machine) member(receiver Value, name string) Value {
	switch r := reflect.Indirect(reflect.ValueOf(receiver.concrete())); r.Kind() {
	case reflect.Struct:
		if field, found := r.Type().FieldByName(name); found && field.IsExported() {
			return receiver.Element(r.FieldByIndex(field.Index).Interface())
		}
	case reflect.Map:
		if key := reflect.ValueOf(name); key.Type().AssignableTo(r.Type().Key()) {
			return receiver.Element(entry(r, key))
		}
	}
	subject := typeName(receiver.Data)
	if receiver.Name != "" {
		subject = receiver.Name + " is " + subject + ", which"
	}
	m.failf(receiver, "%s has no field %s", subject, name)
	return Value{}
}

// entry returns the value under a key, or the zero value of the map's values.
func entry(table, key reflect.Value) any {
	if found := table.MapIndex(key); found.IsValid() {
		return found.Interface()
	}
	return reflect.Zero(table.Type().Elem()).Interface()
}

func (m *Machine) method(receiver Value, name string, given operands, dot Value) Value {
	method := reflect.ValueOf(receiver.Data).MethodByName(name)
	if t := method.Type(); t.NumOut() == 0 || t.NumOut() > 2 || t.NumOut() == 2 && t.Out(1) != reflect.TypeFor[error]() {
		m.failf(receiver, "the method %s cannot be called from a template", name)
	}
	m.Weigh(receiver.Data)
	args := append(m.arguments(method.Type(), name, given, dot, false), m.withStored(receiver))
	return m.apply(name, args, func(data []any) (any, error) {
		last := len(data) - 1
		return callGo(reflect.ValueOf(data[last]).MethodByName(name), data[:last])
	})
}
