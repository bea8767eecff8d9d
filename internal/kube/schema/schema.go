package schema

import (
	_ "embed"
	"path"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

var (
	//go:embed types.txt
	typesText string
	//go:embed gates.txt
	gatesText string
	//go:embed curated.txt
	curatedText string

	types   = sync.OnceValue(func() table.Index { return table.NewIndex(typesText) })
	gates   = sync.OnceValue(func() table.Index { return table.NewIndex(gatesText) })
	curated = sync.OnceValue(func() table.Index { return table.NewIndex(curatedText) })
)

// Kind is a built-in kind in one API version.
type Kind struct {
	Type       Type
	Namespaced bool
	Deprecated table.Versions // where upstream calls it deprecated; this may lie in the future
	Removed    table.Versions // where upstream has removed it, or plans to
}

// LookupKind returns a kind, and whether the data has it.
func LookupKind(apiVersion, kind string) (Kind, bool) {
	name := apiVersion + "." + kind
	record := types().Record(name)
	if record == nil || len(record.Words) == 0 || !strings.Contains(record.Words[0], ".") || name == "." {
		return Kind{}, false
	}
	if more := curated().Record(name); more != nil {
		record.Words = append(record.Words[:1:1], append(more.Words, record.Words[1:]...)...)
	}
	k := Kind{Type: Type(record.Words[0]), Namespaced: !record.Has("cluster")}
	if record.Get("deprecated") != "" {
		k.Deprecated = record.Versions("deprecated")
	}
	if record.Get("removed") != "" {
		k.Removed = record.Versions("removed")
	}
	return k, true
}

// Nearest returns the type that a kind has in another version of its API group, or "". Of several it takes the
// last by name, since v1beta1 is nearer than v1 to a version that is too old for the data.
func Nearest(apiVersion, kind string) Type {
	nearest := ""
	for _, version := range versionsOfKinds()[path.Dir(apiVersion)+"."+kind] {
		nearest = max(nearest, version)
	}
	found, _ := LookupKind(nearest, kind)
	return found.Type
}

// versionsOfKinds holds the API versions of each GROUP.KIND. The core group is ".".
var versionsOfKinds = sync.OnceValue(func() map[string][]string {
	versions := map[string][]string{}
	for name := range types() {
		if dot := strings.LastIndexByte(name, '.'); strings.Contains(name, "/") || strings.HasPrefix(name, "v1.") {
			key := path.Dir(name[:dot]) + name[dot:]
			versions[key] = append(versions[key], name[:dot])
		}
	}
	return versions
})

// Type is what a field holds. It is one of:
//
//   - string, bool, int32, int64, float64, int-or-string, quantity, bytes or any
//   - the name of a struct or an enum, such as core.v1.Container
//   - []TYPE for a list, or {}TYPE for a map
//   - ?TYPE for a value that is a TYPE if it is a mapping, and may be something else
type Type string

// ObjectMeta is the type of every object's metadata.
const ObjectMeta Type = "meta.v1.ObjectMeta"

// IsList reports whether the type is a list.
func (t Type) IsList() bool { return strings.HasPrefix(string(t), "[]") }

// IsMap reports whether the type is a map with keys of the user's choice.
func (t Type) IsMap() bool { return strings.HasPrefix(string(t), "{}") }

// IsUnion reports whether the type is a struct or something else.
func (t Type) IsUnion() bool { return strings.HasPrefix(string(t), "?") }

// Elem returns the type of the items of a list or a map, or the struct of a union.
func (t Type) Elem() Type {
	if t.IsUnion() {
		return t[1:]
	}
	return t[2:]
}

// Definition is a struct or an enum.
type Definition struct {
	Name    string // without the API version, such as core.Container
	IsEnum  bool
	Members []*Member // the fields or the values

	byName map[string]*Member
}

// Member is a field of a struct, or a value of an enum. doc.go says what its words mean.
type Member struct {
	Name    string
	Type    Type
	In      table.Versions
	Gate    string
	Default string
	Keys    []string
	Pointer bool
	Hint    bool
	Refused bool
}

// Member returns the field or value of that name, or nil. A nil Definition has none.
func (d *Definition) Member(name string) *Member {
	if d == nil {
		return nil
	}
	return d.byName[name]
}

// Names returns the names of the members that some of the versions have.
func (d *Definition) Names(versions table.Versions) []string {
	var names []string
	for _, member := range d.Members {
		if member.In&versions != 0 {
			names = append(names, member.Name)
		}
	}
	return names
}

var definitions sync.Map // Type to *Definition

// Definition returns the struct or enum that the type names, or nil.
func (t Type) Definition() *Definition {
	if t.IsList() || t.IsMap() || t.IsUnion() || !strings.Contains(string(t), ".") {
		return nil
	}
	found, known := definitions.Load(t)
	if !known {
		found, _ = definitions.LoadOrStore(t, readDefinition(string(t)))
	}
	definition, _ := found.(*Definition)
	return definition
}

func readDefinition(name string) *Definition {
	record := types().Record(name)
	if record == nil {
		return nil
	}
	d := &Definition{Name: withoutVersion(name), IsEnum: record.Has("enum"), byName: make(map[string]*Member, len(record.Members))}
	amend(record, curated().Record(d.Name))
	amend(record, curated().Record(name))
	for _, line := range record.Members {
		member := &Member{
			Name: line.Name, In: line.Versions("in"), Gate: line.Get("gate"), Default: line.Get("default"),
			Pointer: line.Has("pointer"), Hint: line.Has("hint"), Refused: line.Has("refused"),
		}
		if !d.IsEnum {
			member.Type = Type(line.Words[0])
		}
		if keys := line.Get("keys"); keys != "" {
			member.Keys = strings.Split(keys, ",")
		}
		d.Members = append(d.Members, member)
		d.byName[member.Name] = member
	}
	return d
}

func withoutVersion(name string) string {
	group, _, _ := strings.Cut(name, ".")
	return group + name[strings.LastIndexByte(name, '.'):]
}

// amend puts the words of a curated record into a generated one. A member with the word "type" is added.
func amend(record, more *table.Record) {
	if more == nil {
		return
	}
	for _, line := range more.Members {
		member := record.Member(line.Name)
		if member == nil && line.Get("type") != "" {
			member = &table.Line{Name: line.Name, Words: []string{line.Get("type")}}
			record.Members = append(record.Members, member)
		}
		if member == nil {
			continue // another version of the type has it
		}
		for _, word := range line.Words {
			if key, value, hasValue := strings.Cut(word, "="); hasValue {
				member.Set(key, value)
			} else {
				member.Words = append(member.Words, word)
			}
		}
	}
}
