package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var clusterTooOld = &rule.Rule{
	ID:          "management-cluster-too-old",
	Summary:     "A management cluster below the Kubernetes version that clusterctl enforces",
	Breaks:      "clusterctl refuses the cluster. Its minimum is higher when `CLUSTER_TOPOLOGY` is true in the environment.",
	Fix:         "Upgrade the management cluster, or use an older clusterctl and its providers.",
	Limitations: "It needs the cluster, or `--client kubernetes@VERSION`. " + onlyCheck,
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/version/version.go",
	Check: forClusterctl(func(p pass) {
		minimum, condition := p.minimumServer()
		if minimum.IsZero() || p.Set.Client(kube.Client) == nil {
			return
		}
		p.Report(rule.Finding{
			At: artifact.AtPath(artifact.ClusterPath), Need: &rule.Need{Client: p.Set.Client(kube.Client), Works: matrix.AtLeast(minimum)},
			Message: fmt.Sprintf("is too old for clusterctl %s%s", p.Clusterctl.Text(), condition),
			Detail:  `clusterctl stops with "unsupported management cluster server version".`,
			Fix:     fmt.Sprintf("upgrade the management cluster to %s or later", minimum),
		})
	}),
}

// minimumServer returns the lowest Kubernetes that the client accepts, which may be zero, and when that holds.
func (p pass) minimumServer() (minimum matrix.Version, condition string) {
	text, _ := p.fact("kubernetes.minimum")
	if higher, found := p.fact("kubernetes.minimum-with-topology"); found && p.Topology {
		text, condition = higher, " with CLUSTER_TOPOLOGY set"
	}
	minimum, _ = matrix.ParseVersion(text)
	return minimum, condition
}

// coreVersion returns the release of Cluster API that the cluster runs once the command has. It is released with the
// clusterctl of the same version, which stands in if the core provider is not known.
func (p pass) coreVersion() matrix.Version {
	if core := p.Target(capi.CoreLabel); core != nil {
		return core.Version
	}
	if core := p.Current(capi.CoreLabel, ""); core != nil && !core.Version.IsZero() {
		return core.Version
	}
	return p.Clusterctl
}

var clusterUntested = &rule.Rule{
	ID:          "management-cluster-untested",
	Summary:     "A management cluster outside the Kubernetes range that Cluster API documents",
	Breaks:      "Nothing enforces the range, and upstream tests nothing outside it.",
	Fix:         "Use a management cluster within the range, or another release of Cluster API.",
	Limitations: "It takes the range of the core provider that the cluster will run, or of clusterctl's release if that is unknown, and knows no other provider's. " + onlyCheck,
	Evidence:    book,
	Check: forClusterctl(func(p pass) {
		core := p.coreVersion()
		text, _ := p.clusterctl.Fact(core, "kubernetes.documented")
		documented, err := matrix.ParseSet(text)
		servers := p.Asked[kube.Client]
		if len(servers) > 0 && (err != nil || p.clusterctl.JudgedAs(core) != core) {
			p.NotChecked("", "the documented Kubernetes range", "the data has none for Cluster API "+core.Text())
			return
		}
		minimum, _ := p.minimumServer()
		for _, server := range servers {
			if !documented.Contains(server) && server.Compare(minimum) >= 0 {
				p.Report(rule.Finding{
					At: artifact.AtPath(artifact.ClusterPath), Possible: true,
					Message: fmt.Sprintf("kubernetes %s is outside %s, the range documented for Cluster API %s", server.Text(), documented, core.Text()),
					Detail:  "clusterctl goes ahead, on a cluster that upstream has not tested that release on.", Fix: "use a management cluster within the range",
				})
			}
		}
	}),
}
