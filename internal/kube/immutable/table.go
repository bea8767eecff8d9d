package immutable

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Field is a row of the table: fields that an update may not change.
type Field struct {
	Kinds    []string // GROUP/KIND, or KIND in the core group
	ExceptIn []string `yaml:"exceptIn"` // API versions that allow the change
	OnlyIn   []string `yaml:"onlyIn"`   // if set, the only API versions that refuse it
	Paths    []string // dotted, and ending in [N] for one item of a list
	Except   []string // paths below those that may change
	When     string   // a key of conditions

	// For a field that is a list: its items are paired by name and not by position, and items may come and go.
	ByName       bool `yaml:"byName"`
	ItemsMayVary bool `yaml:"itemsMayVary"`

	// What the server does if the field gets a value, loses it, or gets another. Refused if empty.
	IfAdded   Outcome `yaml:"ifAdded"`
	IfRemoved Outcome `yaml:"ifRemoved"`
	IfChanged Outcome `yaml:"ifChanged"`
	Unless    string  // when a Possible outcome is accepted

	Versions    matrix.Set // the servers that refuse the change; empty stands for all
	OnlyIfAsked bool       `yaml:"onlyIfAsked"` // those are so old that they matter only to someone who names one
	Remedy      Remedy
	Evidence    string
}

func (f *Field) appliesTo(apiVersion string) bool {
	return !slices.Contains(f.ExceptIn, apiVersion) && (f.OnlyIn == nil || slices.Contains(f.OnlyIn, apiVersion))
}

// Outcome is what a server does with a change.
type Outcome string

// The outcomes.
const (
	Refused  Outcome = ""
	Possible Outcome = "possible" // it depends on the cluster's state
	Allowed  Outcome = "allowed"
)

// Remedy is what a user must do to get past a refusal.
type Remedy string

// The remedies.
const (
	Recreate Remedy = ""        // delete the object
	Orphan   Remedy = "orphan"  // delete it and keep its pods
	Rename   Remedy = "rename"  // delete it, though the release had better give it a new name
	Migrate  Remedy = "migrate" // deleting it may delete a volume's data
	Backup   Remedy = "backup"  // deleting it deletes custom resources
)

type table struct {
	Fields        []*Field
	ClusterScoped []string `yaml:"clusterScoped"`
	Defaults      []struct {
		In     []string
		Values map[string]string
	}
	KeepZero  []string `yaml:"keepZero"`
	Maps      []string
	Ignored   []string
	MergeKeys map[string]string `yaml:"mergeKeys"`

	byKind map[string][]*Field
}

//go:embed fields.yaml
var fieldsYAML []byte

var data = sync.OnceValue(func() *table {
	t := &table{byKind: map[string][]*Field{}}
	if err := yamldoc.DecodeTrusted(fieldsYAML, t); err != nil {
		panic("fields.yaml: " + err.Error()) // it is built in, and every test reads it
	}
	for _, field := range t.Fields {
		for _, kind := range field.Kinds {
			t.byKind[kind] = append(t.byKind[kind], field)
		}
	}
	return t
})

// GroupKind returns GROUP/KIND, or KIND for the core group. A workload of the old extensions API is the same
// object as that of apps.
func GroupKind(apiVersion, kind string) string {
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	switch {
	case !hasGroup:
		return kind
	case group == "extensions" && data().byKind["apps/"+kind] != nil:
		return "apps/" + kind
	}
	return group + "/" + kind
}

// Covers reports whether a kind has immutable fields.
func Covers(apiVersion, kind string) bool { return data().byKind[GroupKind(apiVersion, kind)] != nil }

// IsClusterScoped reports whether a kind is covered and has no namespace.
func IsClusterScoped(apiVersion, kind string) bool {
	return Covers(apiVersion, kind) && slices.Contains(data().ClusterScoped, kind)
}

// endsIn reports whether a dotted path ends in one of some others.
func endsIn(path string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		rest, found := strings.CutSuffix(path, ending)
		return found && (rest == "" || rest[len(rest)-1] == '.')
	})
}
