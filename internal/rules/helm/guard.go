package helm

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/gotmpl"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var guardRule = &rule.Rule{
	ID:      "helm-guard",
	Summary: "A Helm that the chart itself refuses",
	Breaks: "A `fail` under `semverCompare` on `.Capabilities.HelmVersion.Version` is the only way for a chart to state a minimum. " +
		"It counts as the chart's minimum, so raising it in a patch release is stopped like any other cause.",
	Fix:      "Use a Helm that the guard lets through, or lower the guard.",
	Blind:    "A guard under a condition is a warning, unless that is a plain value which is true by default. One whose range comes from values or a `define` is not seen.",
	Evidence: source + "pkg/chartutil/capabilities.go",
	Check:    eachChart(checkGuards),
}

var helmVersion = []string{"Capabilities", "HelmVersion", "Version"}

// guard is a fail that depends on Helm's version.
type guard struct {
	template *artifact.ChartTemplate
	at       gotmpl.Span
	passes   matrix.Set
	certain  bool // a rendering with default values reaches it
}

func checkGuards(p *pass) {
	const filled = "install.helm-version"
	for _, g := range p.guards() {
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

func (p *pass) guards() []guard {
	var guards []guard
	var reached map[string]bool
	for t := range p.top.AllTemplates() {
		for _, call := range t.Trace.Calls {
			scope := call.Scope
			if call.Func != "fail" || scope.Keyword != "if" {
				continue
			}
			test, holds, exact := p.versionTest(scope.Subject, !scope.Else, 0)
			if test == nil {
				continue
			}
			if reached == nil {
				reached = p.definesReached()
			}
			certain := exact && p.isEntered(t, scope.Parent) && (scope.Define == "" || reached[scope.Define])
			guards = append(guards, guard{t, test.Span, holds.Complement(), certain})
		}
	}
	return guards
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
			if holds = c.versions(p.Asked[artifact.Helm]); !wanted {
				holds = holds.Complement()
			}
			return e, holds, true
		}
	}
	return nil, matrix.Set{}, false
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

// isEntered reports whether a rendering with default values gets from the start of a file or define into a scope.
func (p *pass) isEntered(t *artifact.ChartTemplate, scope *gotmpl.Scope) bool {
	defaultsCount := t.Chart == p.top && !p.top.Overridden && scope.Define == ""
	for ; scope.Parent != nil; scope = scope.Parent {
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

// definesReached returns the names of the defines that a rendering with default values is sure to include.
func (p *pass) definesReached() map[string]bool {
	includes := map[string][]string{} // by define; "" stands for the files that are rendered
	for t := range p.top.AllTemplates() {
		for _, call := range t.Trace.Calls {
			from := call.Scope
			if call.Func != "include" && call.Func != "template" || len(call.Args) == 0 || t.Chart.Off != "" || !p.isEntered(t, from) {
				continue
			}
			if name := literalText(call.Args[0]); name != "" {
				includes[from.Define] = append(includes[from.Define], name)
			}
		}
	}
	reached := map[string]bool{}
	for open := includes[""]; len(open) > 0; open = open[1:] {
		if !reached[open[0]] {
			reached[open[0]], open = true, append(open, includes[open[0]]...)
		}
	}
	return reached
}
