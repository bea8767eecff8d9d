package helm

import (
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var syntax = &rule.Rule{
	ID:      "helm-syntax",
	Summary: "A template that no Helm can parse",
	Breaks: "Helm parses every file under `templates/`, whatever its extension, before it executes any. A syntax error fails " +
		"the whole chart, also in a YAML comment, an unused `define` or `NOTES.txt`.",
	Fix:         "Correct the marked action. To keep braces as text, write them inside a string: `{{ \"{{\" }}`.",
	Limitations: "Only the first error in a file is reported, and the functions of that file are not checked.",
	Evidence:    engineSource,
	Check:       eachTemplate(checkSyntax),
}

func checkSyntax(p *pass, t *helm.ChartTemplate) {
	if t.Error != nil {
		p.report(t.Chart, rule.Finding{
			At: t.At(t.Error.Span), Message: "the template does not parse: " + t.Error.Message,
			Detail: parsedFirst, Fix: "correct the action",
		})
	}
	if t.File.Encoding == yamldoc.UTF16 && t.HasActions {
		p.report(t.Chart, rule.Finding{
			At: t.File.At(0, 0), Possible: true, Message: "the template is saved as UTF-16",
			Detail: "Helm reads raw bytes, and finds no action in it.", Fix: "save it as UTF-8",
		})
	}
}
