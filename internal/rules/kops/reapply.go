package kops

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var notReapplied = &rule.Rule{
	ID:      "addon-not-reapplied",
	Summary: "A changed manifest that existing clusters will never get",
	Breaks: "kops compares a channel's entry with the one that the cluster recorded, and never looks at the manifest. Older versions want a higher " +
		"`version`, or the same with another `id` or `manifestHash`; `1.4.0-kops.1` is lower than `1.4.0`. " +
		"Newer ones ignore `version`, so a bump alone rolls out nothing.",
	Fix: "Raise `version` and change `manifestHash`, which together work for every kops.",
	Limitations: "Changes to comments and layout do not count. It compares with one previous release, and a cluster may have recorded an older one. " +
		"Unless versions are asked for, a change that fails only for a kops too old to read the previous entry's keys is a warning.",
	Evidence: source + "channels/pkg/channels/channel_version.go",
	Compares: true,
	Check:    checkReapplied,
}

// step is a variant, and the one that a cluster has from the previous release.
type step struct{ next, old *kops.Addon }

func checkReapplied(p *rule.Pass) {
	if len(kops.Channels(p.Set)) == 0 {
		return
	}
	client := p.Set.Client(kops.Client)
	var steps []step
	stuck := map[step][]kops.Reapply{}
	for _, r := range kops.ReapplyRules(client) {
		for _, overlap := range overlaps(p, r) {
			s := overlap.step
			if r.Replaces(s.next, s.old) || !changed(p, s) {
				continue
			}
			if affected := narrow(p, r, overlap.kubernetes); !affected.Versions.Finals().IsEmpty() {
				if stuck[s] == nil {
					steps = append(steps, s)
				}
				stuck[s] = append(stuck[s], affected)
			}
		}
	}
	for _, s := range steps {
		reportStuck(p, s, stuck[s])
	}
}

type overlap struct {
	step
	kubernetes matrix.Set
}

// overlaps pairs the variants that are picked for the same cluster before and after. An addon is looked for
// in the channel of the same name, and else in any, since a cluster knows it by its own name.
func overlaps(p *rule.Pass, r kops.Reapply) []overlap {
	before := map[[2]string][]kops.Choice{}
	for _, c := range kops.Channels(p.Previous) {
		for key, choices := range r.Choose(c) {
			before[[2]string{c.File.Name, key}], before[[2]string{"", key}] = choices, choices
		}
	}
	var all []overlap
	for _, c := range kops.Channels(p.Set) {
		for key, choices := range r.Choose(c) {
			earlier, found := before[[2]string{c.File.Name, key}]
			if !found {
				earlier = before[[2]string{"", key}]
			}
			for _, next := range choices {
				for _, old := range earlier {
					if both := next.Kubernetes.Intersect(old.Kubernetes); !both.IsEmpty() {
						all = append(all, overlap{step{next.Addon, old.Addon}, both})
					}
				}
			}
		}
	}
	return all
}

func changed(p *rule.Pass, s step) bool {
	if s.next.File != nil && s.old.File != nil {
		return s.next.Fingerprint() != s.old.Fingerprint()
	}
	if s.next.File != nil {
		p.NotChecked(s.next.File.Path, "whether the manifest changed", "the previous release does not hold its own")
	}
	// Without the files, the entries themselves may still show a change.
	return s.next.Elsewhere && (s.next.Manifest != s.old.Manifest || s.next.Hash != s.old.Hash)
}

// narrow leaves the versions of kops that may meet such a cluster.
func narrow(p *rule.Pass, r kops.Reapply, kubernetes matrix.Set) kops.Reapply {
	asked := p.Asked[kube.Client]
	if len(asked) > 0 && !slices.ContainsFunc(asked, kubernetes.Contains) {
		return kops.Reapply{}
	}
	for _, w := range windows(p.Set.Client(kops.Client)) {
		if w.kubernetes.Intersect(kubernetes).IsEmpty() {
			r.Versions = r.Versions.Minus(w.kops)
		}
	}
	return r
}

// reliedOn reports whether the old entry was written for a rule: one that reads all its keys.
func (s step) reliedOn(r kops.Reapply) bool {
	_, err := r.ParseVersion(s.old.Version)
	return (r.ByHash || s.old.Hash == "") && (r.ByID || s.old.ID == "") && (!r.ByVersion || err == nil)
}

func reportStuck(p *rule.Pass, s step, rules []kops.Reapply) {
	client := p.Set.Client(kops.Client)
	var affected matrix.Set
	for _, r := range rules {
		affected = affected.Union(r.Versions)
	}
	// What is newer than the data is judged as the newest, whose window may have left it out.
	if !affected.Contains(client.Newest()) {
		affected = affected.Minus(matrix.AtLeast(client.Newest()))
	}
	detail, fix := advise(s, relevant(rules, p.Asked[kops.Client]))
	p.Report(rule.Finding{
		At: s.next.At("version", "manifestHash", "id"), Need: &rule.Need{Client: client, Works: affected.Complement()},
		Possible: len(p.Asked[kops.Client]) == 0 && !slices.ContainsFunc(rules, s.reliedOn),
		Message:  fmt.Sprintf("does not apply the changed %s to a cluster that has %s", s.next.Manifest, s.next.Name),
		Detail:   detail, Fix: fix,
	})
}

// relevant keeps the rules of the versions that were asked for, if there are any.
func relevant(rules []kops.Reapply, asked []matrix.Version) []kops.Reapply {
	kept := slices.DeleteFunc(slices.Clone(rules), func(r kops.Reapply) bool { return !slices.ContainsFunc(asked, r.Versions.Contains) })
	if len(kept) == 0 {
		return rules
	}
	return kept
}
