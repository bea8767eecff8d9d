package helm

import (
	"fmt"
	"strconv"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
)

var format = &rule.Rule{
	ID:      "helm-chart-format",
	Summary: "A chart that newer versions of Helm refuse to load",
	Breaks: "Helm has grown stricter: about a `version` that is not semantic, a dependency that is listed twice, a file above 5 MiB, " +
		"an unknown `apiVersion`, and the later documents of `values.yaml`. Each sets an upper bound on the Helm that can install the chart.",
	Fix:         "Correct the marked place; older versions accept the correct form too.",
	Limitations: "It does not check the limit on the size of a whole chart.",
	Evidence:    source + "pkg/chart/metadata.go",
	Check:       eachChart(checkFormat),
}

func checkFormat(p *pass) {
	report := func(at artifact.Location, need *rule.Need, message, fix string) {
		need.WarnIfUnrequested = true
		p.Report(rule.Finding{At: at, Need: need, Message: message, Detail: "It cannot load the chart.", Fix: fix})
	}
	if n := p.top.Field("apiVersion"); n.Text() != "" && n.Value != "v1" && n.Value != "v2" {
		report(p.top.Metadata.At(n), p.needs("load.any-api-version"), fmt.Sprintf("refuses the apiVersion %q", p.top.Metadata.Show(n)), "write v2")
	}
	for chart := range p.top.All() {
		if n := chart.Field("version"); n.Text() != "" && !isSemver(n.Value) {
			report(chart.Metadata.At(n), p.needs("load.any-version"), fmt.Sprintf("refuses the version %q", chart.Metadata.Show(n)), "write a version such as 1.2.3")
		}
		listed := map[string]bool{}
		for _, d := range chart.Dependencies() {
			if listed[d.Key] {
				report(d.At(), p.needs("load.repeated-dependency"), "refuses a dependency that is listed twice", "remove one, or give it an alias")
			}
			listed[d.Key] = true
		}
		for i, d := range chart.Values {
			if at, message := whyNoMapping(d); i > 0 && message != "" {
				report(at, p.needs("load.first-values-only"), "reads past the first document and fails: "+message, "correct or remove the document")
			}
		}
		for _, size := range chart.Sizes {
			for _, fact := range p.helm.Facts("load.file-bytes") {
				if most, err := strconv.Atoi(fact.Value); err == nil && size.Bytes > most {
					need := &rule.Need{Client: p.helm, Works: fact.Versions.Complement()}
					report(artifact.AtPath(size.Path), need, fmt.Sprintf("refuses a file above %d MiB", most>>20), "split the file, or name it in .helmignore")
				}
			}
		}
	}
}
