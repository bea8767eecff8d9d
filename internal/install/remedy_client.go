package install

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/install/clusterctl"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/matrix"
)

// clientTries bounds the search for another clusterctl. Each try may download a set of releases.
const clientTries = 5

// ruledOut returns the versions of clusterctl that some errors affect.
func ruledOut(faults []result.Finding) matrix.Set {
	var versions matrix.Set
	for _, f := range faults {
		if affected, err := matrix.ParseSet(f.Affects); err == nil && f.Client == capi.Clusterctl {
			versions = versions.Union(affected)
		}
	}
	return versions
}

// otherClients returns the versions of clusterctl that are worth a try: those that might take the same
// releases, and those that might choose others.
func (in *installer) otherClients(refused *attempt) (sameReleases, newReleases matrix.Set) {
	client, faults := in.request.Client, refused.faults()
	if affected := ruledOut(faults); !affected.IsEmpty() {
		sameReleases = client.Data.Known().Minus(affected)
	} else if slices.ContainsFunc(faults, func(f result.Finding) bool { return f.Client == kube.Client && f.File == artifact.ClusterPath }) {
		// An older clusterctl has a lower minimum Kubernetes version.
		i := slices.IndexFunc(refused.report.Clients, func(c result.Client) bool { return c.Name == capi.Clusterctl })
		compatible, _ := matrix.ParseSet(refused.report.Clients[i].Compatible)
		sameReleases = compatible.Minus(matrix.AtLeast(client.Version))
	}
	fixed := slices.DeleteFunc(slices.Clone(faults), func(f result.Finding) bool {
		return slices.ContainsFunc(refused.plan.Releases, func(r *clusterctl.Release) bool { return r.Latest && r.Holds(f.File) })
	})
	if len(fixed) < len(faults) {
		newReleases = versionsPickingOtherReleases(client).Minus(ruledOut(fixed))
	}
	return sameReleases, newReleases
}

// lowestClient finds the lowest clusterctl with which the same command works. Each candidate is tried from the start.
func (in *installer) lowestClient(ctx context.Context, refused *attempt, sameReleases, newReleases matrix.Set) result.Remedy {
	request := in.request
	data := request.Client.Data
	for range clientTries {
		v := data.Minimum(sameReleases.Union(newReleases))
		if v.IsZero() {
			break
		}
		request.Client.Version = v
		tried, err := in.try(ctx, request)
		if err == nil && tried.works() {
			return result.Remedy{Text: fmt.Sprintf("use clusterctl %s, the lowest that was found to work%s%s", v, tried.unsetSuffix(), tried.changesFrom(refused))}
		}
		sameReleases, newReleases = sameReleases.Minus(matrix.Exactly(v)), newReleases.Minus(matrix.Exactly(v))
		if err != nil {
			series, _ := matrix.ParseSet(fmt.Sprintf("%d.%d.x", v.Major(), v.Minor()))
			sameReleases = sameReleases.Minus(series)
		} else if narrower := sameReleases.Minus(ruledOut(tried.faults())); !data.Minimum(narrower).IsZero() {
			sameReleases = narrower
		}
	}
	return result.Remedy{Text: "no other clusterctl was found that makes this command work"}
}

// versionsPickingOtherReleases returns the later versions at which the rule for "latest" or the contract changes.
// Only those could pick other provider releases.
func versionsPickingOtherReleases(client clusterctl.Client) matrix.Set {
	var versions matrix.Set
	var changes []matrix.Set
	for _, name := range slices.Concat(client.Data.Capabilities("latest."), client.Data.Capabilities("native.")) {
		changes = append(changes, client.Data.With(name))
	}
	for _, fact := range client.Data.Facts("latest.candidates") {
		changes = append(changes, fact.Versions)
	}
	for _, change := range changes {
		if first := client.Data.Minimum(change.Intersect(matrix.AtLeast(client.Version))); !first.IsZero() && !change.Contains(client.Version) {
			versions = versions.Union(matrix.Exactly(first))
		}
	}
	return versions
}

func (a *attempt) changesFrom(refused *attempt) string {
	if a.versions() == refused.versions() {
		return ""
	}
	return "; it would install " + a.versions()
}
