package helm

import (
	"slices"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var execution = &rule.Rule{
	ID:      "helm-execution",
	Summary: "An action that parses, but that some or all versions of Helm cannot execute",
	Breaks: "Each chart is rendered as each Helm would render it. `and .a .a.b`, `eq` with a value that is not set, `range` over an integer, " +
		"`tpl` with a hand-made context, numbers and nulls in the values: all work in some versions only. A field of a value that is not set works in none.",
	Fix: "Each finding names a form that every version takes.",
	Limitations: "Only the values that are tried count: the defaults, those given, `ci/*values.yaml`, and with `--explore` each switch. " +
		"In a branch that none of them takes, a few forms are found by reading, as warnings. Only the first failure in a template is seen.",
	Evidence: "https://github.com/helm/helm/issues/9796",
	Check: func(p *rule.Pass) {
		listLimits(p)
		eachChart(checkFailures)(p)
		eachTemplate(checkExecution)(p)
	},
}

const chartIsMap = "chart.is-map"

// listLimits says what a run that involves Helm has not judged.
func listLimits(p *rule.Pass) {
	switch {
	case p.Set.Client(helm.Client) == nil:
	case len(helm.Charts(p.Set)) == 0:
		p.NotChecked("", "anything for helm", "no Chart.yaml is among the files")
	default:
		if slices.ContainsFunc(helm.Charts(p.Set), func(c *helm.Chart) bool { return !c.User.Complete && !c.User.Explore }) {
			p.NotChecked("", "branches that the values do not reach", "give values with -f or --set, or turn each switch with --explore")
		}
		if p.Previous != nil && len(helm.Charts(p.Set)) > 1 {
			p.NotChecked(p.Set.Source, "the minimum of each chart", "several charts are compared as one release; gate each by itself")
		}
	}
}

// failure is an action that only the versions with a capability can execute; none, if that is empty.
type failure struct{ capability, message, fix string }

func checkExecution(p *pass, t *helm.ChartTemplate) {
	report := func(at gotmpl.Span, f failure) {
		if p.failsAt(t.At(at)) {
			return
		}
		finding := rule.Finding{At: t.At(at), Possible: true, Message: f.message, Detail: whenExecuted, Fix: f.fix}
		if f.capability != "" {
			finding.Need = p.needs(f.capability)
		}
		p.report(t.Chart, finding)
	}
	for _, scope := range t.Trace.Scopes {
		if scope.Keyword == "range" && isInteger(scope.Subject) {
			report(scope.Span, failure{grammarPrefix + string(gotmpl.RangeInteger), "cannot range over an integer", "write range until N"})
		}
	}
	for _, at := range t.Trace.Infix {
		report(at, failure{grammarPrefix + "infix", "cannot give arguments to a parenthesis", "put the function first, as in and (a) (b)"})
	}
	for _, call := range t.Trace.Calls {
		if f := failureOf(t.Chart, call); f.message != "" {
			report(call.Span, f)
		}
	}
}

func isInteger(e *gotmpl.Expr) bool {
	if number, is := e.Literal.(*parse.NumberNode); is {
		return number.IsInt && !slices.Contains([]byte(number.Text), '.')
	}
	return slices.Contains([]string{"int", "int64", "atoi", "len", "add", "add1", "sub", "mul", "div", "mod", "max", "min"}, e.Func)
}

func failureOf(chart *helm.Chart, call *gotmpl.Expr) failure {
	if len(call.Args) == 0 {
		return failure{}
	}
	first, last := call.Args[0], call.Args[len(call.Args)-1]
	text, isString := first.Text()
	switch name := call.Func; {
	case (name == "eq" || name == "ne") && len(call.Args) == 2:
		return comparisonWithNil(chart, first, last)
	case name == "tpl" && len(call.Args) == 2 && lacksTemplate(last):
		return failure{"tpl.any-context", "cannot run tpl with a context that has no .Template", `pass $, or add "Template" $.Template to the dict`}
	case name == "hasKey" && first.Is("Chart"):
		return failure{chartIsMap, "cannot use .Chart as a map", "test the field itself"}
	case name == "genPrivateKey" && text == "ed25519":
		return failure{"key.ed25519", "returns an error text in place of an ed25519 key", "use ecdsa or rsa"}
	case name == "dig" && last.Is("Values") && last.Scope.Define == "":
		return failure{"", "dig cannot take .Values itself", "write .Values.AsMap"}
	case name == "slice" && isString:
		return failure{"", "Helm's slice cannot take a string", "use substr"}
	}
	return failure{}
}

func comparisonWithNil(chart *helm.Chart, a, b *gotmpl.Expr) failure {
	const fix = `write kindIs "invalid" VALUE`
	if a.IsNil() {
		a, b = b, a
	}
	if !b.IsNil() {
		return failure{}
	}
	if n := defaultOf(chart, a); a.Func == "dict" || a.Func == "list" || n != nil && n.Kind != yamldoc.Scalar {
		return failure{"compare.map-with-nil", "cannot compare a map or a list with nil", fix}
	}
	return failure{"compare.nil", "cannot compare a value with nil", fix}
}

// defaultOf returns the chart's default for an expression that is a path below .Values, or nil.
func defaultOf(chart *helm.Chart, e *gotmpl.Expr) *yamldoc.Node {
	if len(e.Path) < 2 || e.Path[0] != "Values" {
		return nil
	}
	return chart.DefaultValue(e.Path[1:]...)
}

// lacksTemplate reports whether a context is a literal, a value, or a dict whose keys are all literals.
func lacksTemplate(context *gotmpl.Expr) bool {
	if context.Func != "dict" {
		return context.Literal != nil || len(context.Path) > 0 && context.Path[0] == "Values" && context.Scope.Define == ""
	}
	for i := 0; i < len(context.Args); i += 2 {
		if key, isString := context.Args[i].Text(); !isString || key == "Template" {
			return false
		}
	}
	return !context.Bound
}
