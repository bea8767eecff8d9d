package helm

import (
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

var function = &rule.Rule{
	ID:      "helm-function",
	Summary: "A template function that older versions of Helm lack",
	Breaks: "They refuse the whole chart with `function \"NAME\" not defined`, even if the call is in a branch that is not taken. " +
		"A guard on `.Capabilities.HelmVersion` cannot help, because parsing comes first.",
	Fix:         "Write it with older functions, or raise the minimum in a minor release and say so in the notes.",
	Limitations: "In a subchart that is switched off by default the finding is a warning. A dependency that is not in `charts/` is not checked.",
	Evidence:    source + "pkg/engine/funcs.go",
	Check: eachTemplate(func(p *pass, t *helm.ChartTemplate) {
		for _, need := range p.functionNeeds(t.Template) {
			p.reportParseNeed(t, need)
		}
	}),
}

const functionPrefix = "func."

// parseNeed is something in a template that only some versions can parse.
type parseNeed struct {
	at         gotmpl.Span
	capability string
	message    string
	fix        string
}

func (p *pass) functionNeeds(t *gotmpl.Template) []parseNeed {
	var needs []parseNeed
	known := p.helm.Known()
	for _, f := range t.Functions {
		capability := functionPrefix + f.Name
		if works := p.helm.With(capability); !works.IsEmpty() && !works.Equal(known) {
			needs = append(needs, parseNeed{f.Span, capability, "has no function " + f.Name, "do without " + f.Name})
		}
	}
	return needs
}

func (p *pass) reportParseNeed(t *helm.ChartTemplate, need parseNeed) {
	p.report(t.Chart, rule.Finding{
		At: t.At(need.at), Need: p.needs(need.capability), Message: need.message,
		Detail: parsedFirst + p.blameGo(need.capability), Fix: p.orUse(need.fix, need.capability),
	})
}
