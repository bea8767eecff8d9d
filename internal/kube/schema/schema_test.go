package schema

import (
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

func TestEveryWordIsWellFormed(t *testing.T) {
	flags := []string{"enum", "cluster", "pointer", "hint", "refused", "keys", "default", "type", "gate"}
	for _, index := range []table.Index{types(), gates(), curated()} {
		for name := range index {
			record := index.Record(name)
			for _, line := range append(record.Members, &record.Line) {
				for i, word := range line.Words {
					key, value, hasValue := strings.Cut(word, "=")
					isVersions := slices.Contains([]string{"in", "on", "settable", "deprecated", "removed"}, key)
					_, err := table.ParseVersions(value)
					if isVersions && err != nil || !isVersions && !slices.Contains(flags, key) && (hasValue || i > 0) {
						t.Errorf("%s %s: bad word %s", name, line.Name, word)
					}
				}
			}
		}
	}
}

func TestCuratedRecordsFitTheGeneratedOnes(t *testing.T) {
	members := map[string]bool{}
	for name := range types() {
		for _, member := range types().Record(name).Members {
			members[withoutVersion(name)+" "+member.Name] = true
		}
	}
	for name := range curated() {
		record := curated().Record(name)
		if gates()[name] != "" || record.Get("deprecated") != "" && types()[name] == "" {
			t.Errorf("%s repeats a generated gate, or is no kind", name)
		}
		for _, member := range record.Members {
			if members[name+" "+member.Name] == (member.Get("type") != "") {
				t.Errorf("%s %s: a generated member must have no type here, and any other must have one", name, member.Name)
			}
			if _, known := LookupGate(member.Get("gate")); !known && member.Get("gate") != "" {
				t.Errorf("%s %s: no gate is named %s", name, member.Name, member.Get("gate"))
			}
		}
	}
}

func TestFieldAt(t *testing.T) {
	field := FieldAt("Pod.spec.initContainers[].restartPolicy")
	gate, _ := LookupGate(field.Gate)
	if got := [...]string{field.In.String(), gate.On.String(), gate.With(true).String()}; got != [...]string{"1.28-", "1.29-", "1.28-"} {
		t.Errorf("got %q", got)
	}
	for _, path := range []string{"Pod.spec.nothing", "Pod.spec[].os", "Nest.spec", "Pod", ""} {
		if FieldAt(path) != nil {
			t.Errorf("%q is no field", path)
		}
	}
}

func TestVersionsRoundTrip(t *testing.T) {
	for text, constraint := range map[string]string{
		"none": "", "-": "*", "1.28-": ">=1.28.x", "-1.15,1.22-1.24,1.28": "<1.16.x || >=1.22.x <1.25.x || >=1.28.x <1.29.x",
	} {
		versions, err := table.ParseVersions(text)
		if err != nil || versions.String() != text || versions.Constraint() != constraint {
			t.Errorf("%s gives %s, %q, %v", text, versions, versions.Constraint(), err)
		}
	}
	for _, text := range []string{"28", "1.30-1.20", "1.64", "1.x"} {
		if _, err := table.ParseVersions(text); err == nil {
			t.Errorf("%s should be refused", text)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for b.Loop() {
		table.NewIndex(typesText)
	}
}
