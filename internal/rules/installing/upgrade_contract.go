package installing

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var upgradeContract = &rule.Rule{
	ID:          "upgrade-contract",
	Summary:     "An upgrade that does not end on the client's own contract",
	Breaks:      "clusterctl upgrades only to the contract that it was made for, even where `init` takes an older one too.",
	Fix:         "Use the clusterctl of the core provider's new release.",
	Limitations: "If the command leaves the core provider out, it needs the cluster. " + onlyCheck,
	Evidence:    source + "cluster/upgrader.go",
	Check: forClusterctl(func(p pass) {
		contract := p.Contract
		where := artifact.AtPath(artifact.CommandPath)
		if contract == "" {
			contract = p.CoreContract()
			if core := p.Target(capi.CoreLabel); core != nil {
				where = core.Provider.Contract.At
			}
		}
		if !p.Upgrade || contract == "" || p.has("native."+contract) {
			return
		}
		fix := "name a contract that exists"
		if versions := p.versionsWith("native." + contract); !versions.IsEmpty() {
			fix = "use clusterctl " + versions.String()
		}
		p.Report(rule.Finding{
			At: where, Need: rule.Needs(p.clusterctl, "native."+contract), Message: "does not upgrade to a core provider of the contract " + contract,
			Detail: "clusterctl stops before it changes a provider.", Fix: fix,
		})
	}),
}
