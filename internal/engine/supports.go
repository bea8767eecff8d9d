package engine

import (
	"cmp"
	"fmt"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/matrix"
)

const (
	askedByPolicy  = "`supports` in compatctl.yaml"
	versionUnknown = "the release's version is unknown; give it with --release"
)

// askPolicy adds the policy file's promises for a release, for the clients that nobody has asked about.
func (r *Run) askPolicy(release matrix.Version) error {
	promised, _ := r.request.Policy.Supports(release)
	if err := r.ask(promised, askedByPolicy); err != nil {
		return fmt.Errorf("%s: %w", r.request.Policy.Path(), err)
	}
	for name, p := range r.promises {
		if p.source == askedByPolicy {
			p.reason, p.remedy = fmt.Sprintf("%s promises %s %s.", r.request.Policy.Path(), name, rangeText(p.set)), raisePromise
			r.promises[name] = p
		}
	}
	return nil
}

func (r *Run) promisedByPolicy() []string {
	var clients []string
	for name, p := range r.promises {
		if p.source == askedByPolicy {
			clients = append(clients, name)
		}
	}
	return clients
}

// describePolicy says what of the policy file a gate could not use.
func (r *Run) describePolicy(report *result.Report) {
	report.Policy = r.request.Policy.Path()
	if !r.request.Gate {
		return
	}
	release := r.Set.Version
	needs := r.request.Policy.Prerequisites(release)
	switch promised, others := r.request.Policy.Supports(release); {
	case others && release.IsZero():
		report.NotChecked = append(report.NotChecked, result.Unchecked{File: r.request.Policy.Path(), What: "the promises in supports", Reason: versionUnknown})
	case others && len(promised) == 0 && len(needs.Components) == 0 && needs.UpgradeFrom.IsZero():
		report.Notices = append(report.Notices, fmt.Sprintf("no entry of supports in %s covers %s", r.request.Policy.Path(), release.Text()))
	}
	if reason := r.request.Policy.Withdrawn(release); reason != "" {
		report.Notices = append(report.Notices, fmt.Sprintf("%s lists %s as withdrawn: %s", r.request.Policy.Path(), release.Text(), reason))
	}
	if r.Previous == nil {
		reason := cmp.Or(r.request.NoPrevious, "no previous release was given")
		report.NotChecked = append(report.NotChecked, result.Unchecked{What: "the comparison with the previous release", Reason: reason})
	}
}
