// Package valuesschema applies a values.schema.json as each of Helm's two validators does, and loads nothing else.
//
// Helm's own libraries are not linked: the newer one compiles five metaschemas whenever a program starts. A test
// compares this package with it. What the package cannot judge, such as a remote $ref, never refuses a value.
package valuesschema

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// draft is a version of JSON Schema.
type draft int

const (
	anyOldDraft draft = 0 // the older validator without a $schema that it knows: it takes drafts 4 to 7 together
	draft4      draft = 4
	draft6      draft = 6
	draft7      draft = 7
	draft2019   draft = 2019
	draft2020   draft = 2020
)

// Schema is a schema as one validator reads it. It is not safe for concurrent use.
type Schema struct {
	// Faults are why the validator refuses the schema itself.
	Faults []Violation
	// Outside holds the references to other files and URLs.
	Outside []Reference
	// UnknownDraft says that $schema names a metaschema which would have to be loaded. Nothing is checked then.
	UnknownDraft bool
	// PassedOver is a keyword that the last call of Validate could not apply, if any.
	PassedOver string

	root     node
	draft    draft
	isNewer  bool
	named    map[string]node // by $id and $anchor
	patterns map[string]*regexp.Regexp
	visited  map[string]bool
	steps    int
	unsure   int // counts the keywords that could not be judged
}

// Violation is a keyword that refuses a value, or that is wrong itself. It quotes no value.
type Violation struct {
	Pointer []string // to the keyword
	Keys    []string // to the value; "[]" stands for an item of a list
	Message string   // a predicate, such as "must be a string"
	Missing bool     // the value is absent, null or empty
}

// Reference is a $ref that leads out of the schema.
type Reference struct {
	Pointer []string
	Scheme  string // empty for a relative one
}

// node is a schema inside the file.
type node struct {
	value    any
	pointer  []string
	resource *node // the nearest enclosing schema with an $id of its own; nil for the root
}

func (n node) keywords() map[string]any {
	keywords, _ := n.value.(map[string]any)
	return keywords
}

func (n node) below(steps ...string) node {
	id, _ := n.keywords()["$id"].(string)
	if id != "" && id[0] != '#' && len(n.pointer) > 0 {
		n.resource = &node{n.value, n.pointer, nil}
	}
	for _, step := range steps {
		list, _ := n.value.([]any)
		n.value = n.keywords()[step]
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(list) {
			n.value = list[index]
		}
	}
	n.pointer = slices.Concat(n.pointer, steps)
	return n
}

// Parse decodes a file, which several calls of Read may share. It returns nil if that is not JSON.
func Parse(text string) any {
	var parsed any
	if json.NewDecoder(strings.NewReader(text)).Decode(&parsed) != nil {
		return nil
	}
	return parsed
}

// Read returns a parsed file as the older or the newer validator takes it.
func Read(parsed any, isNewer bool) *Schema {
	s := &Schema{root: node{value: parsed}, isNewer: isNewer, named: map[string]node{}, patterns: map[string]*regexp.Regexp{}}
	declared, _ := s.root.keywords()["$schema"].(string)
	_, address, _ := strings.Cut(strings.TrimSuffix(declared, "#"), "://json-schema.org/")
	named, known := map[string]draft{
		"draft-04/schema": draft4, "draft-06/schema": draft6, "draft-07/schema": draft7,
		"draft/2019-09/schema": draft2019, "draft/2020-12/schema": draft2020, "schema": draft2020,
	}[address]
	switch {
	case !isNewer && named <= draft7 && strings.HasPrefix(declared, "http:"):
		s.draft = named
	case !isNewer:
	case known:
		s.draft = named
	case declared == "":
		s.draft = draft2020
	default:
		s.UnknownDraft = true
		return s
	}
	s.survey(s.root)
	s.visited = map[string]bool{}
	s.compile(s.root)
	s.visited = nil
	return s
}

// has reports whether the schema's draft has what came with another.
func (s *Schema) has(since draft) bool {
	return s.draft >= since || s.draft == anyOldDraft && since <= draft7
}

// resolve follows a $ref within the file. It returns a node without a value if that leads nowhere.
func (s *Schema) resolve(from node, ref string) (target node, isInside bool) {
	if named, found := s.named[ref]; found {
		return named, true
	}
	address, fragment, _ := strings.Cut(ref, "#")
	bases := []node{s.root}
	if resource := from.below().resource; resource != nil && address == "" {
		bases = []node{*resource, s.root}
	}
	if address != "" {
		named, found := s.named[address]
		if !found {
			return node{}, false
		}
		bases = []node{named}
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	steps := strings.Split(fragment, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
	}
	for _, base := range bases {
		if target = base.below(steps...); target.value != nil && (len(steps) > 0 || fragment == "") {
			return target, true
		}
	}
	return node{}, true
}
