package tmplexec

import (
	"fmt"
	"reflect"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Function is a function that templates can call.
type Function struct {
	// Go is a function as template.FuncMap takes it. Arguments are checked against its type.
	Go any
	// Call, if set, is called in place of Go, and gets the arguments with all that is known of them.
	// It must settle those whose data it uses, or leave them to Machine.Apply.
	Call func(m *Machine, args []Value) Value
	// Shallow says that it does not look into the maps and lists inside its arguments, so their size costs nothing.
	Shallow bool
	// Stores says that it puts its arguments into a map or a list without looking at them.
	Stores bool
	// Effects says that a call may change data, or matters to the host in some other way.
	Effects bool
}

func (m *Machine) lookUp(name string) *Function {
	if f := m.Host.Function(name); f != nil {
		return f
	}
	return builtins()[name]
}

func (m *Machine) function(n *parse.IdentifierNode, given operands, dot Value) Value {
	if n.Ident == "and" || n.Ident == "or" {
		return m.logic(n.Ident == "or", given, dot)
	}
	f := m.lookUp(n.Ident)
	if f == nil {
		m.Abort(fmt.Errorf("compatctl cannot run the function %s", n.Ident))
	}
	return m.call(f, n.Ident, given, dot)
}

func (m *Machine) call(f *Function, name string, given operands, dot Value) Value {
	args := m.arguments(reflect.TypeOf(f.Go), name, given, dot, f.Stores)
	if !f.Shallow && !f.Stores {
		for _, arg := range args {
			m.Weigh(arg.Data)
		}
	}
	if f.Call != nil {
		return f.Call(m, args)
	}
	if f.Stores {
		for i := range args {
			args[i] = args[i].Settle()
		}
	}
	return m.Apply(name, f.Go, args)
}

// Apply calls a Go function with arguments that fit it, and fails if it does.
func (m *Machine) Apply(name string, function any, args []Value) Value {
	f := reflect.ValueOf(function)
	return m.apply(name, args, func(data []any) (any, error) { return callGo(f, data) })
}

func (m *Machine) apply(name string, args []Value, compute func([]any) (any, error)) Value {
	result, err := lift(args, func(data []any) (any, error) {
		computed, err := compute(data)
		m.Spend(callSteps, shallowSize(computed))
		return computed, err
	})
	from := derive(args)
	if err != nil {
		if from.Origin&srcmap.Supplied != 0 { // the error may quote the value
			m.Fail(name+" refuses its arguments", from)
		}
		m.failf(from, "%s fails: %.200s", name, err)
	}
	result.Origin, result.Name = from.Origin, from.Name
	return result
}

// callSteps is what a call through reflection costs, beside the evaluation of a node.
const callSteps = 4

func callGo(f reflect.Value, data []any) (result any, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stop:
			panic(r)
		default:
			err = fmt.Errorf("%v", r)
		}
	}()
	args := make([]reflect.Value, len(data))
	for i, d := range data {
		if d == nil {
			args[i] = reflect.Zero(parameter(f.Type(), i))
		} else {
			args[i] = reflect.ValueOf(d)
		}
	}
	results := f.Call(args)
	if len(results) == 2 && !results[1].IsNil() {
		return nil, results[1].Interface().(error)
	}
	return results[0].Interface(), nil
}

func parameter(function reflect.Type, i int) reflect.Type {
	if last := function.NumIn() - 1; function.IsVariadic() && i >= last {
		return function.In(last).Elem()
	}
	return function.In(i)
}

// arguments evaluates the operands of a call, and checks that they fit the function.
func (m *Machine) arguments(function reflect.Type, name string, given operands, dot Value, keepDeferred bool) []Value {
	switch want := function.NumIn(); {
	case function.IsVariadic() && given.count() < want-1:
		m.Fail(fmt.Sprintf("%s is given %d arguments, and takes at least %d", name, given.count(), want-1))
	case !function.IsVariadic() && given.count() != want:
		m.Fail(fmt.Sprintf("%s is given %d arguments, and takes %d", name, given.count(), want))
	}
	called := m.node
	args := make([]Value, given.count())
	for i := range args {
		want := parameter(function, i)
		if i < len(given.written) {
			args[i] = m.argument(given.written[i], want, dot)
		} else {
			args[i] = *given.piped
			m.node = called
		}
		if _, isDeferred := args[i].Data.(Deferred); isDeferred && (!keepDeferred || want.Kind() != reflect.Interface) {
			args[i] = args[i].Element(args[i].concrete())
		}
		args[i] = m.fit(m.withStored(args[i]), want, name)
	}
	m.node = called
	return args
}

// argument evaluates an operand. A number that is written out takes the type that is wanted, if it can.
func (m *Machine) argument(node parse.Node, want reflect.Type, dot Value) Value {
	n, isNumber := node.(*parse.NumberNode)
	if !isNumber || want.Kind() == reflect.Interface {
		v := m.evaluate(node, operands{}, dot)
		m.node = node
		return v
	}
	m.node = node
	switch typed := reflect.New(want).Elem(); {
	case typed.CanInt() && n.IsInt:
		typed.SetInt(n.Int64)
		return Value{Data: typed.Interface()}
	case typed.CanUint() && n.IsUint:
		typed.SetUint(n.Uint64)
		return Value{Data: typed.Interface()}
	case typed.CanFloat() && n.IsFloat:
		typed.SetFloat(n.Float64)
		return Value{Data: typed.Interface()}
	}
	return Value{Data: m.number(n)}
}

func (m *Machine) fit(v Value, want reflect.Type, name string) Value {
	kind := want.Kind()
	takesNil := kind == reflect.Interface || !v.Null && (kind == reflect.Map || kind == reflect.Slice || kind == reflect.Pointer)
	have := reflect.TypeOf(v.Data)
	switch {
	case have == want, have == nil && takesNil:
	case have != nil && have.AssignableTo(want):
		if kind != reflect.Interface {
			v.Data = reflect.ValueOf(v.Settle().Data).Convert(want).Interface()
			v.varying = nil
		}
	case have != nil && have.Kind() == reflect.Pointer && have.Elem() == want && !reflect.ValueOf(v.Data).IsNil():
		v = v.Element(reflect.ValueOf(v.concrete()).Elem().Interface())
	case have == nil && v.Name != "":
		m.failf(v, "%s takes %s, and %s is not set", name, kindName(want), v.Name)
	default:
		m.failf(v, "%s takes %s, and is given %s", name, kindName(want), typeName(v.Data))
	}
	return v
}

// shallowSize is about the memory that a result takes, without that of the values which it shares with others.
func shallowSize(data any) int {
	const entryBytes = 16
	switch r := reflect.ValueOf(data); r.Kind() {
	case reflect.String:
		return r.Len()
	case reflect.Slice:
		return min(r.Len(), 1<<10)*entryBytes + r.Len()
	}
	return 0
}

// errCycle is for data that Go's own functions would follow until the stack overflows.
const errCycle = limits.Error("a template uses data that contains itself, or is nested deeper than the limit")

// Weigh spends what it costs to visit all of some data, counting shared parts each time that they occur.
func (m *Machine) Weigh(data any) { m.weigh(data, 0) }

func (m *Machine) weigh(data any, depth int) {
	if depth > limits.Nesting {
		m.Abort(errCycle)
	}
	switch d := data.(type) {
	case nil, bool, float64, int, int64:
	case string:
		if depth > 0 {
			m.Spend(0, len(d))
		} else {
			m.Spend(len(d)/64, 0)
		}
	case map[string]any:
		m.Spend(len(d), len(d)*(depth+16))
		for key, item := range d {
			m.Spend(0, len(key))
			m.weigh(item, depth+1)
		}
	case []any:
		m.Spend(len(d), len(d)*(depth+16))
		for _, item := range d {
			m.weigh(item, depth+1)
		}
	default:
		switch r := reflect.ValueOf(data); {
		case r.Kind() == reflect.Map && r.CanConvert(reflect.TypeFor[map[string]any]()):
			m.weigh(r.Convert(reflect.TypeFor[map[string]any]()).Interface(), depth)
		case r.Kind() == reflect.Slice && r.Type().Elem().Kind() != reflect.Uint8:
			m.Spend(r.Len(), 0)
			for i := range r.Len() {
				m.weigh(r.Index(i).Interface(), depth+1)
			}
		case r.Kind() == reflect.Map || r.Kind() == reflect.Slice:
			m.Spend(0, r.Len())
		}
	}
}
