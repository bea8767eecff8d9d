package helm

import (
	"errors"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

var dependencyMissing = &rule.Rule{
	ID:          "helm-dependency-missing",
	Summary:     "A declared dependency that is not in `charts/`, and could not be resolved",
	Breaks:      "Its templates are parsed with the chart's own, so it may need a newer Helm than the report says. Helm does not install the chart without it.",
	Fix:         "Run `helm dependency build` first, or check the packaged chart.",
	Limitations: "With `--offline`, what would have to be downloaded is only listed as not checked. Like Helm, the rule goes by name, so an outdated copy in `charts/` is judged as it is.",
	Evidence:    source + "pkg/action/install.go",
	Check:       eachChart(checkDependencies),
}

func checkDependencies(p *pass) {
	missing := p.top.MissingDependencies()
	listUnchecked(p, p.top, missing, "")
	for _, d := range missing {
		if !errors.Is(p.top.WhyMissing(d), helm.ErrOffline) {
			p.Report(rule.Finding{
				At: d.At(), Possible: true, Message: "the dependency " + nameOf(d) + " is not in charts/",
				Detail: "It was not checked, and may need a newer Helm.", Fix: "run helm dependency build first",
			})
		}
	}
	if p.Previous == nil || p.top != helm.Charts(p.Set)[0] {
		return
	}
	for _, chart := range helm.Charts(p.Previous) {
		onlyThen := slices.DeleteFunc(chart.MissingDependencies(), func(d helm.Dependency) bool {
			return slices.ContainsFunc(missing, func(now helm.Dependency) bool { return now.Name == d.Name })
		})
		listUnchecked(p, chart, onlyThen, ", so the previous release's minimum may be too low")
	}
}

// listUnchecked makes one entry of the dependencies that a file declares and that are missing for the same reason.
func listUnchecked(p *pass, top *helm.Chart, missing []helm.Dependency, consequence string) {
	type cause struct{ path, why string }
	var order []cause
	names := map[cause][]string{}
	for _, d := range missing {
		c := cause{d.Document.File.Path, top.WhyMissing(d).Error()}
		if d.Document.File.Confidential {
			c.why = "it is not in charts/"
		}
		if names[c] == nil {
			order = append(order, c)
		}
		names[c] = append(names[c], nameOf(d))
	}
	for _, c := range order {
		p.NotChecked(c.path, phrase.ByNumber(len(names[c]), "the dependency ", "the dependencies ")+strings.Join(names[c], ", "), c.why+consequence)
	}
}

func nameOf(d helm.Dependency) string {
	return d.Document.Show(helm.ChartField(d.Node, "name"))
}
