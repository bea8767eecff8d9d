package fieldtype

import (
	_ "embed"
	"path"
	"strings"
	"sync"
)

//go:generate go run ./gen

// generated has a line "APIVERSION/KIND STRUCT" for each kind, and a line "STRUCT FIELD:TYPE..." for each struct.
// A TYPE is a key of scalars, a STRUCT, []TYPE for a list or {}TYPE for a map.
//
//go:embed builtin.txt
var generated string

// outsideAPI describes the outer fields of the built-in kinds that k8s.io/api does not have.
const outsideAPI = `
apiextensions.k8s.io/v1/CustomResourceDefinition crd
apiextensions.k8s.io/v1beta1/CustomResourceDefinition crd
crd metadata:meta.v1.ObjectMeta spec:crd.Spec
crd.Spec group:string scope:string names:crd.Names versions:[]crd.Version preserveUnknownFields:bool
crd.Names kind:string listKind:string plural:string singular:string shortNames:[]string categories:[]string
crd.Version name:string served:bool storage:bool deprecated:bool deprecationWarning:string
apiregistration.k8s.io/v1/APIService api
apiregistration.k8s.io/v1beta1/APIService api
api metadata:meta.v1.ObjectMeta spec:api.Spec
api.Spec group:string version:string insecureSkipTLSVerify:bool caBundle:bytes groupPriorityMinimum:int32 versionPriority:int32
object metadata:meta.v1.ObjectMeta
`

var scalars = map[builtin]Shape{
	"any": Any, "string": String, "bool": Boolean, "int32": Integer32, "int64": Integer, "float64": Number,
	"int-or-string": IntOrString, "quantity": Quantity, "bytes": Bytes,
}

// table holds the rest of each line by its first word. It also has each kind as "GROUP/*/KIND", in its oldest version.
var table = sync.OnceValue(func() map[string]string {
	lines := make(map[string]string, 2048)
	for _, text := range []string{generated, outsideAPI} {
		for line := range strings.Lines(text) {
			name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			lines[name] = rest
			if apiVersion, kind := path.Split(name); apiVersion != "" {
				// v1 sorts before v1alpha1 and v1beta1, so the last is the nearest to one that was removed.
				lines[anyVersion(path.Clean(apiVersion), kind)] = rest
			}
		}
	}
	return lines
})

func anyVersion(apiVersion, kind string) string { return path.Dir(apiVersion) + "/*/" + kind }

// Builtin returns the type of a built-in kind, or nil. For an API version that k8s.io/api no longer has,
// it returns the same kind in another version, and exact is false.
func Builtin(apiVersion, kind string) (t Type, exact bool) {
	if name, known := table()[apiVersion+"/"+kind]; known {
		return builtin(name), true
	}
	if name, known := table()[anyVersion(apiVersion, kind)]; known {
		return builtin(name), false
	}
	return nil, false
}

// AnyObject is the type of an object of which only the metadata is known.
const AnyObject = builtin("object")

// builtin is a TYPE of the table.
type builtin string

func (b builtin) Shape() Shape {
	if shape, known := scalars[b]; known {
		return shape
	}
	if b[0] == '[' {
		return Array
	}
	return Object
}

func (b builtin) Child(key string) Type {
	if b[0] == '[' || b[0] == '{' {
		return b[2:]
	}
	for field := range strings.SplitSeq(table()[string(b)], " ") {
		if name, child, found := strings.Cut(field, ":"); found && name == key {
			return builtin(child)
		}
	}
	return nil
}
