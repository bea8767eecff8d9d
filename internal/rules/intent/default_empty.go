package intent

import "github.com/compatctl/compatctl/internal/rule"

var emptyDefault = &rule.Rule{
	ID:          "default-empty",
	Summary:     "`${NAME:=}`, which looks optional and is still required",
	Breaks:      "clusterctl counts an empty default as none. Users who leave the variable out, as the documentation allows, cannot install.",
	Fix:         "Write `${NAME:=\"\"}` where the placeholder is a whole YAML value. Inside a longer value the quotes stay, so use a word that the program reads as unset.",
	Limitations: "It cannot tell whether the variable is meant to be required.",
	Evidence:    processor,
	Check: func(p *rule.Pass) {
		for u := range uses(p) {
			// ${NAME:?} asks for a value in a shell too.
			if u.GivesDefault() && u.Operator != ":?" && len(u.Args) == 0 && u.file.Template.Variable(u.Name).Required && u.isLive() {
				u.warn(p, u.text()+" has no default, so the variable is required", detailRequired,
					`write a default that is not empty, such as "" for a whole YAML value`)
			}
		}
	},
}
