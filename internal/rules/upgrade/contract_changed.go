package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var contractChanged = &rule.Rule{
	ID:      "metadata-contract-changed",
	Summary: "A series whose contract is not what the previous release said",
	Breaks: "`clusterctl init` uses the metadata of the release that it installs, and `clusterctl upgrade` that of the newest. " +
		"When they disagree, the same version is accepted by one and refused or misjudged by the other.",
	Fix:         "Start a new series for a new contract. If the earlier entry was wrong, say so in the notes.",
	Limitations: "It cannot tell which of the two entries is right.",
	Evidence:    "https://github.com/kubernetes-sigs/cluster-api-provider-openstack/commit/1cd90cdcc257",
	Compares:    true,
	Check: warnOf(func(c diff.Change, previous string) rule.Finding {
		return rule.Finding{
			Message: fmt.Sprintf("the series %s has the contract %s, and had %s in %s", c.Subject, c.To, c.From, previous),
			Detail:  "Published releases of that series still state the other contract, so init and upgrade disagree about them.",
			Fix:     "start a new series for the new contract, or announce the correction in the notes",
		}
	}, diff.SeriesContractChanged),
}
