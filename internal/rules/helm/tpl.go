package helm

import (
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var tplText = &rule.Rule{
	ID:          "helm-tpl",
	Summary:     "A default value that reaches `tpl`, and that some versions of Helm cannot parse",
	Breaks:      "`tpl` parses its text by the same rules as a template, but only when the call is executed and the value is not overridden.",
	Fix:         "Write the value with functions and grammar that the oldest supported Helm has.",
	Limitations: "In a branch that no values reach, it sees only a chart's own default that is passed as `.Values.PATH`, as it is or through `toYaml`: not files, nor values that pass through a `define`.",
	Evidence:    engineSource,
	Check:       eachChart(checkTpl),
}

func checkTpl(p *pass) {
	p.reportFailures(isAboutTplText)
	seen := map[*yamldoc.Node]bool{}
	for t := range p.top.AllTemplates() {
		for _, call := range t.Trace.Calls {
			if call.Func != "tpl" || len(call.Args) != 2 || p.failsAt(t.At(call.Span)) {
				continue
			}
			text := call.Args[0]
			if (text.Func == "toYaml" || text.Func == "toString") && len(text.Args) == 1 {
				text = text.Args[0]
			}
			p.checkValue(t.Chart, defaultOf(t.Chart, text), seen)
		}
	}
}

func (p *pass) checkValue(chart *helm.Chart, n *yamldoc.Node, seen map[*yamldoc.Node]bool) {
	if n == nil || seen[n] {
		return
	}
	seen[n] = true
	for child := range n.Children() {
		p.checkValue(chart, child, seen)
	}
	if !strings.Contains(n.Value, "{{") {
		return
	}
	// A text that does not parse alone may be one part of what toYaml puts together.
	t, err := gotmpl.Parse(n.Value)
	if err != nil || t.Error != nil {
		return
	}
	finding := rule.Finding{At: chart.Values[0].At(n), Possible: true, Detail: "A template passes this value to tpl. " + whenExecuted}
	for _, f := range t.Functions {
		if p.helm.With(functionPrefix + f.Name).IsEmpty() {
			finding.Message, finding.Fix = "no Helm has a function "+f.Name, fixForUnknown(f.Name, p.functionNames())
			p.report(chart, finding)
			return
		}
	}
	for _, need := range append(p.functionNeeds(t), grammarNeeds(t)...) {
		finding.Need, finding.Message, finding.Fix = p.needs(need.capability), need.message, need.fix
		p.report(chart, finding)
	}
}
