package provider

import (
	"path"
	"path/filepath"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var metadataMissing = &rule.Rule{
	ID:          "metadata-missing",
	Summary:     "A release without `metadata.yaml`",
	Breaks:      "clusterctl reads the release's contract from this file and fails without it. The earliest versions have the release series of a few well-known providers built in.",
	Fix:         "Attach a `metadata.yaml`, under exactly that name, that lists this release's series.",
	Limitations: "`scan` does not run it, and lists the contract as not checked instead.",
	Evidence:    metadataSource,
	Check: eachProvider(func(p *rule.Pass, provider *capi.Provider, clusterctl *matrix.Client) {
		if !mustBeWhole(p, provider, "a metadata.yaml") {
			return
		}
		finding := rule.Finding{
			At: artifact.AtPath(filepath.Join(provider.Folder, "metadata.yaml")), Message: "the release has no metadata.yaml",
			Detail: `clusterctl init stops with "failed to read metadata.yaml".`, Fix: "add metadata.yaml to the release",
		}
		switch {
		case provider.Metadata != nil && path.Base(provider.Metadata.Name) == "metadata.yaml":
			return
		case provider.Metadata != nil:
			finding.Fix = "rename " + path.Base(provider.Metadata.Name) + " to metadata.yaml"
		case !provider.Contract.BuiltIn.IsEmpty():
			finding.Need = &rule.Need{Client: clusterctl, Works: provider.Contract.BuiltIn, DeclaresTarget: true}
			finding.Message = "needs a metadata.yaml, and the release has none"
		}
		p.Report(finding)
	}),
}
