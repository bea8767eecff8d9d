package schema

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

// Gate is a feature gate. One whose name is in lower case is a change that came without a gate; nobody can set it.
type Gate struct {
	On       table.Versions // by default, in the last patch release of each minor
	Settable table.Versions
	OnEarly  string // a range of patch releases outside On that have it on by default too, or ""
}

// onEarly holds the gates of fields that a patch release turned off. The evidence is pkg/features/kube_features.go at each tag.
var onEarly = map[string]string{
	"MaxUnavailableStatefulSet":    ">=1.35.x <1.35.4",
	"SELinuxMountReadWriteOncePod": ">=1.27.x <1.27.2",
}

// LookupGate returns a gate, and whether the data has it.
func LookupGate(name string) (Gate, bool) {
	if name == "" {
		return Gate{}, false
	}
	record := curated().Record(name)
	if record == nil {
		record = gates().Record(name)
	}
	if record == nil || strings.Contains(name, ".") {
		return Gate{}, false
	}
	gate := Gate{On: record.Versions("on"), OnEarly: onEarly[name]}
	if unicode.IsUpper(rune(name[0])) {
		gate.Settable = record.Versions("settable")
	}
	return gate, true
}

// With returns the versions in which the gate is on if a cluster sets it so, where it can.
func (g Gate) With(on bool) table.Versions {
	if on {
		return g.On | g.Settable
	}
	return g.On &^ g.Settable
}

// GateNames returns the sorted names of the gates that a cluster can set.
func GateNames() []string {
	var names []string
	for _, index := range []table.Index{gates(), curated()} {
		for name := range index {
			if unicode.IsUpper(rune(name[0])) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FieldAt returns the field at a path such as Pod.spec.containers[].restartPolicy, or nil.
// The kind is taken in its stable version.
func FieldAt(path string) *Member {
	kind, rest, _ := strings.Cut(path, ".")
	var t Type
	for _, apiVersion := range []string{"v1", "apps/v1", "batch/v1", "policy/v1", "networking.k8s.io/v1", "storage.k8s.io/v1"} {
		if found, known := LookupKind(apiVersion, kind); known {
			t = found.Type
		}
	}
	var field *Member
	for step := range strings.SplitSeq(rest, ".") {
		name, isItem := strings.CutSuffix(step, "[]")
		field = t.Definition().Member(name)
		if field == nil || isItem && !field.Type.IsList() {
			return nil
		}
		t = field.Type
		if isItem {
			t = t.Elem()
		}
	}
	return field
}
