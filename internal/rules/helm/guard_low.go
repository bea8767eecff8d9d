package helm

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var guardTooLow = &rule.Rule{
	ID:      "helm-guard-too-low",
	Summary: "A version guard that promises a Helm which cannot parse the chart",
	Breaks: "Readers take the guard for the chart's minimum. A Helm between the guard and the real minimum never reaches it, " +
		"and prints a parse error instead.",
	Fix:         "Raise the guard to the real minimum, or remove what needs the newer Helm.",
	Limitations: "Only a guard that the installed values reach counts. A minimum that is stated only in a README is not seen.",
	Evidence:    engineSource,
	Check:       eachChart(checkGuardsTooLow),
}

func checkGuardsTooLow(p *pass) {
	guards := p.minimumGuards()
	promised, parsers := p.helm.Known(), p.versionsThatParse(p.top)
	for _, g := range guards {
		promised = promised.Intersect(g.passes)
	}
	misled := promised.Minus(parsers).Finals()
	if minimum := p.helm.Minimum(parsers); len(guards) > 0 && !misled.IsEmpty() && !minimum.IsZero() {
		p.Report(rule.Finding{
			At: guards[0].at, Possible: true,
			Message: fmt.Sprintf("the guard promises Helm %s, which cannot parse the chart", misled),
			Detail:  "Those versions print a parse error, and never reach the guard.", Fix: "raise the guard to " + minimum.String(),
		})
	}
}

// versionsThatParse returns the official builds that can parse a chart and the subcharts that go with it.
func (p *pass) versionsThatParse(chart *helm.Chart) matrix.Set {
	versions := p.helm.Known()
	for t := range chart.AllTemplates() {
		if t.Chart == chart || t.Chart.Off == "" {
			for _, need := range append(p.functionNeeds(t.Template), grammarNeeds(t.Template)...) {
				versions = versions.Intersect(p.helm.With(need.capability))
			}
		}
	}
	return versions
}
