package helm

import (
	"strings"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

// isEntered reports whether a rendering with default values gets from the start of a file or define into a scope.
// The condition of granted, which may be nil, is taken to hold.
func (p *pass) isEntered(t *helm.ChartTemplate, scope, granted *gotmpl.Scope) bool {
	defaultsCount := t.Chart == p.top && !p.top.Overridden && scope.Define == ""
	for ; scope.Parent != nil; scope = scope.Parent {
		if scope == granted {
			continue
		}
		holds, known := isBuildInfo(scope.Subject), isBuildInfo(scope.Subject)
		if !known && defaultsCount {
			holds, known = defaultOf(t.Chart, scope.Subject).Bool()
		}
		if scope.Keyword != "if" && scope.Keyword != "with" || !known || holds == scope.Else {
			return false
		}
	}
	return scope.Define != "" || !t.Partial
}

// isBuildInfo reports whether a value is .Capabilities.HelmVersion, which is true wherever it is no error.
func isBuildInfo(e *gotmpl.Expr) bool { return e.Is(helmVersion[:2]...) }

// defines returns the template whose define counts, for each name. A chart overrides its subcharts,
// and within a chart the file that is nearest the top, then first by name.
func (p *pass) defines() map[string]*helm.ChartTemplate {
	owners := map[string]*helm.ChartTemplate{}
	depth := func(t *helm.ChartTemplate) int { return strings.Count(t.File.Name, "/") }
	for t := range p.top.AllTemplates() {
		for _, tree := range t.Trees {
			if tree == t.Root || t.Chart.Off != "" || parse.IsEmptyTree(tree.Root) {
				continue
			}
			if owner := owners[tree.Name]; owner == nil || owner.Chart == t.Chart && depth(t) < depth(owner) {
				owners[tree.Name] = t
			}
		}
	}
	return owners
}

// definesReached returns the defines that a rendering with default values is sure to include, each with its template.
func (p *pass) definesReached() map[string]*helm.ChartTemplate {
	owners := p.defines()
	includes := map[string][]string{} // by define; "" stands for the files that are rendered
	for t := range p.top.AllTemplates() {
		for _, call := range t.Trace.Calls {
			from := call.Scope
			if call.Func != "include" && call.Func != "template" || len(call.Args) == 0 || t.Chart.Off != "" ||
				from.Define != "" && owners[from.Define] != t || !p.isEntered(t, from, nil) {
				continue
			}
			if name := literalText(call.Args[0]); owners[name] != nil {
				includes[from.Define] = append(includes[from.Define], name)
			}
		}
	}
	reached := map[string]*helm.ChartTemplate{}
	for open := includes[""]; len(open) > 0; open = open[1:] {
		if name := open[0]; reached[name] == nil {
			reached[name], open = owners[name], append(open, includes[name]...)
		}
	}
	return reached
}
