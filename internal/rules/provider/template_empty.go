package provider

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var templateEmpty = &rule.Rule{
	ID:          "template-empty",
	Summary:     "A cluster template that holds no object",
	Breaks:      "`clusterctl generate cluster` gives no cluster. The usual cause is a build step that failed after its output was opened.",
	Fix:         "Check the step that builds the file, or leave the file out of the release.",
	Limitations: "It does not know whether a template that has objects has all of them.",
	Evidence:    source + "repository/template.go",
	Check: eachProvider(func(p *rule.Pass, provider *capi.Provider, _ *matrix.Client) {
		for _, f := range provider.Templates {
			if !slices.ContainsFunc(f.Documents, func(d *artifact.Document) bool { return !d.IsEmpty() }) {
				p.Report(rule.Finding{
					At: f.At(0, 0), Message: "the template is empty",
					Detail: "Users who choose it get no cluster.", Fix: "check the step that builds it",
				})
			}
		}
	}),
}
