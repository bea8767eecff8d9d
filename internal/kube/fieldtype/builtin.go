package fieldtype

import kinds "github.com/compatctl/compatctl/internal/kube/schema"

var scalars = map[kinds.Type]Shape{
	"any": Any, "string": String, "bool": Boolean, "int32": Integer32, "int64": Integer, "float64": Number,
	"int-or-string": IntOrString, "quantity": Quantity, "bytes": Bytes,
}

// Builtin returns the type of a built-in kind, or nil. For an API version that the data lacks,
// it returns the same kind in another version, and exact is false.
func Builtin(apiVersion, kind string) (t Type, exact bool) {
	if found, known := kinds.LookupKind(apiVersion, kind); known {
		return builtin(found.Type), true
	}
	if nearest := kinds.Nearest(apiVersion, kind); nearest != "" {
		return builtin(nearest), false
	}
	return nil, false
}

// AnyObject is the type of an object of which only the metadata is known.
const AnyObject = builtin("meta.v1.PartialObjectMetadata")

// BuiltinShape returns what a field of a built-in kind takes.
func BuiltinShape(t kinds.Type) Shape {
	if shape, known := scalars[t]; known {
		return shape
	}
	switch definition := t.Definition(); {
	case t.IsList():
		return Array
	case t.IsUnion():
		return Any
	case definition != nil && definition.IsEnum:
		return String
	}
	return Object
}

type builtin kinds.Type

func (b builtin) Shape() Shape { return BuiltinShape(kinds.Type(b)) }

func (b builtin) Child(key string) Type {
	t := kinds.Type(b)
	switch {
	case b == AnyObject && key == "metadata":
		return builtin(kinds.ObjectMeta)
	case t.IsList() || t.IsMap():
		return builtin(t.Elem())
	case t.IsUnion():
		t = t.Elem()
	}
	if field := t.Definition().Member(key); field != nil && field.Type != "" {
		return builtin(field.Type)
	}
	return nil
}
