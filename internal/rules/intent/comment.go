package intent

import (
	"slices"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var inComment = &rule.Rule{
	ID:      "variable-in-comment",
	Summary: "A variable in a comment or a CRD's description, which the client expands like any other",
	Breaks: "clusterctl substitutes before it parses. A `${NAME}` that only documents something is required of every user, " +
		"and `clusterctl init` stops. A default in a comment makes the real uses after it optional, and empty.",
	Fix:         "Write the name without `${}`, or as `$${NAME}`. For a description, change the Go comment that it is generated from.",
	Limitations: "It passes over a comment that does not change whether the variable is required.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api-provider-aws/commit/6d96862803cd",
	Check:       checkComments,
}

func checkComments(p *rule.Pass) {
	const fix = "write the name without ${}"
	for u := range uses(p) {
		v, place := u.file.Template.Variable(u.Name), u.place()
		switch {
		case place.InDescription() && v.Required:
			u.warn(p, u.text()+" in a description is a required variable", detailRequired, fix)
		case place.InDescription():
			u.warn(p, u.text()+" in a description is expanded", "The description in the cluster has the value or nothing in its place.", fix)
		case u.Placeholder != v.Uses[0] || !place.IsInert():
		default:
			first := slices.IndexFunc(v.Uses, func(other *subst.Placeholder) bool { return !use{other, u.file}.place().IsInert() })
			if needed := first >= 0 && len(v.Uses[first].Args) == 0; v.Required && !needed {
				u.warn(p, u.text()+" in a comment makes the variable required", detailRequired, fix)
			} else if needed && !v.Required {
				u.warn(p, u.text()+" in a comment makes the variable optional", detailEmptied, fix)
			}
		}
	}
}

const (
	detailRequired = `Users who do not set it are stopped with "value for variables [...] is not set".`
	detailEmptied  = "For users who do not set it, each later use without a default becomes empty, and nothing reports that."
)
