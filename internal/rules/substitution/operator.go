package substitution

import (
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var operators = &rule.Rule{
	ID:          "subst-operator",
	Summary:     "An operator such as `${NAME%.*}` or `${NAME:0:5}`, which the earliest clusterctl releases leave as text",
	Breaks:      "Trimming, replacing, substrings, lengths and case changes came with defaults. Earlier clients copy the whole placeholder into the object.",
	Fix:         "Ask for the finished value in a variable of its own, or stop supporting those clients.",
	Limitations: "It passes over comments, schema descriptions, and variables that the surrounding script assigns.",
	Evidence:    processor,
	Check: func(p *rule.Pass) {
		reportUnexpanded(p, "use a plain variable that holds the finished value", func(placeholder *subst.Placeholder) bool {
			return placeholder.Operator != "" && !placeholder.GivesDefault()
		})
	},
}
