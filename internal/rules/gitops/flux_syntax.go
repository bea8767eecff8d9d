package gitops

import (
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/rule"
)

var fluxSyntax = &rule.Rule{
	ID:      "flux-substitution",
	Summary: "A `${` that Flux cannot substitute, such as `${list[@]}`, or a variable with a name that it refuses",
	Breaks: "Flux substitutes in every object of a Kustomization that has variables, scripts and dashboards included. One `${` that it cannot parse " +
		"fails the whole Kustomization, and so does a key such as `my-name` in a ConfigMap under `substituteFrom`.",
	Fix: "Write `$${` for a `${` that must stay, or set `kustomize.toolkit.fluxcd.io/substitute: disabled` on the object. " +
		"Use letters, digits and `_` in names.",
	Limitations: "If all variables come from optional objects that are not in the repository, there may be none, and the finding is a warning.",
	Evidence:    varsub,
	Check: func(p *rule.Pass) {
		const detail = "The Kustomization fails with \"post build failed\", and none of its objects is applied."
		for s := range substitutedObjects(p) {
			for _, fault := range s.Errors {
				at := s.at(fault.Start, fault.End)
				p.Report(rule.Finding{
					At: at, Possible: !s.in.IsCertain, Message: "Flux cannot substitute " + at.Text() + ": " + fault.Reason, Detail: detail, Fix: optOutFix,
				})
			}
			for _, crash := range s.Panics {
				at := s.at(crash.At.Start, crash.At.End)
				p.Report(rule.Finding{
					At: at, Possible: true, Message: "Flux may fail on the substring in " + at.Text(), Detail: detail, Fix: "give the substring no negative length",
				})
			}
		}
		for _, s := range flux.Substitutions(p.Set) {
			for _, at := range s.InvalidNames {
				p.Report(rule.Finding{At: at, Message: "Flux refuses the variable's name " + at.Text(), Detail: detail, Fix: "use only letters, digits and _"})
			}
		}
	},
}
