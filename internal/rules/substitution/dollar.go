package substitution

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

var dollarInValue = &rule.Rule{
	ID:          "subst-value-dollar",
	Summary:     "A supplied value with a `$`, which the very first clients damage",
	Breaks:      "They insert a value as the replacement of a regular expression: `$$` becomes `$`, and `$word` vanishes. A password arrives changed.",
	Fix:         "Use a later client, or a value without `$`.",
	Limitations: "It sees only values that were supplied.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.3/cmd/clusterctl/client/repository/components.go",
	Check: func(p *rule.Pass) {
		for f, client := range templates(p) {
			for _, use := range f.Template.Placeholders {
				value, _ := p.Set.Values(use.Name)
				if use.Operator != "" || !subst.IsPlainName(use.Name) || !subst.Damages(value) || f.PlaceOf(use.Start).IsInert() {
					continue
				}
				p.Report(rule.Finding{
					At: f.At(use.Start, use.End), Need: rule.Needs(client, artifact.SubstLiteralValues),
					Message: "damages the value of " + use.Name + " at its $",
					Detail:  "Part of the value is dropped without a message.",
					Fix:     "use a later client, or a value without $",
				})
			}
		}
	},
}
