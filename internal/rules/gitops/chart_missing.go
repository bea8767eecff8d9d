package gitops

import (
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/rule"
)

var chartMissing = &rule.Rule{
	ID:      "gitops-chart-missing",
	Summary: "A HelmRelease or Application that names a chart, or a version of it, which its repository or registry does not have",
	Breaks:  "Flux or Argo CD cannot fetch the chart, and the release stays as it was. The usual cause is a mistyped version, or one that is not published yet.",
	Fix:     "Name a version that is published, or publish the chart first.",
	Limitations: "It is a warning, since the chart may be published before the change is applied, and some servers hide a chart from those who " +
		"have no login. With `--offline` it goes by the cache. A server that cannot be reached or denies access is only listed as not checked.",
	Evidence: "https://fluxcd.io/flux/components/source/helmcharts/#version",
	Check: func(p *rule.Pass) {
		for _, model := range gitops.Models(p.Set) {
			for _, chart := range model.MissingCharts {
				p.Report(rule.Finding{
					At: chart.VersionAt, Possible: true,
					Message: gitops.Describe(model.Declaration) + " names " + chart.Shown + ", which was not found there",
					Detail:  "The chart cannot be fetched, so it is neither installed nor upgraded.",
					Fix:     "name a version that is published, or publish the chart first",
				})
			}
		}
	},
}
