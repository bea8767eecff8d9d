package installing

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
)

var latestPrerelease = &rule.Rule{
	ID:          "latest-prerelease",
	Summary:     "A provider whose \"latest\" is a pre-release",
	Breaks:      "Early clusterctl versions take the highest tag of any kind. Later ones take a pre-release if the series that they want has no final release.",
	Fix:         "Pin the version, even if it is that pre-release.",
	Limitations: "It goes by the tag, as clusterctl does, and not by GitHub's checkbox. " + onlyCheck,
	Evidence:    source + "repository/repository_versions.go",
	Check: eachTarget(func(p pass, target *capi.Target) {
		if target.Latest && target.Prerelease {
			p.Report(rule.Finding{
				At: at(target), Possible: true, Message: fmt.Sprintf("the latest release of %s is the pre-release %s", target.Label, target.Tag),
				Detail: "clusterctl installs it without a warning.", Fix: "pin the version that you want, as NAME:VERSION",
			})
		}
	}),
}

var latestBroken = &rule.Rule{
	ID:      "latest-broken",
	Summary: "A broken newest release, which blocks installing older ones",
	Breaks: "clusterctl resolves a URL that says `latest` even when the version is pinned, and an upgrade reads the metadata of the highest tag. " +
		"So a newest release without `metadata.yaml`, or whose metadata points to a series that has no release, blocks installs of older ones.",
	Fix:         "Write the version in place of `latest` in the provider's URL, in clusterctl's config file, and tell the maintainers.",
	Limitations: "It sees releases, and clusterctl may also see tags without one, through the Go module proxy. " + onlyCheck,
	Evidence:    source + "repository/repository_versions.go",
	Check: forClusterctl(func(p pass) {
		for _, obstacle := range p.Obstacles {
			finding := rule.Finding{
				At: artifact.AtPath(obstacle.Path), Possible: !obstacle.Certain, Message: obstacle.Cause,
				Detail: "clusterctl reads that release first, even for a pinned version, and can stop there.",
				Fix:    "write a version in place of latest in the provider's URL, in clusterctl's config file",
			}
			if p.Upgrade {
				finding.Detail, finding.Fix = "clusterctl stops before it changes a provider.", "put a corrected metadata.yaml for that release into the overrides folder"
			}
			p.Report(finding)
		}
	}),
}
