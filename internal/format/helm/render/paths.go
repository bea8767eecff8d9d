package render

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// valuePath is a place in the values. It knows whether the user gave something there, and whether a template read it.
type valuePath struct {
	parent   *valuePath
	key      string
	children map[string]*valuePath
	name     string // see Name
	given    bool   // the user gave a value here or below
	secret   bool   // the user gave it and everything below
	read     bool
	isSwitch bool // it was read as a boolean, or is missing and named like one
	isOn     bool
}

func (p *valuePath) below(keys ...string) *valuePath {
	for _, key := range keys {
		child := p.children[key]
		if child == nil {
			child = &valuePath{parent: p, key: key, given: p.secret, secret: p.secret}
			if p.children == nil {
				p.children = map[string]*valuePath{}
			}
			p.children[key] = child
		}
		p = child
	}
	return p
}

// markGiven notes the user's values. Globals flow into the subcharts, so it reports whether there are any.
func (p *valuePath) markGiven(values map[string]any) (hasGlobals bool) {
	for key, value := range values {
		child := p.below(key)
		p.given, child.given = true, true
		if table := tableOf(value); table != nil {
			hasGlobals = child.markGiven(table) || hasGlobals || key == globalKey
		} else {
			child.secret = true
		}
	}
	return hasGlobals
}

// Name returns the path as a template writes it. It leaves out the keys below a value that was given as a whole.
func (p *valuePath) Name() string {
	switch {
	case p.name != "":
	case p.parent == nil:
		p.name = ".Values"
	case p.key == itemKey:
		p.name = p.parent.Name() + itemKey
	default:
		p.name = p.parent.Name() + "." + p.key
	}
	return p.name
}

// itemKey stands for every item of a list.
const itemKey = "[]"

func (p *valuePath) keys() []string {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.keys(), p.key)
}

func (p *valuePath) noteRead(value any) {
	if p.read {
		return
	}
	p.read = true
	p.isOn, p.isSwitch = value.(bool)
	if value == nil && (p.key == "enabled" || p.key == "create") {
		p.isSwitch = true
	}
}

func (p *valuePath) visit(visit func(*valuePath)) {
	visit(p)
	for _, key := range sortedKeys(p.children) {
		p.children[key].visit(visit)
	}
}

func sortedKeys[V any, M ~map[string]V](table M) []string { return slices.Sorted(maps.Keys(table)) }

// Switch is a boolean value that a template or a dependency's condition read.
type Switch struct {
	Keys []string
	IsOn bool
}

// Turned returns the argument of --set that turns the switch the other way.
func (s Switch) Turned() string {
	escape := strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)
	keys := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		keys[i] = escape.Replace(key)
	}
	if s.IsOn {
		return strings.Join(keys, ".") + "=false"
	}
	return strings.Join(keys, ".") + "=true"
}

// knownMap is a map in the values. Holding it keeps its address from being used again.
type knownMap struct {
	table map[string]any
	path  *valuePath // nil for a map of Helm's own, such as .Release
}

func addressOf(table map[string]any) uintptr { return reflect.ValueOf(table).Pointer() }

// register remembers the path of each map in a value, so that it is known however a template passes the map around.
func (s *state) register(value any, at *valuePath, globalsGiven bool) {
	switch v := value.(type) {
	case map[string]any:
		if globalsGiven && at.key == globalKey {
			at.visit(func(p *valuePath) { p.given, p.secret = true, true })
			for p := at; p != nil; p = p.parent {
				p.given = true
			}
		}
		if _, shared := s.maps[addressOf(v)]; shared {
			return
		}
		s.maps[addressOf(v)] = knownMap{v, at}
		for _, key := range keysOfContainers(v) {
			s.register(v[key], at.below(key), globalsGiven)
		}
	case []any:
		for _, item := range v {
			s.register(item, at.below(itemKey), globalsGiven)
		}
	}
}

// keysOfContainers has the globals first, so that a map which subcharts share is named after the parent's.
func keysOfContainers(table map[string]any) []string {
	var keys []string
	for key, value := range table {
		switch value.(type) {
		case map[string]any, []any:
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	if i := slices.Index(keys, globalKey); i > 0 {
		keys[0], keys[i] = keys[i], keys[0]
	}
	return keys
}

// originAt says whether the value at a path may hold something that the user gave.
func (r *run) originAt(p *valuePath) srcmap.Origin {
	if p.given || r.state.moved {
		return srcmap.Supplied
	}
	return 0
}
