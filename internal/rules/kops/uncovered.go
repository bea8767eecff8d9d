package kops

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var uncovered = &rule.Rule{
	ID:      "addon-uncovered",
	Summary: "A Kubernetes version that no variant of an addon covers",
	Breaks:  "kops applies nothing for that addon on such a cluster, and reports success.",
	Fix:     "Widen the `kubernetesVersion` of a variant, or add one.",
	Limitations: "It judges the Kubernetes versions that were asked for, or else those that the previous release covered. " +
		"An addon may be left out on purpose, so this is a warning.",
	Evidence: selection,
	Check:    checkCoverage,
}

func checkCoverage(p *rule.Pass) {
	var before map[string]matrix.Set
	if p.Previous != nil {
		before = kops.Coverage(kops.Addons(p.Previous))
	}
	for _, c := range kops.Channels(p.Set) {
		covered := kops.Coverage(c.Addons)
		for _, a := range c.Addons {
			if versions := covered[a.Key()]; !versions.IsEmpty() {
				reportUncovered(p, a, versions, before[a.Key()])
			}
			delete(covered, a.Key()) // one finding for all its variants
		}
	}
}

func reportUncovered(p *rule.Pass, a *kops.Addon, covered, before matrix.Set) {
	asked := p.Asked[kube.Client]
	left := slices.DeleteFunc(slices.Clone(asked), covered.Contains)
	finding := rule.Finding{
		At: a.At("kubernetesVersion"), Possible: true,
		Detail: "kops applies nothing for the addon there, and reports success.", Fix: "widen a kubernetesVersion, or add a variant",
	}
	lost := before.Minus(covered).Intersect(p.Set.Client(kube.Client).Known()).Finals()
	switch {
	case len(left) > 0:
		finding.Message = fmt.Sprintf("no variant of %s covers Kubernetes %s: they cover %s", a.Name, list(left), covered.Finals())
	case len(asked) == 0 && !lost.IsEmpty():
		finding.Message = fmt.Sprintf("no variant of %s covers Kubernetes %s, as one did in the previous release", a.Name, lost)
	default:
		return
	}
	p.Report(finding)
}
