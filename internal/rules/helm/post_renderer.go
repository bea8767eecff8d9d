package helm

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

var postRenderer = &rule.Rule{
	ID:          "helm-post-renderer",
	Summary:     "A `--post-renderer` that names a script, where Helm wants a plugin",
	Breaks:      "Helm 4 takes only the name of an installed plugin of the type `postrenderer/v1`, and stops at a path.",
	Fix:         "Wrap the script in a plugin, and give that plugin's name.",
	Limitations: "A bare name may be a plugin or a program, and passes. The post-renderer is not run, so all findings on objects are warnings.",
	Evidence:    "https://github.com/helm/helm/blob/v4.0.0/pkg/cmd/flags.go",
	Check: eachChart(func(p *pass) {
		name := p.top.User.PostRenderer
		if name == "" {
			return
		}
		p.NotChecked("", "what the post-renderer makes of the objects", "it is not run, so findings on them are warnings")
		if strings.ContainsAny(name, `/\.`) { // no plugin's name has these
			p.Report(rule.Finding{
				At: artifact.AtPath(artifact.CommandPath), Need: p.needs("post-renderer.takes-program"),
				Message: "takes no script for --post-renderer, only the name of a plugin",
				Detail:  "Helm stops before it renders.", Fix: "wrap the script in a postrenderer/v1 plugin",
			})
		}
	}),
}
