package upgrade

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

const apiChanges = "https://github.com/kubernetes/community/blob/master/contributors/devel/sig-architecture/api_changes.md"

var schemaNarrowed = &rule.Rule{
	ID:      "crd-schema-narrowed",
	Summary: "A served version of a CRD that accepts less than it did",
	Breaks: "A field is removed, retyped, newly required or no longer nullable; it has a narrower enum or bound, or a new pattern, format, " +
		"list type or CEL rule; or unknown fields are no longer kept. Manifests that were valid are refused or lose a field, and stored objects " +
		"may fail their next update. There is one warning for each CRD; `compatctl notes` lists more of the fields.",
	Fix:         "Make the change in a new API version, or announce it.",
	Limitations: "It cannot tell whether a changed pattern or rule accepts more or less, nor whether anyone used what is now refused.",
	Evidence:    apiChanges,
	Compares:    true,
	Check: func(p *rule.Pass) {
		reportByCRD(p, p.Changes.Fields(), "accepts less", fmt.Sprintf("Objects that were valid in %s may be refused, or lose a field.", previousName(p)))
	},
}

var behaviourChanged = &rule.Rule{
	ID:      "crd-behaviour-changed",
	Summary: "A CRD whose objects are defaulted, merged, converted or served differently",
	Breaks: "Nothing is refused, and the same manifests mean something else. A new default also applies to stored objects when they are read; " +
		"a list or map type changes what server-side apply keeps; and a conversion strategy, subresource or short name changes what clients get.",
	Fix:         "Make the change in a new API version, or announce it.",
	Limitations: "It does not compare the address of a conversion webhook or the printer columns.",
	Evidence:    apiChanges,
	Compares:    true,
	Check: func(p *rule.Pass) {
		reportByCRD(p, p.Changes.Of(diff.BehaviourChanged), "behaves differently", "Objects that exist, or the programs that use them, may change their meaning.")
	},
}

var changeUnclassified = &rule.Rule{
	ID:          "crd-change-unclassified",
	Summary:     "A change to a CRD that no other rule understands",
	Breaks:      "Perhaps nothing. A changed `oneOf`, `anyOf`, `allOf` or `not`, or a keyword that compatctl does not know, may refuse objects that were valid.",
	Fix:         "Review the change, and waive the warning if it accepts all that it did.",
	Limitations: "It skips descriptions, titles and examples.",
	Evidence:    "https://github.com/kubernetes-sigs/crdify",
	Compares:    true,
	Check: func(p *rule.Pass) {
		reportByCRD(p, p.Changes.Of(diff.NotUnderstood), "has a change that needs a review", "compatctl cannot tell whether objects that were valid still are.")
	},
}

// reportByCRD gives one warning for each CRD, with all its changes.
func reportByCRD(p *rule.Pass, changes diff.List, verdict, detail string) {
	for _, group := range changes.GroupBy(bySubject) {
		var shown []string
		for i, c := range group {
			text := c.Field + " " + c.FieldPredicate()
			if c.Version != "" && (i == 0 || c.Version != group[i-1].Version) {
				text = "in " + c.Version + ", " + text
			}
			shown = append(shown, text)
		}
		report(p, group[0], rule.Finding{
			Possible: true, Message: fmt.Sprintf("%s %s: %s", group[0].Subject, verdict, strings.Join(shown, "; ")), Detail: detail,
			Fix: advise(p, "make the change in a new API version, or announce it in the notes", "check your objects of that kind against the new CRD"),
		})
	}
}
