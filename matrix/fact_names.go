package matrix

import (
	"maps"
	"slices"
	"strings"
)

// FactNames returns the sorted names of the facts that start with prefix.
func (c *Client) FactNames(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.facts)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}
