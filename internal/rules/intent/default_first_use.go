package intent

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

var firstUseOnly = &rule.Rule{
	ID:      "default-first-use-only",
	Summary: "A default that only the first use of a variable has",
	Breaks: "Unlike in a shell, `:=` does not assign. The first use makes the variable optional, and for users who do not set it " +
		"every use without a default becomes empty. Two objects that should share a name then do not.",
	Fix:         "Repeat the default at every use.",
	Limitations: "It passes over an empty default such as `\"\"`, and over the variables that `clusterctl generate cluster` always sets.",
	Evidence:    processor,
	Check: func(p *rule.Pass) {
		if !hasOperators(p) {
			return
		}
		for outer := range uses(p) {
			for _, placeholder := range withNested(outer.Placeholder) {
				v := outer.file.Template.Variable(placeholder.Name)
				if v == nil || placeholder.GivesDefault() {
					continue
				}
				first, u := use{v.Uses[0], outer.file}, use{placeholder, outer.file}
				if hasRealDefault(first.Placeholder) && !isAlwaysSet(p, u.file, u.Name) && outer.isLive() && first.isLive() {
					u.warn(p, u.text()+" does not get the default of "+first.text(), detailEmptied, "repeat the default here")
				}
			}
		}
	},
}

// isAlwaysSet reports whether the client has a value of its own for a variable of a cluster template.
func isAlwaysSet(p *rule.Pass, f *artifact.File, name string) bool {
	return f.Role != capi.Components &&
		slices.ContainsFunc(p.Set.Expanders(), func(c *matrix.Client) bool { return !c.With("template.supplies." + name).IsEmpty() })
}

func hasRealDefault(p *subst.Placeholder) bool {
	if !p.GivesDefault() || len(p.Args) == 0 || isShellOperator(p) {
		return false
	}
	return len(p.Args) > 1 || p.Args[0].Text != `""` && p.Args[0].Text != "''"
}
