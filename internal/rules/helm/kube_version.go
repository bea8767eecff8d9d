package helm

import (
	"fmt"
	"strconv"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var kubeVersion = &rule.Rule{
	ID:          "helm-kube-version",
	Summary:     "A Kubernetes version that the chart's `kubeVersion` refuses",
	Breaks:      "Helm checks the range before it renders anything. A range that it cannot read refuses every cluster.",
	Fix:         "Widen `kubeVersion` in `Chart.yaml`, or use a cluster within it.",
	Limitations: "A subchart's `kubeVersion` is not judged, because Helm ignores it. A `fail` on `.Capabilities.KubeVersion` is reported by `helm-guard`.",
	Evidence:    source + "pkg/chartutil/compatible.go",
	Check:       eachChart(checkKubeVersion),
}

// rangeText returns kubeVersion as Helm sees it: a number such as 1.30 has lost its last zero.
func rangeText(n *yamldoc.Node) string {
	if number, err := strconv.ParseFloat(n.Text(), 64); err == nil && n.Type() == yamldoc.Number {
		return strconv.FormatFloat(number, 'g', -1, 32)
	}
	return n.Text()
}

func checkKubeVersion(p *pass) {
	n, kubernetes := p.top.Field("kubeVersion"), p.Set.Client(kube.Client)
	if n.Text() == "" {
		return
	}
	finding := rule.Finding{
		At: p.top.Metadata.At(n), Detail: "Helm refuses the chart on every cluster.", Fix: `write a range such as ">=1.25.0-0"`,
	}
	shown := p.top.Metadata.Show(n)
	c, err := parseConstraint(rangeText(n))
	if err != nil {
		finding.Message = fmt.Sprintf("kubeVersion %q is not a range", shown)
		p.Report(finding)
		return
	}
	works := c.versions(p.Asked[kube.Client])
	switch {
	case works.IsEmpty() && c.text == c.withoutSuffixes():
		finding.Message = fmt.Sprintf("no version satisfies kubeVersion %q", shown)
	case works.IsEmpty():
		p.NotChecked(p.top.Metadata.File.Path, "kubeVersion", "it accepts only versions with a suffix")
		return
	default:
		finding.Need = &rule.Need{Client: kubernetes, Works: works, DeclaresTarget: true}
		finding.Message, finding.Detail = fmt.Sprintf("is outside kubeVersion %q", shown), "Helm refuses the chart."
		finding.Fix = "widen kubeVersion, or use a cluster within it"
		if c.text != n.Value {
			finding.Detail, finding.Fix = "Without quotes it is a number, which Helm reads as "+c.text+".", "put it in quotes"
			finding.Need.DeclaresTarget, finding.Need.WarnIfUnrequested = false, true
		}
		// The engine has no earlier range to compare with.
		if p.Previous != nil && len(helm.Charts(p.Previous)) > 0 && p.Previous.Client(kube.Client) == nil {
			finding.Need.DeclaresTarget, finding.Need.WarnIfUnrequested = false, true
			finding.Detail += " The previous release had no kubeVersion."
		}
	}
	p.Report(finding)
}
