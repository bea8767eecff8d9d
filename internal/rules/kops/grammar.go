package kops

import (
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

var templateGrammar = &rule.Rule{
	ID:      "template-grammar",
	Summary: "Template syntax that some kops versions lack, because they were built with an older Go",
	Breaks: "A line break inside an action, `break`, `continue` and `else with` do not parse in a kops that was built with an older Go. " +
		"A `range` over a number fails when it is reached, which is a warning.",
	Fix:         "Keep each action on one line, and use `if` for `break` and `continue`.",
	Limitations: "It goes by the Go version in each release's `go.mod`. A kops binary that was built with a newer Go accepts more.",
	Evidence:    "https://go.dev/doc/go1.18#text/template",
	Check: func(p *rule.Pass) {
		client := p.Set.Client(kops.Client)
		if client == nil {
			return
		}
		for f, t := range templates(p.Set) {
			for _, use := range t.Features {
				message, fix := describeFeature(use.Feature)
				p.Report(rule.Finding{
					At: f.At(use.Start, use.End), Need: rule.Needs(client, "grammar."+string(use.Feature)), Possible: use.Feature == gotmpl.RangeInteger,
					Message: message, Detail: "It was built with a Go that lacks this syntax.", Fix: fix,
				})
			}
		}
	},
}

func describeFeature(feature gotmpl.Feature) (message, fix string) {
	switch feature {
	case gotmpl.NewlineInAction:
		return "cannot parse a line break inside an action", "put the action on one line"
	case gotmpl.TrimWhitespace:
		return "cannot parse a line break or tab beside a trim marker", "put a space there"
	case gotmpl.ElseWith:
		return "cannot parse else with", "nest a with inside a plain else"
	case gotmpl.RangeInteger:
		return "cannot range over a number", "range over a list"
	default:
		return "cannot parse " + string(feature), "put the rest of the loop's body in an if"
	}
}
