package kops

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var uncovered = &rule.Rule{
	ID:       "addon-uncovered",
	Summary:  "A Kubernetes version that no variant of an addon covers",
	Breaks:   "kops applies nothing for that addon on such a cluster, and reports success.",
	Fix:      "Widen the `kubernetesVersion` of a variant, or add one.",
	Blind:    "It judges only the Kubernetes versions that were asked for. An addon may be left out on purpose, so this is a warning.",
	Evidence: selection,
	Check: func(p *rule.Pass) {
		for _, c := range p.Set.Channels {
			covered := map[string]matrix.Set{}
			for _, a := range c.Addons {
				covered[a.Key()] = covered[a.Key()].Union(a.Kubernetes)
			}
			for _, a := range c.Addons {
				if versions, first := covered[a.Key()]; first && !versions.IsEmpty() {
					reportUncovered(p, a, versions)
				}
				delete(covered, a.Key())
			}
		}
	},
}

func reportUncovered(p *rule.Pass, a *artifact.Addon, covered matrix.Set) {
	if left := slices.DeleteFunc(slices.Clone(p.Asked[artifact.Kubernetes]), covered.Contains); len(left) > 0 {
		p.Report(rule.Finding{
			At: a.At("kubernetesVersion"), Possible: true,
			Message: fmt.Sprintf("no variant of %s covers Kubernetes %s: they cover %s", a.Name, list(left), covered.Finals()),
			Detail:  "kops applies nothing for the addon there, and reports success.", Fix: "widen a kubernetesVersion, or add a variant",
		})
	}
}
