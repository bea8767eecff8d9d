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

var window = &rule.Rule{
	ID:      "kops-kubernetes-window",
	Summary: "A Kubernetes version that the kops which was asked for refuses",
	Breaks:  "`kops update cluster` stops if the cluster's Kubernetes is of a later minor than kops itself, or older than the oldest that it supports.",
	Fix:     "Ask for versions that belong together.",
	Limitations: "It runs only when versions of both are asked for. With several of each, it is enough that each fits one of the other. " +
		"Old releases of kops enforce no window.",
	Evidence: source + "upup/pkg/fi/cloudup/apply_cluster.go",
	Check:    checkWindow,
}

// kubernetesWindow is the range of Kubernetes versions for which some versions of kops build a cluster.
type kubernetesWindow struct{ kops, kubernetes matrix.Set }

func windows(client *matrix.Client) []kubernetesWindow {
	var all []kubernetesWindow
	for _, fact := range client.Facts("kubernetes.window") {
		if versions, err := matrix.ParseSet(fact.Value); err == nil {
			all = append(all, kubernetesWindow{fact.Versions, versions})
		}
	}
	return all
}

// takenByAny returns the Kubernetes versions that at least one of some versions of kops takes.
func takenByAny(all []kubernetesWindow, kops []matrix.Version) matrix.Set {
	var taken matrix.Set
	for _, v := range kops {
		i := slices.IndexFunc(all, func(w kubernetesWindow) bool { return w.kops.Contains(v) })
		if i < 0 {
			return matrix.All()
		}
		taken = taken.Union(all[i].kubernetes)
	}
	return taken
}

// checkWindow wants a partner for each version of either client. It cannot want every pair to fit,
// since no two wide ranges do.
func checkWindow(p *rule.Pass) {
	client, asked := p.Set.Client(kops.Client), p.Asked[kops.Client]
	if len(asked) == 0 || len(p.Asked[kube.Client]) == 0 {
		return
	}
	servers, all := p.Asked[kube.Client], windows(client)
	taken := takenByAny(all, asked)
	for _, w := range all {
		refused := slices.DeleteFunc(slices.Clone(servers), w.kubernetes.Contains)
		if len(refused) < len(servers) {
			refused = slices.DeleteFunc(refused, taken.Contains)
		}
		if len(refused) > 0 && slices.ContainsFunc(asked, w.kops.Contains) {
			p.Report(rule.Finding{
				At: artifact.AtPath(p.Set.Source), Need: &rule.Need{Client: client, Works: w.kops.Complement()},
				Message: fmt.Sprintf("refuses Kubernetes %s: it takes %s", list(refused), w.kubernetes.Finals()),
				Detail:  "kops update cluster stops before it applies anything.", Fix: "ask for versions of kops and Kubernetes that belong together",
			})
		}
	}
	if i := slices.IndexFunc(asked, func(v matrix.Version) bool { return client.JudgedAs(v) != v }); i >= 0 {
		p.NotChecked(p.Set.Source, "the Kubernetes window of kops "+asked[i].String(), "that kops is newer than the data")
	}
}

// list names a few versions, and counts the others.
func list(versions []matrix.Version) string { return phrase.Series(versions, 2, matrix.Version.String) }
