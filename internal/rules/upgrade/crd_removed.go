package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var crdRemoved = &rule.Rule{
	ID:      "crd-removed",
	Summary: "A CRD that the previous release had, and this one does not",
	Breaks: "New installs refuse objects of the kind. After `clusterctl upgrade` the old ones stay, and nothing reconciles them; " +
		"a tool that prunes deletes the CRD and all of its objects.",
	Fix:         "Keep the CRD, or say in the notes what becomes of its objects.",
	Limitations: "It reports nothing if the name appears in a document that does not parse, or in a chart's template.",
	Evidence:    crdVersioning,
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: fmt.Sprintf("the CRD %s of %s is gone", c.Subject, previous),
			Detail:  "Its objects are left behind, or are deleted with it by a tool that prunes.",
			Fix:     "keep the CRD, or announce its removal in the notes",
		}
	}, diff.CRDRemoved),
}
