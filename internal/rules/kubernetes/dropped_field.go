package kubernetes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/kube/validation"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var droppedField = &rule.Rule{
	ID:      "field-dropped",
	Summary: "A field that a Kubernetes version does not have, or has behind a feature gate that is off",
	Breaks: "The API server stores the object without the field, and upgrading the server does not bring it back. If the rest is invalid " +
		"without the field, the server refuses the object. kubectl, Helm and server-side apply refuse an unknown field first. " +
		"In a cluster in mid-upgrade, the oldest server may be the one that takes the manifest. Retired volume types are stored and never mount.",
	Fix: "Apply the manifest only when every API server has the field, or ship one manifest for each range of Kubernetes. " +
		"If your servers turn the gate on, say so under `featureGates` in `compatctl.yaml`.",
	Limitations: "A field that holds its default is not reported, unless the client refuses it. One that only adds validation or a hint, such as " +
		"`x-kubernetes-validations` or `trafficDistribution`, is a warning. So is one whose gate only a later patch release turns off. " +
		"Before 1.8 it knows only the common fields of pods and Services.",
	Evidence: "https://github.com/kubernetes/kops/issues/2594",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		appliers := newAppliers(p, server)
		for _, v := range verdicts(p.Set) {
			for _, lost := range v.Lost {
				reportLost(p, server, v, lost, appliers.of(v.Object))
			}
			for _, f := range v.faults {
				if f.Ignored {
					p.Report(rule.Finding{
						At: v.Document.At(f.Node), Need: needWithout(server, f.Versions),
						Message: "silently drops " + describe(v, f), Detail: storedWithout, Fix: f.Fix,
					})
				}
			}
		}
		checkRetired(p, server)
	}),
}

const (
	storedWithout = "The object is stored without the field, and stays so when the server is upgraded."
	declareGate   = "; if the servers turn the gate on, add it to featureGates in compatctl.yaml"
	leaveOut      = "apply this only when every API server has the field, or leave the field out for these versions"
)

func reportLost(p *rule.Pass, server *matrix.Client, v *verdict, lost validation.LostField, by applier) {
	finding := rule.Finding{At: v.Document.At(lost.Key), Fix: leaveOut}
	early := keptEarly(server, lost)
	report := func(broken table.Versions) {
		if broken&lost.Reaches != 0 {
			finding.Need = needWithout(server, broken)
			finding.Need.Works = finding.Need.Works.Union(early)
			finding.Possible = finding.Possible || broken&latest != 0 && beyondData(p, server)
			p.Report(finding)
		}
	}
	dropping := lost.Unknown
	if !lost.Field.Refused {
		dropping |= lost.GateOff
	}
	if refusing := lost.Unknown & by.refuses; refusing != 0 && lost.Value.Type() != yamldoc.Null && !lost.Unseen && isValidated(v, by) {
		finding.Message, finding.Detail = "does not have the field "+lost.Path, by.name+" refuses the object."
		report(refusing)
		dropping &^= refusing
	}
	name := lost.Path
	if dropping&lost.GateOff&cmp.Or(askedMinors(p, server), table.All) != 0 && lost.Field.Gate != "" {
		name += " (feature gate " + lost.Field.Gate + ")"
		finding.Fix += declareGate
	}
	finding.Message = "silently drops " + name
	finding.Detail = storedWithout
	finding.Possible = lost.Loss != validation.Behaviour
	switch refusal := slices.IndexFunc(v.faults, func(f validation.Fault) bool { return causes(lost, f) }); {
	case refusal >= 0:
		finding.Message = "drops " + name + ", and then refuses the object"
		finding.Detail = "Without the field, " + describe(v, v.faults[refusal]) + "."
		finding.Possible = v.incomplete
	case lost.Loss == validation.Nothing:
		return
	case lost.Loss == validation.Hint:
		finding.Detail = "The object is stored without the field, which only adds validation or a hint."
	}
	report(dropping)

	// A version such as 1.35 counts as 1.35.0, but often stands for the whole series.
	if i := slices.IndexFunc(p.Asked[kube.Client], early.Contains); i >= 0 {
		finding.Message = fmt.Sprintf("kubernetes %s keeps %s, but later patch releases turn off its feature gate %s",
			matrix.Exactly(p.Asked[kube.Client][i]), lost.Path, lost.Field.Gate)
		finding.Need, finding.Possible, finding.Detail = nil, true, "They store the object without the field."
		p.Report(finding)
	}
}

// keptEarly returns the patch releases that have a field's gate on, in minors whose later ones have it off.
func keptEarly(server *matrix.Client, lost validation.LostField) matrix.Set {
	if gate, _ := schema.LookupGate(lost.Field.Gate); gate.OnEarly == "" {
		return matrix.Set{}
	}
	on := server.With("gate." + lost.Field.Gate)
	return on.Intersect(setOf(lost.GateOff & lost.Reaches &^ minorsOf(on)))
}

// causes reports whether a fault arises in just the versions that drop a field, and in a check that looked for it.
func causes(lost validation.LostField, f validation.Fault) bool {
	return f.Dropped == lost.Key && !f.Deferred && f.Versions == (lost.Unknown|lost.GateOff)&lost.Reaches
}

// isValidated reports whether a client that looks for unknown fields does so in this object.
// Helm 3 sends what lies in a chart's crds folder as it is.
func isValidated(v *verdict, by applier) bool {
	return by.refuses == table.All || !helm.IsFromCRDFolder(v.Document)
}

func checkRetired(p *rule.Pass, server *matrix.Client) {
	retired := byKind(server, "retired.")
	for part := range parts(p.Set, server) {
		for _, path := range retired[part.kind] {
			for key, value := range entries(part.node, path) {
				if value.Type() == yamldoc.Null {
					continue
				}
				p.Report(rule.Finding{
					At: part.document.At(key), Need: &rule.Need{Client: server, Works: server.With("retired." + part.kind + "." + path).Complement()},
					Message: "no longer supports " + strings.TrimPrefix(path, "spec."), Detail: "The object is accepted, and the pod never starts.",
					Fix: "use a CSI driver or another type of volume",
				})
			}
		}
	}
}
