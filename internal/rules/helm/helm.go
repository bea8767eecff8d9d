// Package helm holds the rules about Helm charts.
package helm

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{
	syntax, unknownFunction, function, grammar, object, execution, tplText,
	guardRule, guardTooLow, kubeVersion, kubeSuffix, invalid, format, dependencyMissing, versionReused,
	valuesRefused, valuesSchema, largeNumber, outputDiffers, releaseSize, postRenderer,
}

const (
	source       = "https://github.com/helm/helm/blob/v3.19.0/"
	engineSource = source + "pkg/engine/engine.go"

	parsedFirst  = "Helm parses every template before it executes any, so the chart fails whatever its values."
	whenExecuted = "It fails only where this line is executed."
)

// pass is a rule's pass over one top-level chart.
type pass struct {
	*rule.Pass

	helm     *matrix.Client
	top      *helm.Chart
	versions map[string]matrix.Set // by capability
}

// eachChart makes a check that runs for every top chart.
func eachChart(check func(*pass)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		for _, chart := range helm.Charts(p.Set) {
			check(&pass{p, p.Set.Client(helm.Client), chart, map[string]matrix.Set{}})
		}
	}
}

// eachTemplate makes a check that runs for every template of every chart and subchart.
func eachTemplate(check func(*pass, *helm.ChartTemplate)) func(*rule.Pass) {
	return eachChart(func(p *pass) {
		for t := range p.top.AllTemplates() {
			check(p, t)
		}
	})
}

// with returns the versions that have a capability. Some capabilities depend on the Go that built Helm:
// if the user named a build together with its Go version, that overrides the data for that Helm version.
func (p *pass) with(capability string) matrix.Set {
	works, known := p.versions[capability]
	if known {
		return works
	}
	works = p.helm.With(capability)
	var lacking matrix.Set
	for _, v := range p.Asked[helm.Client] {
		fact, _ := p.helm.Fact(v, "go."+capability)
		switch needed, err := matrix.ParseSet(fact); {
		case err != nil || v.Go().IsZero():
		case needed.Contains(v.Go()):
			works = works.Union(matrix.Exactly(p.helm.JudgedAs(v)))
		default:
			lacking = lacking.Union(matrix.Exactly(p.helm.JudgedAs(v)))
		}
	}
	p.versions[capability] = works.Minus(lacking)
	return p.versions[capability]
}

// blameGo returns a sentence about the first named build whose Go lacks a capability, or "".
func (p *pass) blameGo(capability string) string {
	for _, v := range p.Asked[helm.Client] {
		if needed, found := p.helm.Fact(v, "go."+capability); found && !v.Go().IsZero() && !p.with(capability).Contains(p.helm.JudgedAs(v)) {
			return fmt.Sprintf(" It takes a Helm that was built with Go %s, and this one has %s.", needed, v.Go().Text())
		}
	}
	return ""
}

func (p *pass) needs(capability string) *rule.Need {
	return &rule.Need{Client: p.helm, Works: p.with(capability)}
}

// report adds a finding about a chart. In a subchart that may be left out, it is only possible.
func (p *pass) report(chart *helm.Chart, f rule.Finding) {
	if chart.Off != "" {
		f.Possible, f.Detail = true, strings.TrimSpace(strings.TrimPrefix(f.Detail, parsedFirst)+" "+chart.Off)
	}
	if f.Need == nil || !p.helm.Known().Minus(f.Need.Works).IsEmpty() {
		p.Report(f)
	}
}

// orUse returns the fix for the chart's author, or, when a command line is checked, one that the installer can apply.
func (p *pass) orUse(fix, capability string) string {
	if p.Set.Install == nil {
		return fix
	}
	return fmt.Sprintf("use Helm %s, or an earlier version of the chart", p.helm.With(capability).Finals())
}

// Applies reports whether a set has charts.
func Applies(set *artifact.Set) bool { return len(helm.Charts(set)) > 0 }
