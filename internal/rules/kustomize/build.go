package kustomize

import (
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/rule"
)

var buildFails = &rule.Rule{
	ID:      "kustomize-build",
	Summary: "A kustomization that no version can build",
	Breaks: "Nothing is applied. The usual causes are a file that was renamed, a misspelt field, a patch whose object is gone, " +
		"and an object that two bases both bring. kustomize's own message names no line.",
	Fix: "Correct the marked entry. A build goes on without it, so that one run shows all such faults.",
	Limitations: "After a remote base or a plugin that was not read, a patch may be for one of its objects, and is not reported. " +
		"In a folder that has a kustomization of its own, the faults of others that it does not use are warnings.",
	Evidence: source + "api/internal/target/kusttarget.go",
	Check: func(p *rule.Pass) {
		for _, b := range kustomize.Builds(p.Set) {
			for _, fault := range b.Faults {
				p.Report(rule.Finding{
					At: fault.At, Message: fault.Message, Possible: b.Conditional,
					Detail: "The build stops, and nothing is applied.", Fix: "correct or remove it",
				})
			}
		}
	},
}
