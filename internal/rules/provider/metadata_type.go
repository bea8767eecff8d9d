package provider

import (
	"cmp"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var metadataType = &rule.Rule{
	ID:          "metadata-type-missing",
	Summary:     "A `metadata.yaml` without `kind` or `apiVersion`",
	Breaks:      "Older clients read the file anyway. Later ones refuse it without `apiVersion`, and one release also refuses it without `kind`.",
	Fix:         "Add `apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3` and `kind: Metadata`.",
	Limitations: "A wrong value is reported by `metadata-invalid`.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/issues/12712",
	Check: eachProvider(func(p *rule.Pass, provider *capi.Provider, clusterctl *matrix.Client) {
		if provider.Metadata == nil || provider.MetadataDocument().Root == nil {
			return
		}
		d := provider.MetadataDocument()
		for _, want := range metadataTypeKeys {
			if key, _ := d.Root.Entry(want.key); d.Root.Text(want.key) == "" {
				p.Report(rule.Finding{
					At: d.At(cmp.Or(key, d.Root)), Need: rule.Needs(clusterctl, want.optionalWith),
					Message: "refuses a metadata.yaml without " + want.key,
					Detail:  `It stops with "invalid provider metadata".`,
					Fix:     "add " + want.key + ": " + want.value,
				})
			}
		}
	}),
}
