package helm

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

var dependencyMissing = &rule.Rule{
	ID:       "helm-dependency-missing",
	Summary:  "A declared dependency that is not in `charts/`",
	Breaks:   "Its templates are parsed with the chart's own, so it may need a newer Helm than the report says. Helm does not install the chart without it.",
	Fix:      "Run `helm dependency build` first, or check the packaged chart.",
	Blind:    "Nothing is downloaded. Like Helm, the rule goes by name, so an outdated copy in `charts/` is judged as it is.",
	Evidence: source + "pkg/action/install.go",
	Check:    eachChart(checkDependencies),
}

func checkDependencies(p *pass) {
	for chart := range p.top.All() {
		handled := map[string]bool{}
		for _, subchart := range chart.Subcharts {
			handled[subchart.Name()] = true
		}
		for _, d := range chart.Dependencies() {
			if handled[d.Name] {
				continue
			}
			handled[d.Name] = true
			name := d.Document.Show(artifact.ChartField(d.Node, "name"))
			p.NotChecked(chart.Path, "the dependency "+name, "it is not in charts/")
			p.Report(rule.Finding{
				At: d.At(), Possible: true, Message: "the dependency " + name + " is not in charts/",
				Detail: "It was not checked, and may need a newer Helm.", Fix: "run helm dependency build first",
			})
		}
	}
}
