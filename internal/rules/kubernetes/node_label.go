package kubernetes

import (
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var nodeLabel = &rule.Rule{
	ID:      "node-label-absent",
	Summary: "A `nodeSelector` on a well-known label that the nodes of a Kubernetes version do not have",
	Breaks:  "The object is accepted, and its pods stay Pending.",
	Fix:     "Select on the label that these versions have, or use a node affinity with one term for each.",
	Limitations: "It reads only `nodeSelector`, not affinities or tolerations. Role and topology labels come from the installer " +
		"or the cloud provider, so those are warnings.",
	Evidence: "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.24.md",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		for part := range parts(p.Set, server) {
			for key := range part.node.Get("spec", "nodeSelector").Entries() {
				label, certain := server.Capability("label." + key.Value)
				if !certain {
					label, _ = server.Capability("installer-label." + key.Value)
				}
				if label.Versions.IsEmpty() {
					continue
				}
				p.Report(rule.Finding{
					At: part.document.At(key), Need: &rule.Need{Client: server, Works: label.Versions}, Possible: !certain,
					Message: "has no node with the label " + part.document.Show(key) + " by default",
					Detail:  "The pods stay Pending.", Fix: "use a node affinity that accepts both the old label and the new",
				})
			}
		}
	}),
}
