package gitops

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/argocd"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/rule"
)

var pathMissing = &rule.Rule{
	ID:      "gitops-path-missing",
	Summary: "A Kustomization, HelmRelease or Application that names a path which the repository does not have",
	Breaks:  "Flux or Argo CD reports that the path was not found, and stops updating what it had applied from there. The usual cause is a folder that was moved.",
	Fix:     "Correct the path, or remove the object.",
	Limitations: "It is an error only if the source is known to be this repository: its URL is one of Git's remotes, or it is the source that Flux " +
		"was bootstrapped from. A path in another repository is listed as not checked.",
	Evidence: "https://fluxcd.io/flux/components/kustomize/kustomizations/#path",
	Check: func(p *rule.Pass) {
		listUnfollowed(p)
		for _, model := range gitops.Models(p.Set) {
			if missing := model.MissingPath; missing != nil {
				p.Report(rule.Finding{
					At: missing.At, Possible: !missing.Certain,
					Message: gitops.Describe(model.Declaration) + " names " + missing.Path + ", which does not exist",
					Detail:  "Nothing from there is applied.", Fix: "correct the path, or remove the object",
				})
			}
		}
	},
}

// listUnfollowed names the declarations that no format has followed, such as those that a chart or another tool's folder gives.
func listUnfollowed(p *rule.Pass) {
	followed := map[[2]string]bool{}
	for _, model := range gitops.Models(p.Set) {
		if o := model.Declaration; o != nil {
			followed[[2]string{o.Kind, o.Name}] = true
		}
	}
	for o := range p.Set.Objects() {
		key := [2]string{o.Kind, o.Name}
		isInstalled := slices.ContainsFunc(o.Document.Variants, func(v *artifact.Variant) bool { return v.Label == "" })
		if (argocd.IsDeclaration(o) || flux.IsDeclaration(o)) && isInstalled && !followed[key] {
			followed[key] = true
			p.NotChecked(o.At().InSource().Path, "what "+gitops.Describe(o)+" applies", "only the object itself was checked")
		}
	}
}
