package installing

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/project/record"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var withdrawn = &rule.Rule{
	ID:          "release-withdrawn",
	Summary:     "A release that its maintainers have withdrawn",
	Breaks:      "Whatever the maintainers give as the reason. clusterctl knows nothing of it, and installs the release.",
	Fix:         "Pin another release.",
	Limitations: "It reads the `compatibility.yaml` of the release itself and of the provider's newest one. " + onlyCheck,
	Evidence:    recordSource,
	Check: eachTarget(func(p pass, target *capi.Target) {
		for _, published := range append([]*capi.Record{target.Own}, target.Newest...) {
			if row := rowIn(published, target); row != nil && row.Withdrawn != "" {
				p.Report(rule.Finding{
					At: at(target), Message: fmt.Sprintf("%s %s was withdrawn: %s", target.Label, target.Tag, row.Withdrawn),
					Detail: fmt.Sprintf("Its maintainers say so in %s.", published.Path), Fix: "pin another release",
				})
				return
			}
		}
	}),
}

var recordExcludes = &rule.Rule{
	ID:      "record-excludes-client",
	Summary: "A client version that the release's `compatibility.yaml` lists as not compatible",
	Breaks:  "The maintainers' gate found a fault, perhaps with facts that this compatctl lacks. A record only narrows what `check` finds by itself.",
	Fix:     "Use a version that the record lists, or another release.",
	Limitations: "It is only a warning if the record blames files that are not installed, such as cluster templates, " +
		"or if the installed files are not the recorded ones. " + onlyCheck,
	Evidence: recordSource,
	Check: eachRecorded(func(p pass, target *capi.Target, client *matrix.Client, entry *record.Client) {
		outside, found := firstOutside(p.Asked[client.Name()], client, entry.Compatible)
		if !found {
			return
		}
		finding := rule.Finding{
			At: artifact.AtPath(target.Own.Path), Need: &rule.Need{Client: client, Works: entry.Compatible},
			Message: fmt.Sprintf("cannot take %s %s, by its own record", target.Label, target.Tag),
			Fix:     fmt.Sprintf("use %s %s, or another release", client.Name(), entry.Compatible),
		}
		if entry.Compatible.IsEmpty() {
			finding.Fix = "pin another release"
		}
		causes := slices.DeleteFunc(slices.Clone(entry.Bounds), func(b record.Bound) bool { return !b.Excludes.Contains(outside) })
		if len(causes) > 0 {
			installed := slices.IndexFunc(causes, func(b record.Bound) bool { return b.File == "" || target.Digests[b.File] != "" })
			cause := causes[max(0, installed)]
			finding.Possible, finding.Detail = installed < 0, fmt.Sprintf("The record blames %s: %s.", cause.File, cause.Message)
		}
		if slices.ContainsFunc(rowIn(target.Own, target).Files, func(f record.File) bool { return target.Digests[f.Name] != "" && target.Digests[f.Name] != f.SHA256 }) {
			finding.Possible, finding.Detail = true, "The files are not the ones that were recorded, so this may no longer hold."
		}
		p.Report(finding)
	}),
}

var notPromised = &rule.Rule{
	ID:          "client-not-promised",
	Summary:     "A client version outside what a `compatibility.yaml` promises for the release",
	Breaks:      "Nothing that is known: the files suit the version, but the maintainers do not support it.",
	Fix:         "Use a version that is promised, or another release.",
	Limitations: "It needs a published record with a promise: that of the provider's newest release, or else the release's own. " + onlyCheck,
	Evidence:    recordSource,
	Check: eachTarget(func(p pass, target *capi.Target) {
		for _, client := range p.Set.Clients {
			checkPromise(p, target, client)
		}
	}),
}

// checkPromise goes by the newest record that promises anything, since maintainers may promise after they release.
func checkPromise(p pass, target *capi.Target, client *matrix.Client) {
	asked := p.Asked[client.Name()]
	if own := rowIn(target.Own, target).Client(client.Name()); own != nil {
		if _, excluded := firstOutside(asked, client, own.Compatible); excluded {
			return // record-excludes-client says more
		}
	}
	for _, published := range append(slices.Clip(target.Newest), target.Own) {
		entry := rowIn(published, target).Client(client.Name())
		if entry == nil || entry.Promised.IsEmpty() {
			continue
		}
		if outside, found := firstOutside(asked, nil, entry.Promised); found {
			p.Report(rule.Finding{
				At: artifact.AtPath(published.Path), Possible: true,
				Message: fmt.Sprintf("%s %s promises %s %s, and not %s", target.Label, target.Tag, client.Name(), entry.Promised, outside),
				Detail:  "It may work, but its maintainers do not say so.", Fix: "use a version that is promised, or another release",
			})
		}
		return
	}
}

func rowIn(published *capi.Record, target *capi.Target) *record.Release {
	if published == nil {
		return nil
	}
	return published.Find(target.Version)
}

// eachRecorded makes a check that runs for what a release's own record says of each client of this run.
func eachRecorded(check func(pass, *capi.Target, *matrix.Client, *record.Client)) func(*rule.Pass) {
	return eachTarget(func(p pass, target *capi.Target) {
		for _, client := range p.Set.Clients {
			if entry := rowIn(target.Own, target).Client(client.Name()); entry != nil {
				check(p, target, client, entry)
			}
		}
	})
}

// firstOutside returns the first version that is not in the set. A record lists final releases, so a pre-release
// counts as its final release. If client is given, a version newer than its data counts as the newest known.
func firstOutside(versions []matrix.Version, client *matrix.Client, set matrix.Set) (matrix.Version, bool) {
	for _, v := range versions {
		final, _ := matrix.ParseVersion(fmt.Sprintf("%d.%d.%d", v.Major(), v.Minor(), v.Patch()))
		if client != nil {
			final = client.JudgedAs(final)
		}
		if !set.Contains(final) && !set.Contains(v) {
			return final, true
		}
	}
	return matrix.Version{}, false
}
