package provider

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var seriesMissing = &rule.Rule{
	ID:          "metadata-series-missing",
	Summary:     "A `metadata.yaml` that does not list the release's own series",
	Breaks:      "clusterctl finds no contract for the version and fails. It happens on the first release of a minor, release candidates included.",
	Fix:         "Add the series to `releaseSeries`, with its contract.",
	Limitations: "It needs the release's version, from `--release` or the folder's name.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api-provider-aws/commit/e95891bbb819",
	Check:       eachProvider(checkSeries),
}

func checkSeries(p *rule.Pass, provider *capi.Provider, _ *matrix.Client) {
	if provider.Metadata == nil || len(metadataFaults(provider)) > 0 {
		return
	}
	v := provider.Version
	if v.IsZero() {
		p.NotChecked(provider.Metadata.Path, "that the release's series is listed", "its version is unknown; give it with --release")
		return
	}
	d := provider.MetadataDocument()
	key, _ := d.Root.Entry("releaseSeries")
	series, listed := provider.SeriesOf(v)
	switch {
	case !listed:
		p.Report(rule.Finding{
			At: d.At(key), Message: fmt.Sprintf("releaseSeries lacks %d.%d, the series of %s", v.Major(), v.Minor(), v.Text()),
			Detail: `clusterctl stops with "does not match any release series".`,
			Fix:    fmt.Sprintf("add an entry with major: %d, minor: %d and its contract", v.Major(), v.Minor()),
		})
	case series.Contract == "":
		p.Report(rule.Finding{
			At: series.At, Message: fmt.Sprintf("the series %d.%d has no contract", v.Major(), v.Minor()),
			Detail: "clusterctl refuses to install it beside any other provider.", Fix: "add the contract to the entry",
		})
	}
}
