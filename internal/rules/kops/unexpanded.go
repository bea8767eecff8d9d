package kops

import (
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/rule"
)

var templateUnexpanded = &rule.Rule{
	ID:          "template-unexpanded",
	Summary:     "A Go template that is given to kubectl",
	Breaks:      "kubectl expands nothing. It refuses the file as YAML, or creates objects that hold the braces as text.",
	Fix:         "Apply the manifest that kops rendered into the state store, or expand the file with `kops toolbox template` first.",
	Limitations: "It runs only when `kubectl` is named, and only on files that are taken as Go templates.",
	Evidence:    source + "pkg/templates/templates.go",
	Check: func(p *rule.Pass) {
		kubectl := p.Set.Client(manifest.Kubectl)
		if kubectl == nil {
			return
		}
		for f, t := range templates(p.Set) {
			for _, action := range t.Actions {
				at := f.At(action.Start, action.End)
				p.Report(rule.Finding{
					At: at, Need: &rule.Need{Client: kubectl}, Message: "does not expand " + at.Text(),
					Detail: "The file is a template, and only kops can turn it into a manifest.",
					Fix:    "apply the rendered manifest, which kops keeps under addons/ in the state store",
				})
			}
		}
	},
}
