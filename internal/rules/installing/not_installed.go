package installing

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var notInstalled = &rule.Rule{
	ID:          "cluster-api-not-installed",
	Summary:     "An upgrade of a cluster that has no Cluster API",
	Breaks:      "clusterctl finds no core provider, and stops. Usually the kubeconfig points at a workload cluster.",
	Fix:         "Name the management cluster with `--kubeconfig` or `--kubeconfig-context`, or run `clusterctl init` first.",
	Limitations: "It needs the cluster. " + onlyCheck,
	Evidence:    source + "cluster/inventory.go",
	Check: forClusterctl(func(p pass) {
		if p.Upgrade && p.CRDs != nil && p.Current(capi.CoreLabel, "") == nil {
			p.Report(rule.Finding{
				At: artifact.AtPath(artifact.ClusterPath), Message: "has no core provider of Cluster API, so there is nothing to upgrade",
				Detail: "clusterctl stops before it changes a provider.", Fix: "name the management cluster, or run clusterctl init",
			})
		}
	}),
}
