package tmplexec

import (
	"fmt"
	"reflect"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Value is data with what is known of where it came from. The zero Value is "no value".
type Value struct {
	Data   any
	Origin srcmap.Origin // Supplied and StandIn, if either had a part in it
	// Null marks a nil that was taken from a map or a list. Unlike no value, it has no fields and fits no typed parameter.
	Null bool
	Name string // of the input that it was computed from, such as .Values.port

	Spans   []srcmap.Span // for a string that a template printed: its map to the source
	varying *varying
}

// Element returns the value of an entry or item of v.
func (v Value) Element(data any) Value {
	return Value{Data: data, Null: data == nil, Origin: v.Origin, Name: v.Name}
}

// Deferred is data whose form depends on a version. It is resolved only when its form matters.
type Deferred interface {
	Resolve() any
}

// concrete returns the data of the version that is being run.
func (v Value) concrete() any {
	if deferred, is := v.Settle().Data.(Deferred); is {
		return deferred.Resolve()
	}
	return v.Data
}

// IsTrue reports whether an if takes the value as true.
func (v Value) IsTrue() bool {
	if v.varying != nil {
		return v.varying.agreeOn(func(data any) any { return isTrue(data) }).(bool)
	}
	return isTrue(v.concrete())
}

func isTrue(data any) bool {
	switch d := data.(type) {
	case nil:
		return false
	case bool:
		return d
	case string:
		return d != ""
	case map[string]any:
		return len(d) > 0
	}
	switch r := reflect.ValueOf(data); r.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return r.Len() > 0
	case reflect.Struct:
		return true
	default:
		return !r.IsZero()
	}
}

// NoValue is what an action prints for nil.
const NoValue = "<no value>"

func sprint(data any) string {
	switch d := data.(type) {
	case nil:
		return NoValue
	case string:
		return d
	case fmt.Stringer, error:
		return fmt.Sprint(d)
	}
	switch r := reflect.ValueOf(data); {
	case r.Kind() == reflect.Pointer && !r.IsNil():
		return fmt.Sprint(r.Elem().Interface())
	case r.Kind() == reflect.Struct && reflect.PointerTo(r.Type()).Implements(reflect.TypeFor[fmt.Stringer]()):
		pointer := reflect.New(r.Type()) // such a struct is a field of one that is reached through a pointer
		pointer.Elem().Set(r)
		return fmt.Sprint(pointer.Interface())
	}
	return fmt.Sprint(data)
}

// typeName names a type as the author of a template thinks of it.
func typeName(data any) string {
	if data == nil {
		return "nothing"
	}
	return kindName(reflect.TypeOf(data))
}

func kindName(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String && t.PkgPath() != "":
		return "a " + t.String()
	case kind == reflect.String:
		return "a string"
	case kind == reflect.Bool:
		return "a boolean"
	case kind == reflect.Map && t.PkgPath() != "":
		return "the " + t.Name() + " object"
	case kind == reflect.Map:
		return "a map"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Interface:
		return "a list"
	case kind == reflect.Struct || kind == reflect.Pointer:
		return "an object"
	case kind >= reflect.Int && kind <= reflect.Int64:
		return "an " + t.String()
	}
	return "a " + t.String()
}
