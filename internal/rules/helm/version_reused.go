package helm

import "github.com/compatctl/compatctl/internal/rule"

var versionReused = &rule.Rule{
	ID:      "helm-version-reused",
	Summary: "A chart whose files changed while its published version did not",
	Breaks: "chart-releaser skips a version that is published, so the change reaches nobody. " +
		"Where the archive is replaced instead, one version means two charts, and caches and mirrors keep the old one.",
	Fix: "Raise `version` in Chart.yaml.",
	Limitations: "A version counts as published if `gate` finds it as a Git tag, in a registry, in a Helm repository or on GitHub, " +
		"wherever it looks for the previous release. Files that `.helmignore` leaves out, lock files and downloaded dependencies are not compared.",
	Evidence: "https://helm.sh/docs/topics/charts/#charts-and-versioning",
	Check: eachChart(func(p *pass) {
		if p.Reused == "" || p.top.Field("version") == nil {
			return
		}
		p.Report(rule.Finding{
			At: p.top.Metadata.At(p.top.Field("version")), Possible: true,
			Message: "the chart's files differ from " + p.Reused + ", which has the same version",
			Detail:  "The change is not published under a version that already is, or replaces what users have.",
			Fix:     "raise the version",
		})
	}),
}
