package kustomize

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// fieldPrefix, with a field's path after it, is the capability of having that field.
const fieldPrefix = "kustomization."

// decoder reads a kustomization file as kustomize decodes it: names match in any case, and the last of two wins.
// It notes the fields that depend on the version, and returns only what the linked library accepts.
type decoder struct {
	*Build

	document *artifact.Document
	// lenient drops unknown fields and turns numbers into strings, as a program that rewrites the file does.
	lenient bool
}

// field is one field of a mapping, under its proper name.
type field struct {
	name       string
	key, value *yamldoc.Node
	kind       reflect.Type
}

// jsonFields returns the types of a struct's fields by their names in JSON.
func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous:
			maps.Copy(fields, jsonFields(f.Type))
		case name != "" && name != "-":
			fields[name] = f.Type
		}
	}
	return fields
}

// fields returns the known fields of a mapping whose path is parent.
func (d decoder) fields(n *yamldoc.Node, t reflect.Type, parent string) []field {
	known := jsonFields(t)
	names := slices.Sorted(maps.Keys(known))
	var fields []field
	for key, value := range n.Entries() {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key.Value) })
		if i < 0 {
			d.unknownField(key, t, parent, names)
			continue
		}
		name := names[i]
		if _, differs := d.client.Capability(fieldPrefix + parent + name); differs && !d.lenient {
			d.use(d.document.At(key), fieldPrefix+parent+name, "does not know the field "+parent+name)
		}
		fields = slices.DeleteFunc(fields, func(f field) bool { return f.name == name })
		fields = append(fields, field{name, key, value, known[name]})
	}
	return fields
}

func (d decoder) unknownField(key *yamldoc.Node, t reflect.Type, parent string, known []string) {
	if d.lenient {
		return
	}
	at := d.document.At(key)
	path := parent + d.document.Show(key)
	if t == reflect.TypeFor[types.PatchArgs]() {
		d.use(at, "patches.unknown-options", "does not know the field "+path)
		return
	}
	for _, removed := range d.client.Capabilities(fieldPrefix) {
		if strings.EqualFold(removed, fieldPrefix+path) {
			d.use(at, removed, "does not know the field "+path)
			return
		}
	}
	d.Faults = append(d.Faults, Fault{At: at, Message: "no kustomize has the field " + path + suggest.Hint(key.Value, known)})
}

// decode returns a value for encoding/json, or nil if it is null or has the wrong type.
func (d decoder) decode(n *yamldoc.Node, t reflect.Type, path string) any {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	want := jsonType(t)
	switch {
	case n.Type() == yamldoc.Null:
		return nil
	case want == "":
		return Value(n)
	case want == yamldoc.String && d.lenient && n.Kind == yamldoc.Scalar:
		return n.Value
	case want != n.Type():
		d.wrongType(n, want, path)
		return nil
	}
	switch t.Kind() {
	case reflect.Struct:
		object := map[string]any{}
		for _, f := range d.fields(n, t, path+".") {
			object[f.name] = d.decode(f.value, f.kind, path+"."+f.name)
		}
		if t == reflect.TypeFor[types.Label]() {
			labelClaimTemplates(n, object)
		}
		return object
	case reflect.Map:
		object := map[string]any{}
		for key, value := range n.Entries() {
			object[key.Value] = d.decode(value, t.Elem(), path)
		}
		return object
	case reflect.Slice:
		list := []any{}
		for _, item := range n.Items() {
			if value := d.decode(item, t.Elem(), path); value != nil {
				list = append(list, value)
			}
		}
		return list
	default:
		return Value(n)
	}
}

// labelClaimTemplates rewrites includeVolumeClaimTemplates, which is newer than the linked library, as an item of fields.
func labelClaimTemplates(n *yamldoc.Node, label map[string]any) {
	if included, _ := get(n, "includeVolumeClaimTemplates").Bool(); included {
		label["fields"] = append(list(label, "fields"), map[string]any{
			"group": "apps", "kind": "StatefulSet", "path": "spec/volumeClaimTemplates[]/metadata/labels", "create": true,
		})
	}
}

func (d decoder) wrongType(n *yamldoc.Node, want yamldoc.Type, path string) {
	message := fmt.Sprintf("%s takes a value of type %s, and this is of type %s", path, want, n.Type())
	if want == yamldoc.String && n.Kind == yamldoc.Scalar {
		message += "; put it in quotes"
	}
	d.fault(d.document.At(n), message)
}

// jsonType returns the type of JSON that decodes into a Go type, or "" if any does.
func jsonType(t reflect.Type) yamldoc.Type {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return yamldoc.Object
	case reflect.Slice:
		return yamldoc.Array
	case reflect.String:
		return yamldoc.String
	case reflect.Bool:
		return yamldoc.Boolean
	case reflect.Int, reflect.Int64:
		return yamldoc.Integer
	default:
		return ""
	}
}
