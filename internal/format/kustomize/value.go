package kustomize

import (
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Value returns a node as a value for encoding/json.
func Value(n *yamldoc.Node) any {
	switch n.Type() {
	case yamldoc.Null:
		return nil
	case yamldoc.Object:
		object := map[string]any{}
		for key, value := range n.Entries() {
			object[key.Value] = Value(value)
		}
		return object
	case yamldoc.Array:
		list := []any{}
		for _, item := range n.Items() {
			list = append(list, Value(item))
		}
		return list
	case yamldoc.Boolean:
		return n.IsTrue()
	case yamldoc.Integer, yamldoc.Number:
		if value, fits := n.Int(); fits {
			return value
		}
		if value, fits := n.Float(); fits {
			return value
		}
	case yamldoc.String:
	}
	return n.Value
}

// text returns the string under keys in a decoded value, or "".
func text(value any, keys ...string) string {
	found, _ := lookUp(value, keys...).(string)
	return found
}

// list returns the list under keys in a decoded value.
func list(value any, keys ...string) []any {
	found, _ := lookUp(value, keys...).([]any)
	return found
}

func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// get is Node.Get for one key of a kustomization, which matches in any case.
func get(n *yamldoc.Node, name string) *yamldoc.Node {
	var found *yamldoc.Node
	for key, value := range n.Entries() {
		if strings.EqualFold(key.Value, name) {
			found = value
		}
	}
	return found
}
