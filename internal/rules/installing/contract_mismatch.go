package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

// ContractMismatch is exported because a different core provider may fix it, whichever provider it is reported on.
var ContractMismatch = &rule.Rule{
	ID:      "contract-mismatch",
	Summary: "A provider whose contract is incompatible with the core provider's",
	Breaks: "All providers of a cluster must have the core provider's contract, or one that it is compatible with. " +
		"In an upgrade that includes the providers that stay as they are.",
	Fix:         "Choose releases of one contract, and upgrade them together.",
	Limitations: "Without a cluster it compares only the providers of the command. " + onlyCheck,
	Evidence:    source + "cluster/installer.go",
	Check:       forClusterctl(checkContracts),
}

func checkContracts(p pass) {
	core := p.CoreContract()
	if core == "" {
		if len(p.Targets) > 0 && p.Target(capi.CoreLabel) == nil {
			p.NotChecked("", "the contracts against the core provider's", "the core provider's contract is unknown")
		}
		return
	}
	const detail = "clusterctl refuses the set, or installs providers that cannot work together."
	admitted := func(contract string) bool {
		return contract == "" || capi.Admits(p.clusterctl, p.Clusterctl, core, contract)
	}
	for _, target := range p.Targets {
		if contract := target.Provider.Contract; !admitted(contract.Name) {
			p.Report(rule.Finding{
				At: contract.At, Detail: detail, Fix: "pin a release for the contract " + core,
				Message: fmt.Sprintf("%s %s has the contract %s, and the core provider %s", target.Label, target.Tag, contract.Name, core),
			})
		}
	}
	for _, staying := range p.Installed {
		if p.Upgrade && p.Target(staying.Label) == nil && !admitted(staying.Contract) {
			p.Report(rule.Finding{
				At: artifact.AtPath(artifact.ClusterPath), Detail: detail, Fix: "upgrade it in the same command, to a release for the contract " + core,
				Message: fmt.Sprintf("%s stays at %s with the contract %s, and the core provider will have %s", staying.Label, staying.Version.Text(), staying.Contract, core),
			})
		}
	}
}
