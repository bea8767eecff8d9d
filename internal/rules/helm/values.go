package helm

import "github.com/compatctl/compatctl/internal/rule"

var valuesRefused = &rule.Rule{
	ID:      "helm-values",
	Summary: "Values that the chart refuses",
	Breaks: "The values lead to a `fail`, or to a `required` without its value. That may happen for some versions of Helm only, " +
		"since they differ about which `null` removes a key.",
	Fix: "Change the values. In a chart, test a key that may be null with `kindIs \"invalid\"` and not with `hasKey`.",
	Limitations: "A chart that stops with its defaults only asks for a value. That is no fault, except in a command line that is checked: " +
		"rendering goes on with a stand-in, and what depends on it is listed as not checked.",
	Evidence: "https://github.com/helm/helm/issues/30583",
	Check:    eachChart(func(p *pass) { p.reportFailures(isAboutValues) }),
}

var valuesSchema = &rule.Rule{
	ID:      "helm-schema",
	Summary: "Values that `values.schema.json` refuses, or a schema that Helm refuses",
	Breaks: "Helm checks the merged values against the schema of each chart before it renders. Its newer validator knows later drafts, " +
		"honours the keywords beside a `$ref`, and refuses a schema that breaks its own metaschema. The newest versions load no other file or URL.",
	Fix: "Correct the value or the schema.",
	Limitations: "A missing or empty value that the schema asks for is no fault of the defaults. Nothing is downloaded, so what a remote `$ref` " +
		"says is listed as not checked, as are a few rare keywords and formats.",
	Evidence: "https://github.com/helm/helm/issues/31160",
	Check:    eachChart(func(p *pass) { p.reportFailures(isAboutSchema) }),
}
