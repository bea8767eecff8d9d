package kops

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/text/phrase"
	"github.com/compatctl/compatctl/matrix"
)

var unsupportedKubernetes = &rule.Rule{
	ID:      "kops-kubernetes-window",
	Summary: "A Kubernetes version that the requested kops does not support",
	Breaks:  "`kops update cluster` stops if the cluster's Kubernetes is of a later minor than kops itself, or older than the oldest that it supports.",
	Fix:     "Ask for a Kubernetes version in the supported range of that kops.",
	Limitations: "It runs only when versions of both kops and Kubernetes are requested. With several of each, every version must work with at least one version of the other. " +
		"Old releases of kops do not check the Kubernetes version.",
	Evidence: source + "upup/pkg/fi/cloudup/apply_cluster.go",
	Check:    checkSupportedRange,
}

// supportedRange is the range of Kubernetes versions for which some versions of kops build a cluster.
type supportedRange struct{ kops, kubernetes matrix.Set }

func supportedRanges(client *matrix.Client) []supportedRange {
	var all []supportedRange
	for _, fact := range client.Facts("kubernetes.window") {
		if versions, err := matrix.ParseSet(fact.Value); err == nil {
			all = append(all, supportedRange{fact.Versions, versions})
		}
	}
	return all
}

// supportedByAny returns the Kubernetes versions that at least one of the given kops versions supports.
func supportedByAny(all []supportedRange, kops []matrix.Version) matrix.Set {
	var supported matrix.Set
	for _, v := range kops {
		i := slices.IndexFunc(all, func(r supportedRange) bool { return r.kops.Contains(v) })
		if i < 0 {
			return matrix.All()
		}
		supported = supported.Union(all[i].kubernetes)
	}
	return supported
}

// checkSupportedRange requires that each requested version of kops works with at least one requested version of
// Kubernetes, and the reverse. Requiring every pair to work would fail for any two wide ranges.
func checkSupportedRange(p *rule.Pass) {
	client := p.Set.Client(kops.Client)
	asked := p.Asked[kops.Client]
	servers := p.Asked[kube.Client]
	if len(asked) == 0 || len(servers) == 0 {
		return
	}
	all := supportedRanges(client)
	supported := supportedByAny(all, asked)
	// A range that reaches the newest kops takes in later ones, which will support a later Kubernetes.
	if newest := client.Newest(); len(asked) > 1 && asked[len(asked)-1].Compare(newest) >= 0 {
		supported = supported.Union(matrix.AtLeast(p.Set.Client(kube.Client).Minimum(supportedByAny(all, []matrix.Version{newest}))))
	}
	for _, r := range all {
		refused := slices.DeleteFunc(slices.Clone(servers), r.kubernetes.Contains)
		if len(refused) < len(servers) {
			refused = slices.DeleteFunc(refused, supported.Contains)
		}
		if len(refused) > 0 && slices.ContainsFunc(asked, r.kops.Contains) {
			p.Report(rule.Finding{
				At: artifact.AtPath(p.Set.Source), Need: &rule.Need{Client: client, Works: r.kops.Complement()},
				Message: fmt.Sprintf("refuses Kubernetes %s: it takes %s", list(refused), r.kubernetes.Finals()),
				Detail:  "kops update cluster stops before it applies anything.", Fix: "ask for versions of kops and Kubernetes that belong together",
			})
		}
	}
	if i := slices.IndexFunc(asked, func(v matrix.Version) bool { return client.JudgedAs(v) != v }); i >= 0 {
		p.NotChecked(p.Set.Source, "which Kubernetes versions kops "+asked[i].String()+" supports", "that kops is newer than the data")
	}
}

// list names versions in a sentence.
func list(versions []matrix.Version) string {
	return phrase.Series(versions, len(versions), matrix.Version.String)
}
