package provider

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// The type of metadata.yaml, which has stayed the same through every contract.
var metadataTypeKeys = []struct{ key, value, optionalWith string }{
	{"apiVersion", "clusterctl.cluster.x-k8s.io/v1alpha3", "metadata.optional-apiversion"},
	{"kind", "Metadata", "metadata.optional-kind"},
}

var metadataInvalid = &rule.Rule{
	ID:      "metadata-invalid",
	Summary: "A `metadata.yaml` that clusterctl cannot decode",
	Breaks: "Invalid YAML, another `apiVersion` or `kind`, a quoted number or an empty `releaseSeries` fails every install of the release. " +
		"The `apiVersion` does not follow the contract: it is always `clusterctl.cluster.x-k8s.io/v1alpha3`.",
	Fix:         "Correct the marked value. `major` and `minor` are plain integers, and variables are not expanded in this file.",
	Limitations: "Unknown keys are ignored, as clusterctl ignores them.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/issues/4824",
	Check:       eachProvider(checkMetadata),
}

func checkMetadata(p *rule.Pass, provider *capi.Provider, _ *matrix.Client) {
	for _, finding := range metadataFaults(provider) {
		finding.Detail = "clusterctl cannot use the file, so no install of this release works."
		p.Report(finding)
	}
	for _, f := range p.Set.Files {
		if capi.ProviderOf(f) == provider && f.Role == capi.Metadata && f != provider.Metadata {
			p.NotChecked(f.Path, "the metadata", "a folder has one metadata file, and that is "+provider.Metadata.Name)
		}
	}
}

func metadataFaults(provider *capi.Provider) []rule.Finding {
	if provider.Metadata == nil {
		return nil
	}
	d := provider.MetadataDocument()
	if d.Fault != nil {
		return []rule.Finding{{At: d.AtText(d.Fault.Offset, d.Fault.Offset), Message: "invalid YAML: " + d.Fault.Message, Fix: "correct the YAML"}}
	}
	var faults []rule.Finding
	fault := func(at *yamldoc.Node, message, fix string) {
		faults = append(faults, rule.Finding{At: d.At(at), Message: message, Fix: fix})
	}
	for _, want := range metadataTypeKeys {
		if n := d.Root.Get(want.key); n.Type() != yamldoc.Null && n.Value != want.value && (n.Value != "" || n.Kind != yamldoc.Scalar) {
			fault(n, fmt.Sprintf("%s is %q, which clusterctl does not know", want.key, d.Show(n)), "write "+want.value)
		}
	}
	series := d.Root.Get("releaseSeries")
	if len(series.Items()) == 0 {
		fault(series, "releaseSeries lists no series", "list each series with its major, minor and contract")
	}
	for _, entry := range series.Items() {
		if entry.Kind != yamldoc.Mapping {
			fault(entry, "a series is not a mapping", "give it a major, a minor and a contract")
		}
		for _, key := range []string{"major", "minor"} {
			if n := entry.Get(key); n.Type() != yamldoc.Integer && n.Type() != yamldoc.Null {
				fault(n, fmt.Sprintf("%s is of type %s, not an integer", key, n.Type()), "write a whole number without quotes")
			}
		}
	}
	return faults
}
