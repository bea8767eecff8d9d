package helm

import (
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

var grammar = &rule.Rule{
	ID:      "helm-grammar",
	Summary: "Template grammar that older versions of Helm cannot parse",
	Breaks: "A line break inside an action, `break`, `continue` and `else with` came with newer versions of Go. A Helm that was built " +
		"with an older one refuses the whole chart, with `unclosed action`, `function \"break\" not defined` or `unexpected <with> in else`.",
	Fix: "Put the action on one line, use a variable in place of `break`, and nest a `with` inside the `else`.",
	Limitations: "Versions are those of the official builds. A repackaged one may have another Go: `check` asks the installed one, " +
		"and `--client helm@v3.16.4/go1.23.4` names one.",
	Evidence: "https://go.dev/doc/go1.16",
	Check: eachTemplate(func(p *pass, t *helm.ChartTemplate) {
		for _, need := range grammarNeeds(t.Template) {
			p.reportParseNeed(t, need)
		}
	}),
}

const grammarPrefix = "grammar."

func grammarNeeds(t *gotmpl.Template) []parseNeed {
	var needs []parseNeed
	for _, use := range t.Features {
		need := parseNeed{at: use.Span, capability: grammarPrefix + string(use.Feature)}
		switch use.Feature {
		case gotmpl.NewlineInAction:
			need.message, need.fix = "cannot parse a line break inside an action", "put the action on one line"
		case gotmpl.TrimWhitespace:
			need.message, need.fix = "cannot parse a tab or line break beside a trim marker", "write a space after {{- and before -}}"
		case gotmpl.Break, gotmpl.Continue:
			need.message, need.fix = "cannot parse "+string(use.Feature), "put the rest of the loop inside an if"
		case gotmpl.ElseWith:
			need.message, need.fix = "cannot parse else with", "nest a with inside the else"
		default:
			continue
		}
		// One line break may be both of the first two.
		if last := len(needs) - 1; last >= 0 && needs[last].at == need.at {
			needs = needs[:last]
		}
		needs = append(needs, need)
	}
	return needs
}
