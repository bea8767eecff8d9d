package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var upgradeTooFar = &rule.Rule{
	ID:          "upgrade-from-too-old",
	Summary:     "An upgrade from a release that is older than the new one's `upgradeFrom`",
	Breaks:      "Whatever the skipped release would have migrated. The maintainers say that this step does not work.",
	Fix:         "Upgrade to the release that `upgradeFrom` names first.",
	Limitations: "It needs the cluster, and the `compatibility.yaml` that the new release publishes. " + onlyCheck,
	Evidence:    recordSource,
	Check: func(p *rule.Pass) {
		for _, c := range componentsAfter(p.Set) {
			if row := c.Row(); c.Changes && !c.From.IsZero() && !row.Upgrades(c.From) {
				p.Report(rule.Finding{
					At:      artifact.AtPath(c.RecordPath),
					Message: fmt.Sprintf("%s %s can only replace %s or newer, and %s is installed", c.Name, c.Version.Text(), row.UpgradeFrom.Text(), c.From.Text()),
					Detail:  "Its maintainers say so in its record.", Fix: fmt.Sprintf("upgrade to %s first", row.UpgradeFrom.Text()),
				})
			}
		}
	},
}

var componentVersion = &rule.Rule{
	ID:      "component-version",
	Summary: "Another provider or chart in a version that a release's `compatibility.yaml` does not list",
	Breaks: "The release relies on something that an older version of the component lacks, which is an error. " +
		"A newer version, or none, may still work, and is a warning.",
	Fix:         "Upgrade the component in the same command or before it, or choose another release.",
	Limitations: "It needs a published record with `components`. Without the cluster it sees only what the command installs. " + onlyCheck,
	Evidence:    recordSource,
	Check: func(p *rule.Pass) {
		all := componentsAfter(p.Set)
		for _, c := range all {
			if row := c.Row(); row != nil {
				for _, need := range row.Components {
					checkComponent(p, c, need, all)
				}
			}
		}
	},
}

func checkComponent(p *rule.Pass, c record.Installed, need matrix.Requirement, all []record.Installed) {
	finding := rule.Finding{At: artifact.AtPath(c.RecordPath), Fix: fmt.Sprintf("use %s %s, or another release of %s", need.Client, need.Versions, c.Name)}
	needs := fmt.Sprintf("%s %s needs %s %s", c.Name, c.Version.Text(), need.Client, need.Versions)
	found := false
	for _, other := range all {
		if other.Name != need.Client {
			continue
		}
		found = true
		if record.Holds(need.Versions, other.Version) || !c.Changes && !other.Changes {
			continue
		}
		finding.Message = fmt.Sprintf("%s, and the cluster would have %s", needs, other.Version.Text())
		finding.Possible = !need.Versions.Minus(matrix.AtLeast(other.Version)).IsEmpty()
		finding.Detail = "That version is too old, by the release's own record."
		if finding.Possible {
			finding.Detail = "It may work, but the release's maintainers do not say so."
		}
		p.Report(finding)
	}
	switch {
	case found, !c.Changes:
	case capi.InstallOf(p.Set) != nil && capi.InstallOf(p.Set).CRDs == nil:
		p.NotChecked(c.RecordPath, "that "+needs, "the cluster was not read")
	default:
		finding.Message = needs + ", which is not installed"
		finding.Detail = "That does no harm if the component is optional, or was installed in another way."
		finding.Possible = true
		p.Report(finding)
	}
}

// componentsAfter returns the providers or charts that the cluster has once the command has run.
func componentsAfter(set *artifact.Set) []record.Installed {
	install := capi.InstallOf(set)
	if install == nil {
		return artifact.Setting[[]record.Installed](set)
	}
	var all []record.Installed
	add := func(c record.Installed, published *capi.Record) {
		if published != nil {
			c.Record, c.RecordPath = published.Record, published.Path
		}
		all = append(all, c)
	}
	for _, target := range install.Targets {
		c := record.Installed{Name: target.Label, Version: target.Version, Changes: true}
		if current := install.Current(target.Label, target.Namespace); install.Upgrade && current != nil {
			c.From = current.Version
		}
		add(c, target.Own)
	}
	for _, staying := range install.Installed {
		if install.Target(staying.Label) == nil && !staying.Version.IsZero() {
			add(record.Installed{Name: staying.Label, Version: staying.Version}, staying.Own)
		}
	}
	return all
}
