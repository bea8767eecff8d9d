package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

// history is the data on all releases that were read so far.
type history struct {
	types, gates map[string]*table.Record
	apis         string // the text of kubernetes.yaml
}

const releaseRecord = "release"

// newest returns the last release that was added, or "".
func (h *history) newest() string {
	if record := h.types[releaseRecord]; record != nil {
		return record.Words[0]
	}
	return ""
}

// add takes a release's word for its own minor and, until a later one is added, for all above.
func (h *history) add(r *release) error {
	if last, found := minorOf(h.newest()); found && r.minor != last && r.minor != last+1 {
		return fmt.Errorf("the data ends with %s, so the next release must be 1.%d or 1.%d", h.newest(), last, last+1)
	}
	h.types[releaseRecord] = &table.Record{Line: table.Line{Name: releaseRecord, Words: []string{r.version}}}
	h.addGates(r)
	seen := map[string]bool{}
	for api, name := range r.kinds() {
		h.addKind(api, name, r.types[name])
		h.addType(r, name, seen)
	}
	return h.addAPIs(r)
}

// kinds returns the name of each type that is an object, by APIVERSION.KIND.
func (r *release) kinds() map[string]string {
	kinds := map[string]string{}
	for name, t := range r.types {
		fields := r.fields(t)
		isObject := slices.ContainsFunc(fields, func(f goField) bool { return f.word == "meta.v1.ObjectMeta" }) &&
			slices.ContainsFunc(fields, func(f goField) bool { return f.name == "apiVersion" })
		if isObject && t.pkg != "meta.v1" {
			kinds[t.apiVersion+strings.TrimPrefix(name, t.pkg)] = name
		}
	}
	return kinds
}

func (h *history) addKind(api, name string, t *goType) {
	record := &table.Record{Line: table.Line{Name: api, Words: []string{name}}}
	if strings.Contains(t.comment, "nonNamespaced") {
		record.Words = append(record.Words, "cluster")
	}
	for _, event := range slices.Sorted(maps.Keys(t.lifecycle)) {
		record.SetVersions(event, table.Since(t.lifecycle[event]))
	}
	h.types[api] = record
}

// addType adds a struct or an enum, and all that it refers to.
func (h *history) addType(r *release, name string, seen map[string]bool) {
	t := r.types[name]
	if t == nil || seen[name] {
		return
	}
	seen[name] = true
	record, existed := h.types[name]
	if !existed {
		record = &table.Record{Line: table.Line{Name: name}}
		h.types[name] = record
	}
	present := map[string]bool{}
	member := func(name string) (line *table.Line, isNew bool) {
		present[name] = true
		if line = record.Member(name); line != nil {
			line.SetVersions("in", line.Versions("in")|table.Since(r.minor))
			return line, false
		}
		line = &table.Line{Name: name}
		record.Members = append(record.Members, line)
		// What a type has from its start is limited by the field that leads to the type.
		if existed {
			line.SetVersions("in", table.Since(r.minor))
		}
		return line, existed
	}
	for _, value := range t.constants {
		record.Words = []string{"enum"}
		member(value)
	}
	for _, field := range r.fields(t) {
		line, isNew := member(field.name)
		h.describe(line, field, isNew)
		h.addType(r, strings.TrimLeft(field.word, "[]{}?"), seen)
	}
	for _, line := range record.Members {
		if !present[line.Name] {
			line.SetVersions("in", line.Versions("in")&^table.Since(r.minor))
		}
	}
}

var mentionedGate = regexp.MustCompile("(\\w+)[`\"']? feature[ -]?(?:gate|flag)|feature[ -]?(?:gate|flag) [`\"']?(\\w+)")

// describe rewrites a field's words. A gate stays when upstream removes its marker, since older releases need it.
func (h *history) describe(line *table.Line, field goField, isNew bool) {
	versions, gate := line.Versions("in"), line.Get("gate")
	if marked := markers(field.comment, "featureGate"); len(marked) > 0 {
		gate, _, _ = strings.Cut(marked[0], ",")
	}
	if match := mentionedGate.FindStringSubmatch(strings.Join(strings.Fields(field.comment), " ")); match != nil && isNew && gate == "" {
		if name := cmp.Or(match[1], match[2]); strings.ToLower(name[1:]) != name[1:] {
			gate = name
		}
	}
	line.Words = []string{field.word}
	if field.pointer {
		line.Words = append(line.Words, "pointer")
	}
	line.SetVersions("in", versions)
	line.Set("gate", gate)
	line.Set("keys", strings.Join(markers(field.comment, "listMapKey"), ","))
	if values := markers(field.comment, "default"); len(values) == 1 && !strings.HasPrefix(values[0], "ref(") {
		line.Set("default", values[0])
	}
}
