// Command gen writes the table of built-in field types, by reflection over k8s.io/api.
// With the table, compatctl neither links those packages nor pays for their start-up.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"
)

func main() {
	if err := os.WriteFile("builtin.txt", []byte(generate()), 0o644); err != nil {
		log.Fatal(err)
	}
}

const header = "# Generated from k8s.io/api by go generate. Do not edit. builtin.go describes the format.\n"

// table holds the rest of each line by its first word.
type table map[string]string

func generate() string {
	t := table{}
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		if _, isObject := goType.FieldByName("ObjectMeta"); isObject {
			t[kind.GroupVersion().String()+"/"+kind.Kind] = " " + t.describe(goType)
		}
	}
	var out strings.Builder
	out.WriteString(header)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&out, "%s%s\n", name, t[name])
	}
	return out.String()
}

// selfDecoding lists what the types with their own decoder accept. Any other such type accepts anything.
var selfDecoding = map[reflect.Type]string{
	reflect.TypeFor[intstr.IntOrString](): "int-or-string",
	reflect.TypeFor[resource.Quantity]():  "quantity",
	reflect.TypeFor[meta.Time]():          "string",
	reflect.TypeFor[meta.MicroTime]():     "string",
	reflect.TypeFor[meta.Duration]():      "string",
}

// describe returns the table's word for a type, and adds a line for each struct that it reaches.
func (t table) describe(goType reflect.Type) string {
	if word, known := selfDecoding[goType]; known {
		return word
	}
	if reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return "any"
	}
	switch goType.Kind() {
	case reflect.Pointer:
		return t.describe(goType.Elem())
	case reflect.String, reflect.Bool, reflect.Int32, reflect.Int64, reflect.Float64:
		return goType.Kind().String()
	case reflect.Slice:
		if goType.Elem().Kind() == reflect.Uint8 {
			return "bytes"
		}
		return "[]" + t.describe(goType.Elem())
	case reflect.Map:
		return "{}" + t.describe(goType.Elem())
	case reflect.Struct:
		path := strings.Split(goType.PkgPath(), "/")
		name := strings.Join(append(path[len(path)-2:], goType.Name()), ".")
		if _, seen := t[name]; !seen {
			t[name] = "" // a type may hold itself
			t[name] = t.fields(goType)
		}
		return name
	default:
		return "any"
	}
}

func (t table) fields(goType reflect.Type) string {
	var line strings.Builder
	for field := range goType.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			line.WriteString(t.fields(field.Type))
		case name != "" && name != "-":
			fmt.Fprintf(&line, " %s:%s", name, t.describe(field.Type))
		}
	}
	return line.String()
}
