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
	Breaks: "kops compares a channel's entry with the one that the cluster recorded, and never looks at the manifest. Older versions need a higher " +
		"`version`, or the same with another `id` or `manifestHash`; `1.4.0-kops.1` is lower than `1.4.0`. " +
		"Newer ones ignore `version`, so a bump alone rolls out nothing.",
	Fix: "Raise `version` and change `manifestHash`, which together work for every kops.",
	Limitations: "Changes to comments and layout do not count. It compares with one previous release, and a cluster may have recorded an older one. " +
		"If no kops version is requested, and only versions too old to read the previous entry's keys are affected, it is a warning.",
	Evidence: source + "channels/pkg/channels/channel_version.go",
	Compares: true,
	Check:    checkReapplied,
}

// update pairs a channel entry with the entry of the previous release that a cluster has recorded.
type update struct{ next, old *kops.Addon }

func checkReapplied(p *rule.Pass) {
	if len(kops.Channels(p.Set)) == 0 {
		return
	}
	client := p.Set.Client(kops.Client)
	var updates []update
	notApplied := map[update][]kops.Reapply{}
	for _, r := range kops.ReapplyRules(client) {
		for _, overlap := range overlaps(p, r) {
			s := overlap.update
			if r.Replaces(s.next, s.old) || !changed(p, s) {
				continue
			}
			if affected := narrow(p, r, overlap.kubernetes); !affected.Versions.Finals().IsEmpty() {
				if notApplied[s] == nil {
					updates = append(updates, s)
				}
				notApplied[s] = append(notApplied[s], affected)
			}
		}
	}
	for _, s := range updates {
		reportNotApplied(p, s, notApplied[s])
	}
}

// overlap is an update, and the Kubernetes versions on which a cluster goes through it.
type overlap struct {
	update
	kubernetes matrix.Set
}

// overlaps pairs the entries that kops picks for the same cluster in the previous and the new release. It looks for the
// addon in the channel of the same name first, then in any channel, because a cluster records only the addon's name.
func overlaps(p *rule.Pass, r kops.Reapply) []overlap {
	before := map[[2]string][]kops.Choice{}
	for _, c := range kops.Channels(p.Previous) {
		for key, choices := range r.Choose(c) {
			before[[2]string{c.File.Name, key}] = choices
			before[[2]string{"", key}] = choices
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
						all = append(all, overlap{update{next.Addon, old.Addon}, both})
					}
				}
			}
		}
	}
	return all
}

func changed(p *rule.Pass, s update) bool {
	if s.next.File != nil && s.old.File != nil {
		return s.next.Fingerprint() != s.old.Fingerprint()
	}
	if s.next.File != nil {
		p.NotChecked(s.next.File.Path, "whether the manifest changed", "the manifest of the previous release is not among its files")
	}
	// Without the files, the entries themselves may still show a change.
	return s.next.Elsewhere && (s.next.Manifest != s.old.Manifest || s.next.Hash != s.old.Hash)
}

// narrow keeps the versions of kops that support a cluster with one of these Kubernetes versions.
func narrow(p *rule.Pass, r kops.Reapply, kubernetes matrix.Set) kops.Reapply {
	asked := p.Asked[kube.Client]
	if len(asked) > 0 && !slices.ContainsFunc(asked, kubernetes.Contains) {
		return kops.Reapply{}
	}
	for _, supported := range supportedRanges(p.Set.Client(kops.Client)) {
		if supported.kubernetes.Intersect(kubernetes).IsEmpty() {
			r.Versions = r.Versions.Minus(supported.kops)
		}
	}
	return r
}

// oldEntryUses reports whether the old entry seems written for a reapply rule, because the rule reads all of its keys.
func (s update) oldEntryUses(r kops.Reapply) bool {
	_, err := r.ParseVersion(s.old.Version)
	return (r.ByHash || s.old.Hash == "") && (r.ByID || s.old.ID == "") && (!r.ByVersion || err == nil)
}

func reportNotApplied(p *rule.Pass, s update, rules []kops.Reapply) {
	client := p.Set.Client(kops.Client)
	var affected matrix.Set
	for _, r := range rules {
		affected = affected.Union(r.Versions)
	}
	// Versions newer than the data behave like the newest known one, so they are unaffected if it is.
	if !affected.Contains(client.Newest()) {
		affected = affected.Minus(matrix.AtLeast(client.Newest()))
	}
	detail, fix := advise(s, relevant(rules, p.Asked[kops.Client]))
	p.Report(rule.Finding{
		At: s.next.At("version", "manifestHash", "id"), Need: &rule.Need{Client: client, Works: affected.Complement()},
		Possible: len(p.Asked[kops.Client]) == 0 && !slices.ContainsFunc(rules, s.oldEntryUses),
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
