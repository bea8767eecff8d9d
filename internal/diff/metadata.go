package diff

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/format/capi"
)

func (c *comparison) compareMetadata() {
	for _, provider := range capi.Providers(c.after.Set) {
		old := c.formerProvider(provider)
		if old == nil {
			continue
		}
		if from, to := old.Contract, provider.Contract; from.Name != "" && to.Name != "" && from.Name != to.Name {
			c.add(Change{Kind: ContractChanged, Subject: provider.Label, From: from.Name, To: to.Name, At: to.At})
		}
		if provider.Metadata != nil {
			c.compareSeries(old, provider)
		}
	}
}

// formerProvider returns the same provider in the previous release. A label may come from an arbitrary
// folder name, so the name of the metadata file is the fallback.
func (c *comparison) formerProvider(provider *capi.Provider) *capi.Provider {
	if old := capi.Counterpart(c.before.Set, c.after.Set, provider); old != nil || provider.Metadata == nil {
		return old
	}
	for _, old := range capi.Providers(c.before.Set) {
		if old.Metadata != nil && old.Metadata.Name == provider.Metadata.Name {
			return old
		}
	}
	return nil
}

func seriesName(major, minor uint64) string { return fmt.Sprintf("%d.%d", major, minor) }

// firstEntries returns each series by its name. Of repeats the first counts, as it does for clusterctl.
func firstEntries(provider *capi.Provider) map[string]capi.Series {
	entries := map[string]capi.Series{}
	for _, series := range slices.Backward(provider.Series) {
		entries[seriesName(series.Major, series.Minor)] = series
	}
	return entries
}

func (c *comparison) compareSeries(old, provider *capi.Provider) {
	d := provider.MetadataDocument()
	key, entries := d.Root.Entry("releaseSeries")
	if key == nil || len(entries.Items()) != len(provider.Series) {
		return // an entry that cannot be read is not gone
	}
	before, after := firstEntries(old), firstEntries(provider)
	own, _ := old.SeriesOf(old.Version)
	for _, was := range old.Series {
		name := seriesName(was.Major, was.Minor)
		switch is, kept := after[name]; {
		case was != before[name]:
		case !kept && was == own:
			c.add(Change{Kind: OwnSeriesRemoved, Subject: name, From: was.Contract, At: d.At(key)})
		case !kept:
			c.add(Change{Kind: SeriesRemoved, Subject: name, From: was.Contract, At: d.At(key)})
		case was.Contract != is.Contract && was.Contract != "" && is.Contract != "":
			c.add(Change{Kind: SeriesContractChanged, Subject: name, From: was.Contract, To: is.Contract, At: is.At})
		}
	}
}
