package kustomize

import (
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/rule"
)

var ignored = &rule.Rule{
	ID:      "kustomize-ignored",
	Summary: "Something that a version of kustomize ignores without a message",
	Breaks: "The build succeeds and gives other objects. A pattern in a replacement's `select` matches nothing, " +
		"annotations that are a YAML alias are dropped, and a value of `buildMetadata` adds nothing. " +
		"Of a file that is saved as UTF-16, only the first document is read.",
	Fix:         "Write the names or annotations out, or require a version that has the feature.",
	Limitations: "The other rules judge the objects that the newest version gives.",
	Evidence:    source + "api/filters/replacement/replacement.go",
	Check: func(p *rule.Pass) {
		reportUses(p, true, func(kustomize.Use) string { return "write it out in full, or require a version that has it" })
		for _, b := range kustomize.Builds(p.Set) {
			for _, dropped := range b.Dropped {
				p.Report(rule.Finding{
					At: dropped.At, Possible: true, Message: "kustomize drops the rest of this file, because " + dropped.Message,
					Detail: "It does not see the ---, and reads only the first document.", Fix: "save the file as UTF-8, with LF or CRLF",
				})
			}
		}
	},
}
