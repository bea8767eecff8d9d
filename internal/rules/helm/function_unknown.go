package helm

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

var unknownFunction = &rule.Rule{
	ID:      "helm-function-unknown",
	Summary: "A template function that no Helm has",
	Breaks: "Every Helm refuses the whole chart. The usual causes are a typo, a missing dot before `Values`, " +
		"and braces that are meant for another program, such as Prometheus.",
	Fix:         "Correct the name. Braces for another program go inside a string.",
	Limitations: "A function that is newer than the data counts as unknown. Add it under `clients` in `compatctl.yaml` as the capability `func.NAME`.",
	Evidence:    source + "pkg/engine/funcs.go",
	Check:       eachChart(checkUnknownFunctions),
}

func checkUnknownFunctions(p *pass) {
	var known []string
	fixes := map[string]string{}
	for t := range p.top.AllTemplates() {
		for _, f := range t.Functions {
			capability, _ := p.helm.Capability(functionPrefix + f.Name)
			if !capability.Versions.IsEmpty() {
				continue
			}
			if known == nil {
				known = p.functionNames()
			}
			if fixes[f.Name] == "" {
				fixes[f.Name] = fixForUnknown(f.Name, known)
			}
			at := t.At(f.Span)
			p.report(t.Chart, rule.Finding{
				At: at, Message: "no Helm has a function " + at.Text(),
				Detail: strings.TrimSpace(parsedFirst + " " + capability.Note), Fix: fixes[f.Name],
			})
		}
	}
}

func (p *pass) functionNames() []string {
	var names []string
	for _, capability := range p.helm.Capabilities(functionPrefix) {
		if !p.helm.With(capability).IsEmpty() {
			names = append(names, strings.TrimPrefix(capability, functionPrefix))
		}
	}
	return names
}

func fixForUnknown(name string, known []string) string {
	if slices.Contains([]string{"Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts"}, name) {
		return "write ." + name
	}
	if nearest := suggest.Nearest(name, known); nearest != "" {
		return "write " + nearest + ", if that was meant"
	}
	return "remove the call, or put braces that are meant for another program inside a string"
}
