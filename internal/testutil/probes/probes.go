// Package probes makes built-in objects to send to real API servers, and holds what the servers did with them.
package probes

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

var (
	//go:embed written.txt
	written string
	//go:embed valid.yaml
	valid string
	//go:embed outcomes.txt
	outcomes string
)

// Servers are the real API servers that outcomes.txt was recorded from.
var Servers = []string{
	"1.17.5", "1.18.8", "1.20.3", "1.21.2", "1.22.4", "1.23.6", "1.24.3", "1.25.3", "1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3",
}

// UsualServers are those that every run of the end-to-end tests starts. Only they get the mutated probes.
var UsualServers = []string{"1.21.2", "1.25.3", "1.34.3"}

// Probe is one object.
type Probe struct {
	ID               string // says how it was made
	APIVersion, Kind string
	JSON             string
	// Exact says that compatctl must foretell just what each server does. Otherwise only a false error counts.
	Exact bool
	// Servers are those that it was sent to.
	Servers []string
}

func newProbe(id string, object any) Probe {
	text, err := json.Marshal(object)
	if err != nil {
		panic(err)
	}
	fields, _ := object.(map[string]any)
	return Probe{Servers: UsualServers, ID: id, APIVersion: fmt.Sprint(fields["apiVersion"]), Kind: fmt.Sprint(fields["kind"]), JSON: string(text)}
}

func parse(text string) any {
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return value
}

// Written returns the objects of written.txt, which has the format in its header.
func Written() []Probe {
	var all []Probe
	var base, place string
	bases := map[string]string{}
	for line := range strings.Lines(written) {
		line = strings.TrimSpace(line)
		head, rest, _ := strings.Cut(line, " ")
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '=':
			bases[head[1:]] = rest
		case line[0] == '@':
			base, place = head[1:], rest
		default:
			line, isLoose := strings.CutPrefix(line, "~ ")
			object := parse(bases[base])
			patch := parse("{" + line + "}")
			for _, step := range slices.Backward(strings.Fields(place)) {
				if step == "0" {
					patch = []any{patch}
				} else {
					patch = map[string]any{step: patch}
				}
			}
			probe := newProbe(strings.Join(strings.Fields(base+" "+place), ".")+" "+line, merge(object, patch))
			probe.Exact = !isLoose
			probe.Servers = Servers
			all = append(all, probe)
		}
	}
	return all
}

// merge puts a patch into a value. Lists are merged item by item, and null removes a field.
func merge(into, patch any) any {
	switch patch := patch.(type) {
	case map[string]any:
		fields, _ := into.(map[string]any)
		if fields == nil {
			fields = map[string]any{}
		}
		for key, value := range patch {
			fields[key] = merge(fields[key], value)
			if value == nil {
				delete(fields, key)
			}
		}
		return fields
	case []any:
		items, _ := into.([]any)
		for i, item := range patch {
			if i == len(items) {
				items = append(items, nil)
			}
			items[i] = merge(items[i], item)
		}
		return items
	}
	return patch
}

// Mutated returns the objects of valid.yaml, each also with every one of its values removed, emptied or spoilt.
func Mutated() []Probe {
	var all []Probe
	for text := range strings.SplitSeq(valid, "\n---\n") {
		root, _ := parse(text).(map[string]any)
		name := fmt.Sprint(root["kind"], "/", root["metadata"].(map[string]any)["name"])
		all = append(all, newProbe(name, root))
		mutate(root, name, func(id string) { all = append(all, newProbe(id, root)) })
	}
	return all
}

// mutate changes each value below a collection in turn, calls emit, and puts the value back.
func mutate(collection any, path string, emit func(id string)) {
	try := func(step string, value any, set func(any)) {
		for _, other := range spoilt(value) {
			set(other)
			text, _ := json.Marshal(other) // it came from JSON
			if items, isList := other.([]any); isList && len(items) > 0 {
				text = []byte("twice")
			}
			emit(path + "." + step + "=" + string(text))
		}
		set(value)
		mutate(value, path+"."+step, emit)
	}
	switch collection := collection.(type) {
	case []any:
		for i, item := range collection {
			try(strconv.Itoa(i), item, func(other any) { collection[i] = other })
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(collection)) {
			if isType := key == "apiVersion" || key == "kind"; !isType || collection["metadata"] == nil {
				try(key, collection[key], func(other any) { collection[key] = other })
			}
		}
	}
}

func spoilt(value any) []any {
	switch value := value.(type) {
	case string:
		return []any{nil, "", "Bad_Value!"}
	case float64:
		return []any{nil, 0, -1, 70000}
	case bool:
		return []any{!value}
	case []any:
		return []any{nil, []any{}, append(slices.Clone(value), value[0])}
	}
	return []any{nil, map[string]any{}}
}

// Outcome is what the servers did with a probe. Those in neither set took it whole.
type Outcome struct {
	Refused, Dropped table.Versions
}

// With returns the outcome with what one version did.
func (o Outcome) With(minor int, refused, dropped bool) Outcome {
	o.Refused &^= 1 << minor
	o.Dropped &^= 1 << minor
	if refused {
		o.Refused |= 1 << minor
	}
	if dropped {
		o.Dropped |= 1 << minor
	}
	return o
}

// Recorded returns the outcomes by the probes' IDs. A probe that every server took whole has none.
func Recorded() map[string]Outcome {
	all := map[string]Outcome{}
	for line := range strings.Lines(outcomes) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) == 3 {
			refused, _ := table.ParseVersions(cells[0]) // Format wrote them
			dropped, _ := table.ParseVersions(cells[1])
			all[cells[2]] = Outcome{refused & Minors(), dropped & Minors()}
		}
	}
	return all
}

// Minor returns the minor of one of the Servers.
func Minor(server string) int {
	minor, _ := strconv.Atoi(strings.Split(server, ".")[1])
	return minor
}

// Minors returns the versions of the Servers.
func Minors() (minors table.Versions) {
	for _, server := range Servers {
		minors |= 1 << Minor(server)
	}
	return minors
}

// Format returns the text of outcomes.txt.
func Format(all map[string]Outcome) string {
	// A version without a server goes with the one before it, so that the ranges are short.
	filled := func(versions table.Versions) table.Versions {
		for minor := Minors().Lowest(); minor <= Minors().Highest(); minor++ {
			if !Minors().Has(minor) && versions.Has(minor-1) {
				versions |= 1 << minor
			}
		}
		return versions
	}
	text := "# Recorded from real API servers by the end-to-end tests: the versions that refused a probe, those that dropped a field, and its ID.\n"
	var out strings.Builder
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if o := all[id]; o != (Outcome{}) {
			fmt.Fprintf(&out, "%s\t%s\t%s\n", filled(o.Refused), filled(o.Dropped), id)
		}
	}
	return text + out.String()
}
