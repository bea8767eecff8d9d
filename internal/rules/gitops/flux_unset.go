package gitops

import (
	"slices"

	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

var fluxUnset = &rule.Rule{
	ID:      "flux-variable-unset",
	Summary: "A variable that a Kustomization does not set, and that has no default",
	Breaks: "Flux used to put nothing in its place, without a message, which also blanks `${name}` in a script or a dashboard. " +
		"Now it fails the whole Kustomization, so a repository that has worked for years stops at an upgrade of Flux.",
	Fix: "Set the variable, or give it a default: `${NAME:=}` is empty. Write `$${name}` if it is meant for another program.",
	Limitations: "If variables come from an object that is not in the repository, any name may be set. It then warns only of those that a script assigns itself. " +
		"It assumes the default of the feature gate `StrictPostBuildSubstitutions`.",
	Evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.9.1/internal/features/features.go",
	Check:    checkUnset,
}

func checkUnset(p *rule.Pass) {
	client := p.Set.Client(flux.Client)
	for s := range substitutedObjects(p) {
		lenient := client.With("postbuild.allows-unset")
		reported := map[string]bool{}
		for _, use := range withoutDefault(s.Placeholders) {
			mayBeSet := s.in.MayHaveMore || s.in.MayBePatched
			if s.in.Has(use.Name) || reported[use.Name] || s.in.MayHaveMore && !s.place(use.Start).ShellOwns(use.Name) {
				continue
			}
			reported[use.Name] = true
			at := s.at(use.Start, use.End)
			fix := "set it or give it a default; if it is meant for another program, " + optOutFix
			subject := at.Text() + ", which the Kustomization does not set" + suggest.Hint(use.Name, s.in.Names())
			if mayBeSet {
				subject = at.Text() + ", unless it is set elsewhere"
			}
			p.Report(rule.Finding{
				At: at, Need: &rule.Need{Client: client, Works: lenient, WarnIfUnrequested: true}, Possible: mayBeSet, Message: "fails on " + subject,
				Detail: `The Kustomization fails with "variable not set (strict mode)". Earlier versions put nothing in its place.`, Fix: fix,
			})
			if asked := p.Asked[flux.Client]; len(asked) > 0 && !slices.ContainsFunc(asked, func(v matrix.Version) bool { return !lenient.Contains(v) }) {
				p.Report(rule.Finding{
					At: at, Need: &rule.Need{Client: client, Works: lenient.Complement()}, Possible: true, Message: "puts nothing in place of " + subject,
					Detail: "Nothing reports an error. Later versions fail the Kustomization.", Fix: fix,
				})
			}
		}
	}
}

// withoutDefault returns the placeholders that need a value. Flux evaluates those inside an argument too, used or not.
func withoutDefault(placeholders []*subst.Placeholder) []*subst.Placeholder {
	var found []*subst.Placeholder
	for _, placeholder := range placeholders {
		if !placeholder.GivesDefault() {
			found = append(found, placeholder)
		}
		for _, arg := range placeholder.Args {
			if arg.Nested != nil {
				found = append(found, withoutDefault([]*subst.Placeholder{arg.Nested})...)
			}
		}
	}
	return found
}
