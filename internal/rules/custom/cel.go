package custom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/crdindex"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/cel"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

const celGuide = "https://kubernetes.io/docs/reference/using-api/cel/"

var celInvalid = &rule.Rule{
	ID:      "cel-invalid",
	Summary: "A CEL expression that no API server compiles",
	Breaks: "The server parses and type-checks the rules of a CRD, the expressions of an admission policy and a webhook's match conditions. " +
		"It refuses the whole object for a syntax error, an unknown function, variable or field, or a result of the wrong type.",
	Fix: "Correct the expression. In a CRD, write a dash in a field's name as `__dash__`, a dot as `__dot__` and a slash as `__slash__`.",
	Limitations: "Only the first error of an expression shows. As on a server, `object` and `params` in a policy have no type, so their fields are not checked. " +
		"For a Kubernetes that is newer than the data, an unknown function is a warning.",
	Evidence: celGuide,
	Check:    withServer(checkCompiles),
}

var celUnsupported = &rule.Rule{
	ID:      "cel-unsupported",
	Summary: "A CEL function or syntax that a Kubernetes version lacks",
	Breaks: "The server refuses the whole CRD, policy or webhook configuration. It accepts a new CEL library one version after it first ships with it: " +
		"`isIP` is in the code of 1.30 and works from 1.31. Servers that are too old for CEL drop the rules and accept the CRD.",
	Fix:         "Write the expression without it, or require a newer Kubernetes.",
	Limitations: "It judges every expression as a new one. A server keeps accepting one that it has already stored, for one version back.",
	Evidence:    celGuide + "#cel-options-language-features-and-libraries",
	Check:       withServer(checkSupported),
}

var celCost = &rule.Rule{
	ID:      "cel-cost",
	Summary: "A CRD's CEL rule whose estimated cost is over the budget",
	Breaks: "The server estimates each rule's worst case from the schema's bounds, and takes a list or a string without bounds to fill a whole request. " +
		"It refuses the CRD if one rule, or all rules of a version together, are over the budget.",
	Fix: "Add `maxItems`, `maxProperties` and `maxLength` to what the rule reads, and to the lists and maps above it.",
	Limitations: "It estimates as current servers do, and knows that older ones ignore an enum and the `maxLength` of an int-or-string. " +
		"Their estimates differ in smaller ways too, so they may refuse a rule that passes here, and less than twice the budget is a warning for them.",
	Evidence: crdGuide + "#resource-use-by-validation-functions",
	Check:    withServer(checkCosts),
}

// compiledObject is an object with CEL in it, and what compiling that gave.
type compiledObject struct {
	document  source
	problems  []cel.Problem
	unchecked []*yamldoc.Node
}

// compileAll compiles the expressions of a set once, for all the rules that report on them.
func compileAll(set *artifact.Set) []compiledObject {
	return artifact.Shared(set, func(set *artifact.Set) []compiledObject {
		var compiler cel.Compiler
		all := inParallel(crdindex.Of(set).Own, func(d *crdindex.Definition) compiledObject {
			c := compiledObject{document: sourceOf(d.Object)}
			c.problems, c.unchecked = compiler.CheckCRD(d.CRD, c.document)
			return c
		})
		var admission []*artifact.Object
		for o := range set.Objects() {
			if cel.IsAdmission(o.APIVersion) {
				admission = append(admission, o)
			}
		}
		return append(all, inParallel(admission, func(o *artifact.Object) compiledObject {
			c := compiledObject{document: sourceOf(o)}
			c.problems, c.unchecked = cel.CheckAdmission(o.Node, c.document)
			return c
		})...)
	})
}

// findingFor points at the place in the expression. The compiler's words may quote it, so they are left out
// if a supplied value has a part in it.
func (c compiledObject) findingFor(problem cel.Problem) rule.Finding {
	d := c.document
	finding := rule.Finding{At: d.At(problem.At), Message: problem.Message, Fix: problem.Fix, Detail: "The API server refuses the object."}
	if problem.Index > 0 {
		finding.At = d.AtText(d.OffsetIn(problem.At, problem.Index), d.End(problem.At))
	}
	if (problem.Cause == cel.Invalid || problem.Cause == cel.UnknownFunction) && d.Origins(problem.At)&srcmap.Supplied != 0 {
		finding.Message = "it does not compile with the values that were given"
		finding.Fix = "correct the expression, or the values"
	}
	return finding
}

func checkCompiles(p *rule.Pass, server *matrix.Client) {
	for _, c := range compileAll(p.Set) {
		if len(c.unchecked) > 0 {
			p.NotChecked(c.document.File.Path, "some CEL expressions", "they depend on values that were not given")
		}
		for _, problem := range c.problems {
			if problem.Cause != cel.Invalid && problem.Cause != cel.UnknownFunction {
				continue
			}
			finding := c.findingFor(problem)
			finding.Message = "invalid CEL: " + finding.Message
			mayBeNewer := problem.Cause == cel.UnknownFunction && kube.BeyondData(server, p.Asked[kube.Client])
			finding.Possible = mayBeNewer || holdsTemplate(problem.At.Value) || onlyOlderAsked(p, server, problem.CertainWith)
			p.Report(refusal(p, server, problem.ReadBy, finding))
		}
	}
}

// onlyOlderAsked reports whether versions were asked for, and none has a capability. It is false for "".
func onlyOlderAsked(p *rule.Pass, server *matrix.Client, capability string) bool {
	asked := p.Asked[kube.Client]
	return capability != "" && len(asked) > 0 && !slices.ContainsFunc(asked, server.With(capability).Contains)
}

// holdsTemplate reports whether another tool may rewrite an expression before it is applied.
func holdsTemplate(expression string) bool {
	return strings.Contains(expression, "${") || strings.Contains(expression, "{{") || strings.Contains(expression, "$(")
}

// accepting returns the versions that take an object in spite of a problem.
func accepting(server *matrix.Client, problem cel.Problem) matrix.Set {
	versions := problem.Versions
	if problem.AcceptedBy != "" {
		versions = server.With(problem.AcceptedBy)
	}
	if problem.ReadBy != "" {
		versions = versions.Union(server.With(problem.ReadBy).Complement())
	}
	return versions
}

func checkSupported(p *rule.Pass, server *matrix.Client) {
	for _, c := range compileAll(p.Set) {
		for _, problem := range c.problems {
			works := accepting(server, problem)
			if problem.Cause != cel.Newer || works.Equal(matrix.All()) {
				continue
			}
			finding := c.findingFor(problem)
			finding.Need = &rule.Need{Client: server, Works: works}
			finding.Message = "does not have " + problem.Message
			finding.Fix = cmp.Or(problem.Fix, "write the expression without it, or require a newer Kubernetes")
			p.Report(finding)
		}
	}
}

func checkCosts(p *rule.Pass, server *matrix.Client) {
	for _, c := range compileAll(p.Set) {
		for _, problem := range c.problems {
			if problem.Cause != cel.TooCostly {
				continue
			}
			finding := c.findingFor(problem)
			finding.Possible = c.document.hasStandIns // one of them may be a bound
			if problem.CertainWith != "" && problem.AcceptedBy != "" || onlyOlderAsked(p, server, problem.CertainWith) {
				finding.Possible = true
			}
			if problem.AcceptedBy == "" {
				p.Report(refusal(p, server, problem.ReadBy, finding))
			} else if works := accepting(server, problem); !works.Equal(matrix.All()) {
				finding.Need = &rule.Need{Client: server, Works: works}
				finding.Message = "refuses this: " + finding.Message
				p.Report(finding)
			}
		}
	}
}
