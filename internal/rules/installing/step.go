package installing

import (
	"fmt"
	"strconv"

	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var downgrade = &rule.Rule{
	ID:          "upgrade-downgrades",
	Summary:     "An upgrade to a version below the installed one",
	Breaks:      "Cluster API supports no downgrade, and clusterctl does not stop one. The older CRDs prune the fields that the newer release has written.",
	Fix:         "Name a version above the installed one. A step back within a series is only a warning.",
	Limitations: "It needs the cluster. " + onlyCheck,
	Evidence:    book,
	Check: eachStep(func(p pass, from *capi.Installed, to *capi.Target) {
		if to.Version.Compare(from.Version) < 0 {
			p.Report(rule.Finding{
				At: at(to), Possible: to.Version.SameSeries(from.Version),
				Message: fmt.Sprintf("%s would go down from %s to %s", to.Label, from.Version.Text(), to.Tag),
				Detail:  "Downgrades are not supported, and clusterctl does not stop one.", Fix: "name a version above the installed one",
			})
		}
	}),
}

var skippedMinors = &rule.Rule{
	ID:          "upgrade-skips-minors",
	Summary:     "An upgrade of the core or a kubeadm provider by more minor versions than are supported",
	Breaks:      "Later clients refuse the step, if the installed version is recent enough. Otherwise it goes ahead untested, and is a warning.",
	Fix:         "Upgrade in several steps.",
	Limitations: "It needs the cluster, and knows no limit for other providers. " + onlyCheck,
	Evidence:    source + "cluster/upgrader.go",
	Check: eachStep(func(p pass, from *capi.Installed, to *capi.Target) {
		text, _ := p.fact("upgrade.minors-documented")
		most, err := strconv.ParseUint(text, 10, 64)
		last := from.Version.Minor() + most
		if err != nil || !capi.IsOwnProvider(to.Label) || to.Version.Compare(from.Version) < 0 || to.Version.Minor() <= last {
			return
		}
		text, _ = p.fact("upgrade.minors-enforced-from")
		floor, err := matrix.ParseVersion(text)
		finding := rule.Finding{
			At: at(to), Message: fmt.Sprintf("%s would rise from %s to %s, by more than %d minor versions", to.Label, from.Version.Text(), to.Tag, most),
			Detail: "clusterctl refuses the step.", Fix: fmt.Sprintf("go no further than v%d.%d in one upgrade", to.Version.Major(), last),
		}
		if err != nil || from.Version.Compare(floor) < 0 {
			finding.Possible, finding.Detail = true, "clusterctl goes ahead, with a step that upstream does not test."
		}
		p.Report(finding)
	}),
}
