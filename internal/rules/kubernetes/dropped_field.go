package kubernetes

import (
	"strings"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var droppedField = &rule.Rule{
	ID:      "field-dropped",
	Summary: "A field that a Kubernetes version drops or ignores without an error",
	Breaks: "An API server that does not know a field stores the object without it, and upgrading the server does not bring it back. " +
		"In a cluster in mid-upgrade, the oldest server may be the one that takes the manifest. Retired volume types are stored and never mount.",
	Fix:         "Apply the manifest only when every API server has the field, or ship one manifest for each range of Kubernetes.",
	Limitations: "It knows the fields of pods and a few others, not every field. It cannot see feature gates, so a gated field is a warning.",
	Evidence:    "https://github.com/kubernetes/kops/issues/2594",
	Check:       withServer(checkFields),
}

func checkFields(p *rule.Pass, server *matrix.Client) {
	added, retired := byKind(server, "field."), byKind(server, "retired.")
	for part := range parts(p.Set, server) {
		for _, path := range added[part.kind] {
			for key, value := range entries(part.node, path) {
				reportDropped(p, server, part, path, key, value)
			}
		}
		for _, path := range retired[part.kind] {
			for key := range entries(part.node, path) {
				p.Report(rule.Finding{
					At: part.document.At(key), Need: &rule.Need{Client: server, Works: server.With("retired." + part.kind + "." + path).Complement()},
					Message: "no longer supports " + shown(path), Detail: "The object is accepted, and the pod never starts.",
					Fix: "use a CSI driver or another type of volume",
				})
			}
		}
	}
}

func reportDropped(p *rule.Pass, server *matrix.Client, part part, path string, key, value *yamldoc.Node) {
	field, _ := server.Capability("field." + part.kind + "." + path)
	if value.Len() == 0 && (value.Text() == "" || value.Value == field.Default) {
		return // nothing is lost with it
	}
	finding := rule.Finding{
		At: part.document.At(key), Need: &rule.Need{Client: server, Works: field.Versions},
		Possible: field.Default != "" && part.document.HasDummyValue(value),
		Message:  "silently drops " + shown(path), Detail: "The object is stored without the field, and stays so when the server is upgraded.",
		Fix: "apply this only when every API server has the field, or leave the field out for these versions",
	}
	p.Report(finding)
	if gate, gated := server.Capability("gated." + part.kind + "." + path); gated {
		finding.Need, finding.Possible = &rule.Need{Client: server, Works: gate.Versions.Complement()}, true
		finding.Message, finding.Fix = "drops "+shown(path)+" unless the feature gate "+gate.FeatureGate+" is on", "turn the gate on, or leave the field out"
		p.Report(finding)
	}
}

func shown(path string) string { return strings.TrimPrefix(path, "spec.") }
