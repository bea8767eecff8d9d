package provider

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var contract = &rule.Rule{
	ID:      "contract-unsupported",
	Summary: "A Cluster API contract that the client was not made for",
	Breaks: "The contract is the only link between a clusterctl and a provider. Most clients refuse another contract. " +
		"The earliest versions install it without a check but cannot manage it afterwards, so they count as incompatible too.",
	Fix:         "Use a clusterctl for that contract, or a release of the provider for the client's contract.",
	Limitations: "It needs `metadata.yaml` and the release's version. Without them the contract is listed as not checked.",
	Evidence:    source + "cluster/installer.go",
	Check:       eachProvider(checkContract),
}

func checkContract(p *rule.Pass, provider *capi.Provider, clusterctl *matrix.Client) {
	declared := provider.Contract
	switch {
	case declared.Name != "":
	case provider.Metadata == nil && (!p.Whole || !provider.Whole):
		p.NotChecked(provider.Folder, "the contract", "no metadata.yaml is among the files")
		return
	case provider.Metadata != nil && provider.Version.IsZero():
		p.NotChecked(provider.Metadata.Path, "the contract", "the release's version is unknown; give it with --release")
		return
	default:
		return
	}
	need := rule.Needs(clusterctl, "contract."+declared.Name)
	need.DeclaresTarget = true
	finding := rule.Finding{
		At: declared.At, Need: need, Message: fmt.Sprintf("is not made for the contract %s", declared.Name),
		Detail: "It refuses the provider, or installs one that it cannot manage.",
		Fix:    fmt.Sprintf("use clusterctl %s", need.Works.Intersect(clusterctl.Known()).Finals()),
	}
	if need.Works.IsEmpty() {
		known := strings.ReplaceAll(strings.Join(clusterctl.Capabilities("contract."), ", "), "contract.", "")
		finding.Message, finding.Fix = fmt.Sprintf("knows no contract %q", declared.Name), "write one of "+known
	}
	p.Report(finding)
}
