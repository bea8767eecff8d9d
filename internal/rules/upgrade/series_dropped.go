package upgrade

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var seriesDropped = &rule.Rule{
	ID:      "metadata-series-dropped",
	Summary: "A series that the previous release's `metadata.yaml` listed, and this one does not",
	Breaks: "`clusterctl upgrade` looks up the installed version in the newest release's metadata, and fails if its series is not there. " +
		"It is an error for the previous release's own series, and a warning for an older one.",
	Fix:         "Keep every series in `releaseSeries`, and only add to it.",
	Limitations: "It cannot tell whether anyone still runs an older series, and needs the previous release's version to know its own.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/cluster/upgrader_info.go",
	Compares:    true,
	Check:       checkSeriesDropped,
}

func checkSeriesDropped(p *rule.Pass) {
	const detail = "clusterctl upgrade fails on every cluster that runs a release of a series that is not listed."
	for _, c := range p.Changes.Of(diff.OwnSeriesRemoved) {
		p.Report(rule.Finding{
			At: c.At, Message: fmt.Sprintf("releaseSeries no longer lists %s, the series of %s", c.Subject, previousName(p)),
			Detail: detail, Fix: "put the entry back",
		})
	}
	for _, group := range p.Changes.Of(diff.SeriesRemoved).GroupBy(func(c diff.Change) string { return c.At.Path }) {
		names := make([]string, len(group))
		for i, c := range group {
			names[i] = c.Subject
		}
		p.Report(rule.Finding{
			At: group[0].At, Possible: true, Message: "releaseSeries no longer lists " + strings.Join(names, ", "),
			Detail: detail, Fix: "keep every entry, or announce in the notes which releases can no longer upgrade",
		})
		if p.Previous.Version.IsZero() {
			p.NotChecked(group[0].At.Path, "that the previous release's own series is listed", "its version is unknown; give it with --previous-release")
		}
	}
}
