package helm

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

var object = &rule.Rule{
	ID:      "helm-object",
	Summary: "A built-in object that some versions of Helm lack",
	Breaks: "`.Capabilities.HelmVersion`, `.Subcharts` and `.Chart.IsRoot` came during Helm 3, and only Helm 4 lets a field that " +
		"`.Chart` does not have pass. The others fail when they execute the line: an error if the values lead there, and else a warning.",
	Fix:         "Do without the object, or test for it first: `hasKey (.Capabilities | toJson | fromJson) \"HelmVersion\"`.",
	Limitations: "In a branch that no values reach, it misses an object that reaches a `define` under another name, or is read with `index` or `get`.",
	Evidence:    engineSource,
	Check:       eachChart(checkObjects),
}

const objectPrefix = "object."

var helmVersion = []string{"Capabilities", "HelmVersion"}

func checkObjects(p *pass) {
	p.reportFailures(isAboutObject)
	objects := p.helm.Capabilities(objectPrefix)
	paths := make([][]string, len(objects))
	for i, capability := range objects {
		paths[i] = strings.Split(strings.TrimPrefix(capability, objectPrefix), ".")
	}
	fields, _ := p.helm.Fact(p.helm.Newest(), "chart.fields")
	chartFields := strings.Fields(fields)
	for t := range p.top.AllTemplates() {
		for _, chain := range t.Trace.Chains {
			if p.failsAt(t.At(chain.Span)) {
				continue
			}
			for i, path := range paths {
				if writes(chain, path) && (!slices.Equal(path, helmVersion) || !isAfterTestOfCapabilities(chain.Scope)) {
					p.reportObject(t, chain, objects[i])
				}
			}
			p.checkChartField(t, chain, chartFields)
		}
	}
}

// builtinAt returns the index at which a built-in object's path starts within a path, or -1. That need not be 0, since a
// define is often given the root under a key: .context.Capabilities. Nothing below .Values is built in.
func builtinAt(path, builtin []string) int {
	for i := 0; i+len(builtin) <= len(path) && path[i] != "Values"; i++ {
		if slices.Equal(path[i:i+len(builtin)], builtin) {
			return i
		}
	}
	return -1
}

// writes reports whether the last name of a built-in object is written in the chain itself, and not in a variable or dot that it starts from.
func writes(chain *gotmpl.Expr, builtin []string) bool {
	at := builtinAt(chain.Path, builtin)
	return at >= 0 && at+len(builtin) > len(chain.Path)-chain.Written
}

// isAfterTestOfCapabilities reports whether an enclosing condition looks for HelmVersion in a safe way.
func isAfterTestOfCapabilities(scope *gotmpl.Scope) bool {
	budget := 200 // through variables, a short condition can stand for a huge one
	var tests func(e *gotmpl.Expr) bool
	tests = func(e *gotmpl.Expr) bool {
		text, _ := e.Text()
		budget--
		return budget > 0 && (strings.Contains(text, helmVersion[1]) || e.Is(helmVersion[0]) || slices.ContainsFunc(e.Args, tests))
	}
	for ; scope.Parent != nil && budget > 0; scope = scope.Parent {
		if scope.Subject.Func != "" && tests(scope.Subject) {
			return true
		}
	}
	return false
}

func (p *pass) reportObject(t *helm.ChartTemplate, chain *gotmpl.Expr, capability string) {
	name := "." + strings.TrimPrefix(capability, objectPrefix)
	data, _ := p.helm.Capability(capability)
	finding := rule.Finding{
		At: t.At(chain.Span), Possible: true, Message: "no Helm has " + name,
		Detail: strings.TrimSpace(data.Note + " " + whenExecuted), Fix: "do without " + name,
	}
	if !data.Versions.IsEmpty() {
		finding.Need, finding.Message, finding.Fix = p.needs(capability), "has no "+name, p.orUse(finding.Fix, capability)
	}
	p.report(t.Chart, finding)
}

func (p *pass) checkChartField(t *helm.ChartTemplate, chain *gotmpl.Expr, fields []string) {
	if len(chain.Path) < 2 || chain.Path[0] != "Chart" || !writes(chain, chain.Path[:2]) || slices.Contains(fields, chain.Path[1]) {
		return
	}
	at, fix := t.At(chain.Span), "use a field of Chart.yaml, with a capital first letter"
	if nearest := suggest.Nearest(chain.Path[1], fields); nearest != "" {
		fix = "write .Chart." + nearest
	}
	p.report(t.Chart, rule.Finding{
		At: at, Possible: true, Need: p.needs(chartIsMap), Message: "has no field " + at.Text(),
		Detail: whenExecuted + " Later versions make it empty.", Fix: fix,
	})
}
