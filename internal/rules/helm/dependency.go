package helm

import (
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
)

var dependencyMissing = &rule.Rule{
	ID:          "helm-dependency-missing",
	Summary:     "A declared dependency that is not in `charts/`",
	Breaks:      "Its templates are parsed with the chart's own, so it may need a newer Helm than the report says. Helm does not install the chart without it.",
	Fix:         "Run `helm dependency build` first, or check the packaged chart.",
	Limitations: "Nothing is downloaded. Like Helm, the rule goes by name, so an outdated copy in `charts/` is judged as it is.",
	Evidence:    source + "pkg/action/install.go",
	Check:       eachChart(checkDependencies),
}

func checkDependencies(p *pass) {
	for _, d := range p.top.MissingDependencies() {
		p.NotChecked(d.Document.File.Path, "the dependency "+nameOf(d), "it is not in charts/")
		p.Report(rule.Finding{
			At: d.At(), Possible: true, Message: "the dependency " + nameOf(d) + " is not in charts/",
			Detail: "It was not checked, and may need a newer Helm.", Fix: "run helm dependency build first",
		})
	}
	if p.Previous == nil || p.top != helm.Charts(p.Set)[0] {
		return
	}
	for _, chart := range helm.Charts(p.Previous) {
		for _, d := range chart.MissingDependencies() {
			p.NotChecked(d.Document.File.Path, "the dependency "+nameOf(d), "it is not in charts/, so the previous release's minimum may be too low")
		}
	}
}

func nameOf(d helm.Dependency) string {
	return d.Document.Show(helm.ChartField(d.Node, "name"))
}
