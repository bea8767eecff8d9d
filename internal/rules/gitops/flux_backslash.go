package gitops

import (
	"regexp"

	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/rule"
)

var fluxBackslash = &rule.Rule{
	ID:      "flux-backslash",
	Summary: "`\\\\` or `\\/` in an object with substitution, from which earlier Flux versions drop a backslash",
	Breaks: "Earlier versions turn `\\\\` into `\\` and `\\/` into `/` anywhere in an object, and later ones do not. " +
		"A pattern or a path changes without a message, in one direction or, at the upgrade, in the other.",
	Fix:         "Set `kustomize.toolkit.fluxcd.io/substitute: disabled` on the object, or write the value without such a pair, as in `[.]`.",
	Limitations: "It cannot tell for which versions the text was written, and speaks only when an earlier one is named. It reports the first pair of each object.",
	Evidence:    "https://github.com/fluxcd/kustomize-controller/blob/v1.3.0/CHANGELOG.md",
	Check: func(p *rule.Pass) {
		for s := range substitutedObjects(p) {
			text := s.in.Output.Source[s.Start:s.End]
			for _, pair := range backslashPair.FindAllStringIndex(text, -1) {
				if s.place(pair[0]).InDescription() {
					continue
				}
				p.Report(rule.Finding{
					At: s.at(pair[0], pair[1]), Need: rule.Needs(p.Set.Client(flux.Client), "postbuild.keeps-backslashes"), Possible: true,
					Message: "drops a backslash here", Detail: "The value changes without a message, so a pattern or a path means something else.",
					Fix: "annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled, or write the value without such a pair",
				})
				break
			}
		}
	},
}

var backslashPair = regexp.MustCompile(`\\[\\/]`)
