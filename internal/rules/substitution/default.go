package substitution

import (
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var defaults = &rule.Rule{
	ID:      "subst-default",
	Summary: "A default such as `${NAME:=value}`, which the earliest clusterctl releases leave as text",
	Breaks: "The first clusterctl releases replace only a plain `${NAME}` and copy everything else without a word. " +
		"`clusterctl init` reports success, the text reaches the cluster, and a controller that gets it as a flag crash-loops. " +
		"Setting the variable does not help.",
	Fix:         "Write a literal value or a plain `${NAME}`. Or stop supporting those clients, in a release whose notes say so.",
	Limitations: "It passes over comments, schema descriptions, and variables that the surrounding script assigns.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/issues/3339",
	Check: func(p *rule.Pass) {
		reportUnexpanded(p, "write a literal value", (*subst.Placeholder).GivesDefault)
	},
}
