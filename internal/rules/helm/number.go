package helm

import (
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
)

var largeNumber = &rule.Rule{
	ID:          "helm-large-number",
	Summary:     "A whole number from the values that is printed with an exponent",
	Breaks:      "Helm reads every number in a values file as a float, and prints one of a million or more as `4.194304e+06`. Few programs take that for an integer.",
	Fix:         "Pipe the value through `int64`, or quote it in the values.",
	Limitations: "A number that stands alone as a YAML value is left out, since Kubernetes reads it as the same number. So is one that passes through `printf`.",
	Evidence:    "https://github.com/roxy-wi/IncidentRelay/issues/79",
	Check:       eachChart(checkLargeNumbers),
}

func checkLargeNumbers(p *pass) {
	reported := map[helm.Exponent]bool{}
	for _, r := range p.top.Renderings {
		for _, e := range r.Exponents {
			if reported[e] {
				continue
			}
			reported[e] = true
			finding := rule.Finding{
				At: e.At, Possible: true, Message: e.Name + " is printed with an exponent",
				Detail: "A number such as 4194304 comes out as 4.194304e+06.", Fix: "pipe the value through int64",
			}
			if r.Label != "" {
				finding.Message += " (with " + r.Label + ")"
			}
			p.Report(finding)
		}
	}
}
