package plan

import (
	"encoding/json"
	"slices"

	"github.com/compatctl/compatctl/internal/text/phrase"
)

// command returns a command line that reaches the cluster which was read. contextFlag is the program's flag for that.
func (p *planner) command(contextFlag string, words ...string) string {
	if context := p.inventory.Context; context != "" {
		words = append(words, contextFlag, context)
	}
	return phrase.ShellLine(words...)
}

// patch returns the command line that sets one field of an object.
func (p *planner) patch(resource, namespace, name string, field []string, value any) string {
	for _, key := range slices.Backward(field) {
		value = map[string]any{key: value}
	}
	text, _ := json.Marshal(value) // maps and a string
	return p.command("--context", "kubectl", "patch", resource, name, "--namespace", namespace, "--type", "merge", "--patch", string(text))
}

// setAtOwner returns the advice that goes with a patch of an object which something else manages, or nil.
func setAtOwner(field, owner string) []string {
	if owner == "" {
		return nil
	}
	return []string{"Set " + field + " in the source of " + owner + " too, or that sets it back."}
}
