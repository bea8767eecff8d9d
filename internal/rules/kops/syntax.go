package kops

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/rule"
)

var templateSyntax = &rule.Rule{
	ID:          "template-syntax",
	Summary:     "A `*.template` file that Go cannot parse",
	Breaks:      "kops parses the whole template before it runs any of it, so it stops whichever branch holds the fault.",
	Fix:         "Correct the marked action. Write braces that are meant for another program as `{{ \"{{\" }}`.",
	Limitations: "Only the first error shows, and the file is not rendered. For a missing `end`, the block is picked by indentation.",
	Evidence:    source + "pkg/templates/templates.go",
	Check: func(p *rule.Pass) {
		for f, t := range templates(p.Set) {
			if t.Error == nil {
				listGaps(p, f)
				continue
			}
			p.Report(rule.Finding{
				At: f.At(t.Error.Start, t.Error.End), Message: "invalid template: " + t.Error.Message,
				Detail: "kops refuses the file.", Fix: "correct the template",
			})
		}
	},
}

// listGaps lists as not checked the parts of a valid template that no rendering covers.
func listGaps(p *rule.Pass, f *artifact.File) {
	if kops.TemplateOf(f).Renderings.Incomplete {
		p.NotChecked(f.Path, "some branches", "the template has too many that exclude each other")
	}
	if len(kops.TemplateOf(f).Unreadable) > 0 {
		p.NotChecked(f.Path, "some documents", "their structure depends on lines that an action prints")
	}
}
