package custom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/crdindex"
	"github.com/compatctl/compatctl/internal/kube/cel"
	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/rules/kubernetes"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

const needsCRD = "It needs the CRD, among the files or under `--crds`. "

var versionNotServed = &rule.Rule{
	ID:          "resource-version-not-served",
	Summary:     "A custom resource in a version that its CRD does not serve",
	Breaks:      "The API server answers `no matches for kind`. Objects before it in the file have been applied by then.",
	Fix:         "Write the object for a version that the CRD serves. Its fields may differ there.",
	Limitations: needsCRD + "It is enough that one CRD of that kind serves the version.",
	Evidence:    crdGuide,
	Check:       withServer(checkServed),
}

var fieldUnknown = &rule.Rule{
	ID:      "resource-field-unknown",
	Summary: "A field of a custom resource that its CRD does not have",
	Breaks: "The API server drops the field, so the setting has no effect. A client that asks for strict validation, as kubectl does, " +
		"or that uses server-side apply, has the whole object refused.",
	Fix:         "Correct the field's name or its indentation, or remove it.",
	Limitations: needsCRD + "It is an error only if the client that applies the files is known to be strict: name it with `--client`.",
	Evidence:    crdGuide + "#field-pruning",
	Check:       withServer(checkUnknownFields),
}

var valueInvalid = &rule.Rule{
	ID:      "resource-value-invalid",
	Summary: "A value of a custom resource that its CRD's schema refuses",
	Breaks:  "The API server refuses an object with a value outside an enum, a bound, a pattern or a format, with a repeated list key, or without a required field.",
	Fix:     "Correct the marked value.",
	Limitations: needsCRD + "A mutating webhook runs first and may fill the object in. So a missing field, an empty value and a failed `anyOf` or `oneOf` are warnings. " +
		"A variable without a value never fails. `field-type` reports a value of the wrong type.",
	Evidence: crdGuide + "#validation",
	Check:    withServer(checkValues),
}

var ruleFailed = &rule.Rule{
	ID:      "resource-rule-failed",
	Summary: "A custom resource that fails a CEL rule of its CRD",
	Breaks:  "The API server refuses the object, with the rule's message.",
	Fix:     "Do what the rule's message says.",
	Limitations: needsCRD + "It is a warning, since a mutating webhook may change the object first. " +
		"Rules that call the rarer of Kubernetes' own functions, such as `semver`, are listed as not checked.",
	Evidence: crdGuide + "#validation-rules",
	Check:    withServer(checkRules),
}

func checkServed(p *rule.Pass, _ *matrix.Client) {
	index := crdindex.Of(p.Set)
	for o := range p.Set.Objects() {
		definitions, served := index.For(o)
		if served || len(definitions) == 0 || o.Document.HasDummyValue(o.Node.Get("apiVersion")) {
			continue
		}
		var names []string
		isKnown := true
		for _, d := range definitions {
			for _, v := range d.Versions {
				isKnown = isKnown && v.Name != nil && !d.Object.Document.HasDummyValue(v.Name)
				if v.Served {
					names = append(names, d.Object.Document.Show(v.Name))
				}
			}
		}
		if !isKnown {
			p.NotChecked(o.Document.File.Path, "the objects of the kind "+o.Show("kind"), "the versions of its CRD are not known")
			continue
		}
		slices.Sort(names)
		p.Report(rule.Finding{
			At: o.At("apiVersion"), Possible: sourceOf(o).mayBeReplaced(o.Node.Get("apiVersion")),
			Message: fmt.Sprintf("the CRD of %s does not serve %s: it serves %s", o.Show("kind"), o.Show("apiVersion"), cmp.Or(strings.Join(slices.Compact(names), ", "), "no version")),
			Detail:  `The API server refuses the object with "no matches for kind".`, Fix: "write the object for a version that is served",
		})
	}
}

// resource is a custom resource whose CRD is known, and what its schema says about it.
type resource struct {
	*artifact.Object

	definitions []*crdindex.Definition
	problems    []crds.Problem // those that all the definitions have
}

func validateAll(set *artifact.Set) []resource {
	return artifact.Shared(set, func(set *artifact.Set) []resource {
		var all []resource
		index := crdindex.Of(set)
		for o := range set.Objects() {
			if definitions, served := index.For(o); served {
				all = append(all, resource{Object: o, definitions: definitions})
			}
		}
		return inParallel(all, func(r resource) resource {
			r.problems = commonTo(r.definitions, func(d *crdindex.Definition) []crds.Problem {
				return d.Validate(d.VersionOf(r.Object), r.Node, sourceOf(r.Object), sourceOf(d.Object))
			}, func(p crds.Problem) *yamldoc.Node { return p.At })
			return r
		})
	})
}

// commonTo returns what the first definition finds at the nodes where every other one finds something too.
// Any of them may be the one that is installed.
func commonTo[T any](definitions []*crdindex.Definition, find func(*crdindex.Definition) []T, at func(T) *yamldoc.Node) []T {
	found := find(definitions[0])
	for _, d := range definitions[1:] {
		if len(found) == 0 {
			break
		}
		also := map[*yamldoc.Node]bool{}
		for _, each := range find(d) {
			also[at(each)] = true
		}
		found = slices.DeleteFunc(found, func(each T) bool { return !also[at(each)] })
	}
	return found
}

func checkUnknownFields(p *rule.Pass, server *matrix.Client) {
	strictClient := kubernetes.StrictClient(p, server)
	for _, r := range validateAll(p.Set) {
		for _, problem := range r.problems {
			if problem.Cause != crds.UnknownField || strings.HasPrefix(problem.At.Value, "$") { // $patch and the like are directives
				continue
			}
			finding := rule.Finding{
				At: r.Document.At(problem.At), Possible: true, Message: problem.Message + " of " + r.Show("kind"), Fix: problem.Fix,
				Detail: "The API server drops the field. With kubectl's validation or server-side apply it refuses the object.",
			}
			if client := strictClient(r.Object); client != "" && r.hasCertainCRD(p.Set) && !problem.IsNull && !sourceOf(r.Object).hasStandIns {
				finding.Possible = false
				finding.Detail = client + " refuses the object."
			}
			p.Report(finding)
		}
	}
}

// hasCertainCRD reports whether the CRD is the one that the cluster will have: it comes with the resource, or was
// given for that purpose. One that merely lies elsewhere in a repository may be an older copy.
func (r resource) hasCertainCRD(set *artifact.Set) bool {
	d := r.definitions[0]
	return d.Object.Document.File.Unit == r.Document.File.Unit || !slices.Contains(crdindex.Of(set).Own, d)
}

func checkValues(p *rule.Pass, server *matrix.Client) {
	for _, r := range validateAll(p.Set) {
		document := sourceOf(r.Object)
		for _, problem := range r.problems {
			finding := rule.Finding{
				At: document.At(problem.At), Message: problem.Message, Fix: problem.Fix, Detail: "The API server refuses the object.",
				Possible: document.mayBeReplaced(problem.At),
			}
			if problem.Cause == crds.UnknownField || problem.Cause == crds.WrongType {
				continue
			}
			if problem.Cause != crds.BadValue || isEmpty(problem.At) {
				finding.Possible = true
				finding.Detail = "The API server refuses the object, unless a mutating webhook fills it in first."
			}
			p.Report(refusal(p, server, problem.RefusedBy, finding))
		}
	}
}

// isEmpty reports whether a value is one that a webhook written in Go cannot tell from an absent one.
func isEmpty(n *yamldoc.Node) bool {
	number, isNumber := n.Float()
	return n.Len() == 0 && n.Text() == "" || isNumber && number == 0
}

func checkRules(p *rule.Pass, server *matrix.Client) {
	type outcome struct {
		violations []cel.Violation
		skipped    int
	}
	resources := validateAll(p.Set)
	outcomes := inParallel(resources, func(r resource) (o outcome) {
		document := sourceOf(r.Object)
		unknown := func(n *yamldoc.Node) bool { return document.HasDummyValue(n) || document.mayBeReplaced(n) }
		o.violations = commonTo(r.definitions, func(d *crdindex.Definition) []cel.Violation {
			violations, skipped := cel.Validate(d.VersionOf(r.Object), r.Node, unknown)
			o.skipped += skipped
			return violations
		}, func(v cel.Violation) *yamldoc.Node { return v.Node })
		return o
	})
	var skippedKinds []string
	for i, r := range resources {
		if outcomes[i].skipped > 0 {
			skippedKinds = append(skippedKinds, r.Show("kind"))
		}
		crd := r.definitions[0].Object.Document
		for _, v := range outcomes[i].violations {
			if crd.HasDummyValue(v.Rule) {
				continue
			}
			p.Report(refusal(p, server, crds.ChecksRules, rule.Finding{
				At: r.Document.At(v.Node), Possible: true,
				Message: fmt.Sprintf("%s fails a rule of its CRD: %s", v.Path.Text("the object", r.Document.Show), crd.Show(cmp.Or(v.Message, v.Rule))),
				Detail:  "The API server refuses the object, unless a mutating webhook changes it first.", Fix: "change the object so that the rule holds",
			}))
		}
	}
	if len(skippedKinds) > 0 {
		slices.Sort(skippedKinds)
		p.NotChecked(p.Set.Source, "some CEL rules on "+strings.Join(slices.Compact(skippedKinds), ", "), "they call functions that only an API server has")
	}
}
