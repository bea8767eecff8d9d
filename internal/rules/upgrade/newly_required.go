package upgrade

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/rule"
)

var newlyRequired = &rule.Rule{
	ID:      "variable-newly-required",
	Summary: "A variable that a file now requires, and the previous release's did not",
	Breaks: "clusterctl stops when a required variable is unset, so the script or pipeline that worked with the previous release fails. " +
		"It is an error in a patch release, and otherwise a warning.",
	Fix: "Give the variable a default at its first use: `${NAME:=value}`, or `${NEW:=${OLD}}` for a new name. " +
		"Or hold the change for a minor release, and announce it with `compatctl notes`.",
	Limitations: "It skips new files and the variables that clusterctl fills in from its own arguments, such as the cluster's name. " +
		"It only warns of a variable that moved between a template and a ClusterClass, or if the previous file could not be expanded.",
	Evidence: "https://github.com/kubernetes-sigs/cluster-api-provider-azure/commit/013374ceeba4",
	Compares: true,
	Check:    checkNewlyRequired,
}

func checkNewlyRequired(p *rule.Pass) {
	for _, c := range p.Changes.Of(diff.VariableRequired) {
		finding := rule.Finding{
			At: c.At, Possible: !p.Patch || c.Doubtful, Message: c.Subject + " is newly required",
			Detail: fmt.Sprintf(`With the settings that were enough for %s, clusterctl stops with "value for variables … is not set".`, previousName(p)),
			Fix:    "give it a default at its first use, or announce it in the notes",
		}
		switch c.From {
		case "":
		case c.Subject:
			finding.Message += ": it has lost its default"
		default:
			finding.Message += ", in place of " + c.From
		}
		if !finding.Possible {
			finding.Fix = "give it a default at its first use, or hold the change for a minor release"
		}
		p.Report(finding)
	}
}
