package tmplexec

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"text/template"
)

var (
	builtinTable map[string]*Function
	builtinOnce  sync.Once
)

// builtins returns Go's own functions, but for and and or. Sprig hides slice, and no data holds a function for call.
func builtins() map[string]*Function {
	builtinOnce.Do(func() {
		builtinTable = map[string]*Function{
			"print": {Go: fmt.Sprint}, "println": {Go: fmt.Sprintln}, "printf": {Go: fmt.Sprintf, Call: printf},
			"html": {Go: template.HTMLEscaper}, "js": {Go: template.JSEscaper}, "urlquery": {Go: template.URLQueryEscaper},
			"len":   {Go: length, Shallow: true},
			"index": {Go: func(any, ...any) any { return nil }, Call: index, Shallow: true},
			"call":  {Go: func(any, ...any) (any, error) { return nil, errors.New("its first argument is no function") }, Shallow: true},
			"not": {Go: func(any) bool { return false }, Shallow: true, Call: func(_ *Machine, args []Value) Value {
				return Value{Data: !args[0].IsTrue(), Name: args[0].Name}
			}},
			"eq": {Go: func(any, ...any) bool { return false }, Shallow: true, Call: comparison("eq")},
		}
		for _, name := range []string{"ne", "lt", "le", "gt", "ge"} {
			builtinTable[name] = &Function{Go: func(_, _ any) bool { return false }, Shallow: true, Call: comparison(name)}
		}
	})
	return builtinTable
}

// printf first pays for the most that it can print: each verb may repeat the longest argument, or pad to a width.
func printf(m *Machine, args []Value) Value {
	const widest = 1_000_000 // fmt refuses more
	format := args[0].Data.(string)
	if strings.Contains(format, "[") {
		for range strings.Count(format, "%") {
			for _, arg := range args[1:] {
				m.Weigh([]any{arg.Data})
			}
		}
	}
	inVerb, width := false, 0
	for _, c := range []byte(format) {
		switch {
		case c == '%':
			inVerb = !inVerb
		case inVerb && c >= '0' && c <= '9':
			width = min(width*10+int(c-'0'), widest)
		case inVerb && c == '*':
			width = widest
		default:
			m.Spend(0, width*len(args))
			inVerb = inVerb && strings.IndexByte("+-# .[]", c) >= 0
			width = 0
		}
	}
	return m.Apply("printf", fmt.Sprintf, args)
}

func length(data any) (int, error) {
	switch r := reflect.Indirect(reflect.ValueOf(data)); r.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return r.Len(), nil
	}
	return 0, fmt.Errorf("it is given %s", typeName(data))
}

func index(m *Machine, args []Value) Value {
	v := args[0]
	if v.Data == nil {
		m.failf(v, "index is given %s, which is not set", cmp.Or(v.Name, "a value"))
	}
	for _, key := range args[1:] {
		name, isString := key.Settle().Data.(string)
		if _, isMap := v.Data.(map[string]any); isMap && isString && key.Origin == 0 {
			if field, handled := m.Host.Field(v, name); handled {
				v = field
				continue
			}
		}
		v = m.Apply("index", element, []Value{key, v})
		v.Null = v.Data == nil
	}
	return v
}

func element(key, container any) (any, error) {
	if deferred, is := container.(Deferred); is {
		container = deferred.Resolve()
	}
	k := reflect.ValueOf(key)
	switch r := reflect.Indirect(reflect.ValueOf(container)); r.Kind() {
	case reflect.Map:
		if key == nil || !k.Type().AssignableTo(r.Type().Key()) {
			return nil, fmt.Errorf("the key of a map cannot be %s", typeName(key))
		}
		return entry(r, k), nil
	case reflect.Array, reflect.Slice, reflect.String:
		if !k.CanInt() && !k.CanUint() {
			return nil, fmt.Errorf("the index of a list cannot be %s", typeName(key))
		}
		if i := k.Convert(reflect.TypeFor[int]()).Int(); i >= 0 && int(i) < r.Len() {
			return r.Index(int(i)).Interface(), nil
		}
		return nil, errors.New("the index is out of range")
	}
	return nil, fmt.Errorf("it cannot look into %s", typeName(container))
}
