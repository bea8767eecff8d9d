package substitution

import (
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var names = &rule.Rule{
	ID:          "subst-name",
	Summary:     "A name with lower-case or non-ASCII letters, which the earliest clusterctl releases leave as text",
	Breaks:      "The first clusterctl releases know only names made of `A` to `Z`, digits and `_`. They copy `${name}` into the object, while later ones demand a value for it.",
	Fix:         "Write the name in upper case.",
	Limitations: "In a script the name may be meant for the shell, so there the finding is a warning.",
	Evidence:    processor,
	Check: func(p *rule.Pass) {
		reportUnexpanded(p, "write the name in upper-case ASCII", func(placeholder *subst.Placeholder) bool {
			return placeholder.Operator == "" && !subst.IsPlainName(placeholder.Name)
		})
	},
}
