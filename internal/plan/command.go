package plan

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// command returns a command line that reaches the cluster which was read. contextFlag is the program's flag for that.
func (p *planner) command(contextFlag string, words ...string) string {
	if context := p.inventory.Context; context != "" {
		words = append(words, contextFlag, context)
	}
	return shellLine(words...)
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

var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w@%+=:,./-]+$`) })

// shellLine quotes words for a POSIX shell.
func shellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord().MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
