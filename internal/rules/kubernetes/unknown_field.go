package kubernetes

import (
	"cmp"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/kube/validation"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var unknownField = &rule.Rule{
	ID:      "field-unknown",
	Summary: "A field that no Kubernetes version has in that place, from a typo or a wrong indentation",
	Breaks: "kubectl, Helm 4, Flux and every other user of server-side apply refuse the object, and so does Helm 3 before Kubernetes 1.25. " +
		"With other clients the API server drops the field, and the setting has no effect.",
	Fix: "Correct the name, or move the field. The finding names a field with nearly that name, or the place nearby that has it.",
	Limitations: "It is an error only if the client that applies the files is known to refuse the object: name it with `--client`. " +
		"For versions newer than the data it is a warning. Of a custom resource it reads only the `metadata`.",
	Evidence: "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		appliers := newAppliers(p, server)
		for _, v := range verdicts(p.Set) {
			by := appliers.of(v.Object)
			// Lines that are not known may move a field elsewhere, and a loose custom kind may be a program's own configuration.
			if v.incomplete || v.custom && by.loose {
				continue
			}
			for _, field := range v.Unknown {
				if !isDirective(field) {
					p.Report(unknownFieldFinding(p, server, v, field, by))
				}
			}
		}
	}),
}

// isDirective reports whether a key speaks to a tool that takes it out: a patch's $patch, or the section that SOPS adds.
func isDirective(field validation.UnknownField) bool {
	return strings.HasPrefix(field.Key.Value, "$") && !strings.Contains(field.Parent, "openAPIV3Schema") || field.Parent == "" && field.Key.Value == "sops"
}

func unknownFieldFinding(p *rule.Pass, server *matrix.Client, v *verdict, field validation.UnknownField, by applier) rule.Finding {
	place := cmp.Or(field.Parent, v.Show("kind"))
	finding := rule.Finding{
		At: v.Document.At(field.Key), Message: place + " has no field " + v.Document.Show(field.Key), Possible: true,
		Detail: "kubectl, Helm 4 and server-side apply refuse the object. With other clients the server drops the field.",
		Fix:    "remove the field, or check its name and indentation",
	}
	switch {
	case field.Meant != "":
		finding.Fix = "write " + field.Meant
	case field.BelongsIn != "":
		finding.Fix = "move it to " + field.BelongsIn
	}
	switch {
	case field.Unseen:
		finding.Detail = "The server drops the field."
	case field.Value.Type() == yamldoc.Null || beyondData(p, server) || !isValidated(v, by):
	case by.refuses == table.All:
		finding.Possible, finding.Detail = false, by.name+" refuses the object."
	case by.refuses&askedMinors(p, server) != 0:
		finding.Possible, finding.Detail = false, by.name+" refuses the object. With later servers the field may only be dropped."
		finding.Need, finding.Message = needWithout(server, by.refuses), "does not have the field "+v.Document.Show(field.Key)+" in "+place
	}
	return finding
}
