package intent

import (
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/shellvars"
)

var forShell = &rule.Rule{
	ID:      "variable-for-shell",
	Summary: "A shell variable or positional parameter that the client mistakes for a template variable",
	Breaks: "clusterctl expands the whole file, boot scripts included. It refuses to run until the user sets `${DEVICE}`, " +
		"and it replaces `${2%.*}` by nothing without a message, so the node boots with a broken script.",
	Fix: "Write `$${NAME}`, which reaches the script as `${NAME}`, or `$NAME` without braces, which every version leaves alone.",
	Limitations: "It needs evidence that the name belongs to the script: the same script or the container's `env` sets the name, every shell does, or it cannot be a template variable, " +
		"as in `${1}` and `${env:HOME}`. It misses a variable that comes from a sourced file. `NAME=${NAME}` is taken as meant.",
	Evidence: "https://github.com/kubernetes-retired/cluster-api-provider-packet/pull/196",
	Check: func(p *rule.Pass) {
		for u := range uses(p) {
			why := whyNotForClient(u)
			if why == "" || u.place().IsInert() {
				continue
			}
			effect, detail := "replaces", "Nothing reports an error, and the script gets the default or nothing in place of its own value."
			if u.file.Template.Variable(u.Name).Required {
				effect = "demands a value for"
				detail = "Users are asked for a variable that means nothing to them, and what they give replaces the script's own value."
			}
			u.warn(p, "the client "+effect+" "+u.text()+", but "+why, detail, "write $${…} to keep it for the script")
		}
	},
}

// whyNotForClient returns the evidence that a placeholder is meant for a program that runs later, or "".
func whyNotForClient(u use) string {
	switch {
	case strings.Trim(u.Name, "0123456789") == "":
		return "that is a positional parameter"
	case u.Operator == ":" && u.Name != strings.ToUpper(u.Name) && strings.ContainsFunc(u.Args[0].Text, unicode.IsLetter):
		return "that is another program's syntax"
	}
	switch place := u.place(); {
	case place.Scalar == nil || place.InKey:
	case place.ShellAssigns(u.Name):
		return "the script sets " + u.Name + " itself"
	case shellvars.IsSetByShell(u.Name) && place.InScript() && isShell(place):
		return "the shell sets " + u.Name + " itself"
	}
	return ""
}

func isShell(place artifact.Place) bool {
	return place.InCommands() || place.InArgument() || strings.HasPrefix(place.Scalar.Value, "#!")
}
