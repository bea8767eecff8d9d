package helm

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var guardRule = &rule.Rule{
	ID:      "helm-guard",
	Summary: "A version of Helm or Kubernetes that the chart itself refuses",
	Breaks: "A `fail` that depends on `.Capabilities` is the only way for a chart to state a minimum Helm, and a common one for Kubernetes. " +
		"It counts as the chart's minimum, so raising it in a patch release is stopped like any other cause.",
	Fix:         "Use a version that the guard lets through, or lower the guard.",
	Limitations: "A guard counts only if the values that are tried reach it.",
	Evidence:    source + "pkg/chartutil/capabilities.go",
	Check:       eachChart(checkGuards),
}

func checkGuards(p *pass) {
	const filled = "install.helm-version"
	p.reportFailures(isGuard)
	for _, g := range p.minimumGuards() {
		if !g.passes.Minus(p.with(filled)).Finals().IsEmpty() {
			p.Report(rule.Finding{
				At: g.at, Possible: true, Need: &rule.Need{Client: p.helm, Works: p.with(filled).Union(g.passes.Complement())},
				Message: "leaves HelmVersion empty during an install", Fix: "raise the guard to " + p.helm.Minimum(p.with(filled)).String(),
				Detail: "The guard passes in helm template, and refuses or fails in helm install.",
			})
		}
	}
}

func isGuard(f *helm.Failure, need helm.Need) bool {
	return f.Kind == helm.Fail && !f.AsksForValue && f.Lacks == "" && need.Client != nil && (f.ReadsHelmVersion || need.Client.Name() == kube.Client)
}

// guard is a fail for old versions of Helm.
type guard struct {
	at     artifact.Location
	passes matrix.Set
}

func (p *pass) minimumGuards() []guard {
	var guards []guard
	for _, f := range p.top.Guards {
		for _, need := range f.Needs(nil) {
			if need.Client == p.helm && need.Works.Contains(p.helm.Newest()) {
				guards = append(guards, guard{f.At, need.Works.Intersect(p.helm.With("object.Capabilities.HelmVersion"))})
			}
		}
	}
	return guards
}
