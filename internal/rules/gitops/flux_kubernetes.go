package gitops

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var fluxKubernetes = &rule.Rule{
	ID:          "flux-kubernetes-too-old",
	Summary:     "A Flux version that does not support the Kubernetes version beside it",
	Breaks:      "`flux check --pre` fails, and with it `flux bootstrap` scripts that run it first. The controllers often work all the same, untested.",
	Fix:         "Upgrade Kubernetes first, or take an earlier Flux.",
	Limitations: "It runs only when both `flux` and `kubernetes` are named.",
	Evidence:    "https://github.com/fluxcd/flux2/blob/v2.7.0/cmd/flux/check.go",
	Check: func(p *rule.Pass) {
		client, servers := p.Set.Client(flux.Client), p.Asked[kube.Client]
		if len(p.Asked[flux.Client]) == 0 || len(servers) == 0 {
			return
		}
		oldest := slices.MinFunc(servers, matrix.Version.Compare)
		var works matrix.Set
		for _, fact := range client.Facts("kubernetes.minimum") {
			if minimum, err := matrix.ParseVersion(fact.Value); err == nil && (oldest.SameSeries(minimum) || oldest.Compare(minimum) > 0) {
				works = works.Union(fact.Versions)
			}
		}
		if slices.ContainsFunc(p.Asked[flux.Client], func(v matrix.Version) bool { return !works.Contains(client.JudgedAs(v)) }) {
			p.Report(rule.Finding{
				At: artifact.AtPath(p.Set.Source), Need: &rule.Need{Client: client, Works: works}, Possible: true,
				Message: "does not support Kubernetes " + oldest.Text(), Detail: "flux check fails.", Fix: "upgrade Kubernetes first",
			})
		}
	},
}
