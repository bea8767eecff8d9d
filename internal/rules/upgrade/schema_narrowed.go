package upgrade

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/rule"
)

var schemaNarrowed = &rule.Rule{
	ID:      "crd-schema-narrowed",
	Summary: "A served version of a CRD in which a field is removed, retyped or newly required, or an enum or bound is narrower",
	Breaks: "Manifests that were valid are refused, a removed field is dropped from them, and stored objects may fail their next update. " +
		"There is one warning for each CRD; `compatctl notes` lists more of the fields.",
	Fix:         "Make the change in a new API version, or announce it.",
	Limitations: "It does not compare patterns, formats, defaults or CEL rules, and cannot tell whether anyone used what is now refused.",
	Evidence:    "https://github.com/kubernetes/community/blob/master/contributors/devel/sig-architecture/api_changes.md",
	Compares:    true,
	Check:       checkSchemas,
}

const fieldsShown = 3

func checkSchemas(p *rule.Pass) {
	for _, group := range p.Changes.Fields().GroupBy(bySubject) {
		var shown []string
		for i, c := range group[:min(len(group), fieldsShown)] {
			shown = append(shown, c.Field+" "+c.FieldPredicate())
			if i == 0 || c.Version != group[i-1].Version {
				shown[i] = "in " + c.Version + ", " + shown[i]
			}
		}
		if more := len(group) - len(shown); more > 0 {
			shown = append(shown, fmt.Sprintf("and %d more", more))
		}
		p.Report(rule.Finding{
			At: group[0].At, Possible: true, Message: fmt.Sprintf("%s accepts less: %s", group[0].Subject, strings.Join(shown, "; ")),
			Detail: fmt.Sprintf("Objects that were valid in %s may be refused, or lose a field.", previousName(p)),
			Fix:    "make the change in a new API version, or announce it in the notes",
		})
	}
}
