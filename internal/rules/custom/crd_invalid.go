package custom

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/crdindex"
	"github.com/compatctl/compatctl/internal/kube/cel"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var crdInvalid = &rule.Rule{
	ID:      "crd-invalid",
	Summary: "A CustomResourceDefinition that the API server refuses",
	Breaks: "The server refuses a CRD whose schema is not structural, has a pattern that Go cannot compile, a default that does not fit, " +
		"a list type without keys, or a keyword such as `$ref` or `uniqueItems`. It also checks the names, the versions, the printer columns, " +
		"the subresources and the conversion webhook. No object of the kind can be created afterwards.",
	Fix: "Correct the marked line. Every field needs a `type`, and `anyOf`, `oneOf`, `allOf` and `not` may only restrict values.",
	Limitations: "It judges the CRD as a new one: a server tolerates some faults in the update of a CRD that already has them. " +
		"A document with neither `group` nor `names` is taken for a patch, and listed as not checked.",
	Evidence: crdGuide + "#specifying-a-structural-schema",
	Check:    withServer(checkCRDs),
}

// isPatch reports whether a CRD is only a part of one, as kubebuilder's patches are.
func isPatch(d *crdindex.Definition) bool {
	spec := d.Node.Get("spec")
	return spec.Get("group") == nil && spec.Get("names") == nil
}

// problemsOfCRDs returns the problems of each of a set's own CRDs.
func problemsOfCRDs(set *artifact.Set) [][]crds.Problem {
	return artifact.Shared(set, func(set *artifact.Set) [][]crds.Problem {
		return inParallel(crdindex.Of(set).Own, func(d *crdindex.Definition) []crds.Problem { return d.Check(sourceOf(d.Object)) })
	})
}

func checkCRDs(p *rule.Pass, server *matrix.Client) {
	problems := problemsOfCRDs(p.Set)
	for i, d := range crdindex.Of(p.Set).Own {
		document := sourceOf(d.Object)
		if isPatch(d) {
			p.NotChecked(document.File.Path, "a CRD without group and names", "it looks like a patch")
			continue
		}
		for _, problem := range problems[i] {
			p.Report(refusal(p, server, problem.RefusedBy, rule.Finding{
				At: document.At(problem.At), Message: problem.Message, Fix: problem.Fix, Detail: "The API server refuses the CRD.",
				// What is missing may be in the real value behind a stand-in.
				Possible: problem.Cause == crds.Missing && document.hasStandIns || document.mayBeReplaced(problem.At),
			}))
		}
	}
	for _, c := range compileAll(p.Set) {
		for _, problem := range c.problems {
			if problem.Cause == cel.BadDefault {
				p.Report(refusal(p, server, problem.ReadBy, c.findingFor(problem)))
			}
		}
	}
}
