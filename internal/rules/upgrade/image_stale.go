package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var imageStale = &rule.Rule{
	ID:      "image-tag-stale",
	Summary: "A manager image that still has the previous release's tag",
	Breaks:  "The upgrade succeeds and runs the old controller: users get none of the fixes, and new flags or CRDs may crash it.",
	Fix:     "Set the image's tag from the release's version when the components are built.",
	Limitations: "It looks at the container named `manager`, or a Deployment's only one, and at tags that are versions: " +
		"not `latest`, a branch or a variable. It asks no registry whether the image exists.",
	Evidence: providerContract,
	Compares: true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: fmt.Sprintf("the image of %s still has the tag %s", c.Subject, c.From),
			Detail:  fmt.Sprintf("Those who upgrade keep running the controller of %s.", previous),
			Fix:     "build the components with this release's tag",
		}
	}, diff.ImageStale),
}
