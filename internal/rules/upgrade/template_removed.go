package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var templateRemoved = &rule.Rule{
	ID:          "template-removed",
	Summary:     "A cluster template or ClusterClass file that is gone",
	Breaks:      "`clusterctl generate cluster` finds a flavor and its class by file name, and fails for everyone who used this one.",
	Fix:         "Ship the file again; often the build has just left it out. Or name its successor in the notes.",
	Limitations: "It needs the whole release, not one file of it. A renamed template counts as removed, as it does for its users.",
	Evidence:    providerContract,
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: fmt.Sprintf("%s had %s, and this release does not", previous, c.Subject),
			Detail:  "clusterctl generate cluster fails for those who use it.",
			Fix:     "ship the file, or announce its removal in the notes",
		}
	}, diff.TemplateRemoved),
}
