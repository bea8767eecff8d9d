package helm

import (
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/matrix"
)

var guardRule = &rule.Rule{
	ID:      "helm-guard",
	Summary: "A Helm that the chart itself refuses",
	Breaks: "A `fail` under `semverCompare` on `.Capabilities.HelmVersion.Version` is the only way for a chart to state a minimum. " +
		"It counts as the chart's minimum, so raising it in a patch release is stopped like any other cause.",
	Fix: "Use a Helm that the guard lets through, or lower the guard.",
	Limitations: "A guard under a condition is a warning, unless that is a plain value which is true by default. " +
		"One that is not a `fail` under a `semverCompare` whose range is written out is listed as not checked.",
	Evidence: source + "pkg/chartutil/capabilities.go",
	Check:    eachChart(checkGuards),
}

var helmVersion = []string{"Capabilities", "HelmVersion", "Version"}

// guard is a fail that depends on Helm's version.
type guard struct {
	template *helm.ChartTemplate
	at       gotmpl.Span
	passes   matrix.Set
	certain  bool // a rendering with default values reaches it
}

func checkGuards(p *pass) {
	const filled = "install.helm-version"
	guards, unread := p.guards()
	for _, t := range unread {
		p.NotChecked(t.File.Path, "a possible guard on Helm's version", "it is not a fail under a semverCompare whose range is written out")
	}
	for _, g := range guards {
		finding := rule.Finding{
			At: g.template.At(g.at), Possible: !g.certain, Need: &rule.Need{Client: p.helm, Works: g.passes},
			Message: "is refused by the chart's own guard", Detail: "The chart stops with its own message.", Fix: "lower the guard",
		}
		if !g.certain {
			finding.Detail = "The chart stops with its own message where this line is executed."
		}
		if p.Set.Install != nil {
			finding.Fix = "use Helm " + g.passes.Finals().String()
		}
		p.report(g.template.Chart, finding)
		if g.isMinimum(p.helm) && !g.passes.Minus(p.with(filled)).Finals().IsEmpty() {
			finding.Possible, finding.Need = true, &rule.Need{Client: p.helm, Works: p.with(filled).Union(g.passes.Complement())}
			finding.Message, finding.Fix = "leaves HelmVersion empty during an install", "raise the guard to "+p.helm.Minimum(p.with(filled)).String()
			finding.Detail = "The guard passes in helm template, and refuses or fails in helm install."
			p.report(g.template.Chart, finding)
		}
	}
}

// isMinimum reports whether the guard is one against old versions.
func (g guard) isMinimum(helm *matrix.Client) bool {
	return g.passes.Contains(helm.Newest()) && !g.passes.Contains(helm.Releases()[0])
}

// guards also returns the templates that compare Helm's version and can stop, but show no guard that can be followed.
func (p *pass) guards() (guards []guard, unread []*helm.ChartTemplate) {
	reached := sync.OnceValue(p.definesReached)
	stops := func(call *gotmpl.Expr) bool { return call.Func == "fail" || call.Func == "required" }
	for t := range p.top.AllTemplates() {
		found := p.guardsIn(t, reached)
		if len(found) == 0 && slices.ContainsFunc(t.Trace.Calls, comparesHelmVersion) && slices.ContainsFunc(t.Trace.Calls, stops) {
			unread = append(unread, t)
		}
		guards = append(guards, found...)
	}
	return guards, unread
}

func (p *pass) guardsIn(t *helm.ChartTemplate, reached func() map[string]*helm.ChartTemplate) []guard {
	var guards []guard
	seen := map[*gotmpl.Scope]int{} // where in guards a scope is
	for _, call := range t.Trace.Calls {
		if call.Func != "fail" {
			continue
		}
		scope, test, holds, exact := p.versionScope(call.Scope)
		if test == nil {
			continue
		}
		certain := exact && p.isEntered(t, call.Scope, scope) && (scope.Define == "" || reached()[scope.Define] == t)
		g := guard{t, test.Span, holds.Complement(), certain}
		switch i, known := seen[scope]; {
		case known:
			guards[i].certain = guards[i].certain || certain
		case scope == call.Scope || g.isMinimum(p.helm): // a deeper fail in the branch for new versions is about values
			seen[scope], guards = len(guards), append(guards, g)
		}
	}
	return guards
}

// versionScope finds the nearest if around a scope that tests Helm's version. The other results are those of versionTest.
func (p *pass) versionScope(inner *gotmpl.Scope) (scope *gotmpl.Scope, test *gotmpl.Expr, holds matrix.Set, exact bool) {
	for scope = inner; scope.Parent != nil; scope = scope.Parent {
		if scope.Keyword != "if" {
			continue
		}
		if test, holds, exact = p.versionTest(scope.Subject, !scope.Else, 0); test != nil {
			break
		}
	}
	return scope, test, holds, exact
}

// deepest bounds how far a condition is followed, since variables can make it any size.
const deepest = 4

// versionTest finds the comparison of Helm's version in a condition, and the versions for which the condition
// comes out as wanted. If exact is false, it depends on more than the version.
func (p *pass) versionTest(e *gotmpl.Expr, wanted bool, depth int) (test *gotmpl.Expr, holds matrix.Set, exact bool) {
	switch {
	case depth > deepest:
	case e.Func == "not" && len(e.Args) == 1:
		return p.versionTest(e.Args[0], !wanted, depth+1)
	case e.Func == "and" || e.Func == "or":
		for _, arg := range e.Args[:min(len(e.Args), deepest)] {
			if test, holds, exact = p.versionTest(arg, wanted, depth+1); test != nil {
				// One true operand settles an or, and one false operand an and.
				alone := wanted == (e.Func == "or") || wanted && len(e.Args) == 2 && isBuildInfo(e.Args[0])
				return test, holds, exact && alone
			}
		}
	case e.Func == "semverCompare" && len(e.Args) == 2 && isHelmVersion(e.Args[1]):
		if c, err := parseConstraint(literalText(e.Args[0])); err == nil {
			if holds = c.versions(p.Asked[helm.Client]); !wanted {
				holds = holds.Complement()
			}
			return e, holds, true
		}
	}
	return nil, matrix.Set{}, false
}

// comparesHelmVersion reports whether a call takes Helm's version apart or compares it, as a guard would.
func comparesHelmVersion(call *gotmpl.Expr) bool {
	return slices.Contains([]string{"semver", "semverCompare", "hasPrefix", "regexMatch"}, call.Func) && slices.ContainsFunc(call.Args, isHelmVersion)
}

func isHelmVersion(e *gotmpl.Expr) bool {
	for range deepest {
		if !slices.Contains([]string{"default", "toString", "trimPrefix", "trim"}, e.Func) || len(e.Args) == 0 {
			break
		}
		e = e.Args[len(e.Args)-1]
	}
	at := builtinAt(e.Path, helmVersion)
	return at >= 0 && at+len(helmVersion) == len(e.Path)
}

// literalText returns a string that is written out, or put together from such by print or printf; else "".
func literalText(e *gotmpl.Expr) string {
	var parts []string
	for _, arg := range e.Args {
		text, isString := arg.Text()
		if !isString {
			return ""
		}
		parts = append(parts, text)
	}
	switch {
	case e.Func == "print":
		return strings.Join(parts, "")
	case e.Func == "printf" && len(parts) == 2:
		return strings.NewReplacer("%s", parts[1], "%v", parts[1]).Replace(parts[0])
	}
	text, _ := e.Text()
	return text
}
