package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var clusterContract = &rule.Rule{
	ID:          "cluster-contract",
	Summary:     "A management cluster on a contract that the client cannot work on",
	Breaks:      "`init` adds providers only to a cluster on the client's own contract, and each clusterctl can upgrade from only a few contracts.",
	Fix:         "Use a clusterctl for the cluster's contract. To advance by several contracts, upgrade in steps.",
	Limitations: "It needs the cluster. " + onlyCheck,
	Evidence:    source + "cluster/inventory.go",
	Check: forClusterctl(func(p pass) {
		// clusterctl uses the storage version of the Cluster CRD, or failing that the core provider's metadata.
		stored, contract := p.CRDs[capi.ClusterCRD].Storage, p.ClusterContract()
		var need *rule.Need
		verb := "add providers to"
		switch {
		case contract == "":
			return
		case p.Upgrade:
			if stored != "" {
				contract = stored
			}
			need, verb = rule.Needs(p.clusterctl, "upgrade.from."+contract), "upgrade"
		case stored != "" && p.has("init.checks-cluster-contract"):
			need, contract = rule.Needs(p.clusterctl, "native."+stored), stored
		default:
			need = rule.Needs(p.clusterctl, "contract."+contract)
		}
		fix := fmt.Sprintf("use clusterctl %s", need.Works.Intersect(p.clusterctl.Known()).Finals())
		if need.Works.IsEmpty() {
			fix = "use a newer compatctl, which knows that contract"
		}
		if !need.Works.Contains(p.clusterctl.JudgedAs(p.Clusterctl)) {
			p.Report(rule.Finding{
				At: artifact.AtPath(artifact.ClusterPath), Need: need, Message: fmt.Sprintf("cannot %s a cluster on the contract %s", verb, contract),
				Detail: "clusterctl stops before it installs anything.", Fix: fix,
			})
		}
	}),
}
