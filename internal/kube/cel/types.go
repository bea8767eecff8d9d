package cel

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/common/types"

	"github.com/compatctl/compatctl/internal/kube/crds"
)

// requestSize is the largest request that a server takes, in bytes. It bounds whatever a schema does not.
const requestSize = 3 << 20

// valueType is what CEL knows of a schema: its type, and how large a value can be.
type valueType struct {
	cel     *types.Type
	fields  map[string]*valueType // of an object, by their names in CEL
	element *valueType            // of a list or a map

	minJSON int64 // the length of the shortest value, as JSON
	maxSize int64 // the most bytes, items or entries
	// boundedBy is the capability of the servers that know maxSize. The others assume the size of a request.
	boundedBy string
	// digest is the same for two types with which every expression compiles alike and costs the same.
	digest uint64
}

// The capabilities of the servers that take a bound from the schema when they estimate a cost.
const (
	boundsByEnum      = "cel.cost-uses-enum"
	boundsIntOrString = "cel.cost-uses-int-or-string-length"
)

// objectPrefix starts the name of an object type. No expression can spell it.
const objectPrefix = "object#"

var digestSeed = maphash.MakeSeed()

// typeTable makes the types of one schema. As on a server, each object in it has a type of its own.
type typeTable struct {
	bySchema map[*crds.Schema]*valueType
	objects  map[string]*valueType
}

func newTypeTable() *typeTable {
	return &typeTable{bySchema: map[*crds.Schema]*valueType{}, objects: map[string]*valueType{}}
}

// of returns the type of a schema, or nil if CEL cannot see its values.
func (table *typeTable) of(s *crds.Schema) *valueType {
	if s == nil {
		return nil
	}
	t, known := table.bySchema[s]
	if !known {
		t = table.build(s).withDigest()
		table.bySchema[s] = t
	}
	return t
}

func (table *typeTable) build(s *crds.Schema) *valueType {
	switch {
	case s.IntOrString:
		t := &valueType{cel: types.DynType, minJSON: 1, maxSize: requestSize - 2}
		if length, found := s.Limit("maxLength"); found {
			t.maxSize = utf8.UTFMax * max(length, 0)
			t.boundedBy = boundsIntOrString
		}
		return t
	case s.Type == "array":
		item := table.of(s.Items)
		if item == nil {
			return nil
		}
		return &valueType{cel: types.NewListType(item.cel), element: item, minJSON: 2, maxSize: mostElements(s, "maxItems", item.minJSON+len64(","))}
	case s.Type == "object" && s.Values != nil:
		value := table.of(s.Values)
		if value == nil {
			return nil
		}
		most := mostElements(s, "maxProperties", value.minJSON+len64(`"ab":,`))
		return &valueType{cel: types.NewMapType(types.StringType, value.cel), element: value, minJSON: 2, maxSize: most}
	case s.Type == "object":
		return table.objectOf(s)
	case s.Type == "string":
		return stringType(s)
	case s.Type == "boolean":
		return &valueType{cel: types.BoolType, minJSON: len64("true")}
	case s.Type == "number":
		return &valueType{cel: types.DoubleType, minJSON: 1}
	case s.Type == "integer":
		return &valueType{cel: types.IntType, minJSON: 1}
	}
	return nil
}

func len64(text string) int64 { return int64(len(text)) }

func mostElements(s *crds.Schema, keyword string, eachJSON int64) int64 {
	if most, found := s.Limit(keyword); found {
		return max(most, 0)
	}
	return (requestSize - 2) / eachJSON
}

func anyString() *valueType {
	return (&valueType{cel: types.StringType, minJSON: 2, maxSize: requestSize - 2}).withDigest()
}

func stringType(s *crds.Schema) *valueType {
	t := anyString()
	length, hasLength := s.Limit("maxLength")
	enum := s.Node.Get("enum").Items()
	switch format := s.Node.Text("format"); {
	case format == "duration":
		return &valueType{cel: types.DurationType, minJSON: 3, maxSize: 32}
	case format == "date":
		return &valueType{cel: types.TimestampType, minJSON: 12, maxSize: 12}
	case format == "date-time":
		return &valueType{cel: types.TimestampType, minJSON: 21, maxSize: 32}
	case format == "byte":
		t.cel = types.BytesType
		if hasLength {
			t.maxSize = max(length, 0)
		}
	case hasLength:
		t.maxSize = utf8.UTFMax * max(length, 0)
	case len(enum) > 0:
		t.maxSize = 0
		t.boundedBy = boundsByEnum
		for _, value := range enum {
			t.maxSize = max(t.maxSize, len64(value.Text()))
		}
	}
	return t
}

func (table *typeTable) objectOf(s *crds.Schema) *valueType {
	fields := make(map[string]*valueType, len(s.Properties))
	for _, property := range s.Properties {
		name, isVisible := escape(property.Key.Value)
		if field := table.of(property); field != nil && isVisible {
			fields[name] = field
		}
	}
	if s.IsResource && !describesIdentity(s) {
		fields["apiVersion"] = anyString()
		fields["kind"] = anyString()
		fields["metadata"] = table.object(map[string]*valueType{"name": anyString(), "generateName": anyString()}).withDigest()
	}
	t := table.object(fields)
	for _, property := range s.Properties {
		name := property.Key.Value
		if field := table.of(property); field != nil && s.Requires(name) && property.Default() == nil {
			t.minJSON += len64(name) + field.minJSON + len64(`"":,`)
		}
	}
	return t
}

// describesIdentity reports whether a resource's schema has all the fields that a server otherwise puts in.
func describesIdentity(s *crds.Schema) bool {
	metadata := s.Property("metadata")
	return !slices.Contains([]*crds.Schema{s.Property("apiVersion"), s.Property("kind"), metadata.Property("name"), metadata.Property("generateName")}, nil)
}

// object makes a new object type.
func (table *typeTable) object(fields map[string]*valueType) *valueType {
	name := objectPrefix + strconv.Itoa(len(table.objects))
	table.objects[name] = &valueType{cel: types.NewObjectType(name), fields: fields, minJSON: 2}
	return table.objects[name]
}

func (t *valueType) withDigest() *valueType {
	if t == nil {
		return nil
	}
	type summary struct {
		kind             types.Kind
		minJSON, maxSize int64
		boundedBy        string
		parts            uint64
	}
	type field struct {
		name   string
		digest uint64
	}
	own := summary{kind: t.cel.Kind(), minJSON: t.minJSON, maxSize: t.maxSize, boundedBy: t.boundedBy}
	if t.element != nil {
		own.parts = t.element.digest
	}
	for name, f := range t.fields {
		own.parts += maphash.Comparable(digestSeed, field{name, f.digest})
	}
	t.digest = maphash.Comparable(digestSeed, own)
	return t
}

var reservedWords = strings.Fields("true false null in as break const continue else for function if import let loop package namespace return var void while")

var escaper = strings.NewReplacer("__", "__underscores__", ".", "__dot__", "-", "__dash__", "/", "__slash__")

// escape returns the name by which CEL knows a property, and false if it has none.
func escape(name string) (string, bool) {
	if slices.Contains(reservedWords, name) {
		return "__" + name + "__", true
	}
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-/"
	if name == "" || name[0] >= '0' && name[0] <= '9' || strings.Trim(name, allowed) != "" {
		return "", false
	}
	return escaper.Replace(name), true
}

// provider shows the types of a table to cel-go.
type provider struct {
	types.Provider

	table *typeTable
	// patches adds the types that a mutating policy builds its result from.
	patches bool
}

func (p provider) isPatchType(name string) bool {
	return p.patches && (name == "JSONPatch" || name == "Object" || strings.HasPrefix(name, "Object."))
}

func (p provider) FindStructType(name string) (*types.Type, bool) {
	if p.table.objects[name] != nil || p.isPatchType(name) {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	if t := theLibrary().types[name]; t != nil && t.Kind() == types.OpaqueKind {
		return types.NewTypeTypeWithParam(t), true
	}
	return p.Provider.FindStructType(name)
}

func (p provider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	if p.isPatchType(name) {
		switch {
		case name != "JSONPatch" || field == "value":
			return &types.FieldType{Type: types.DynType}, true
		case field == "op" || field == "path" || field == "from":
			return &types.FieldType{Type: types.StringType}, true
		}
		return nil, false
	}
	object := p.table.objects[name]
	if object == nil {
		return p.Provider.FindStructFieldType(name, field)
	}
	t := object.fields[field]
	if t == nil && slices.Contains(reservedWords, field) {
		t = object.fields["__"+field+"__"]
	}
	if t == nil {
		return nil, false
	}
	return &types.FieldType{Type: t.cel}, true
}
