package kops

import (
	"slices"

	"github.com/blang/semver/v4"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/matrix"
)

// Reapply is the rule by which some versions of kops decide that one entry replaces another: both in
// choosing among the variants of a channel, and against what a cluster has recorded.
type Reapply struct {
	Versions matrix.Set

	ByVersion, Tolerant, ByID, ByHash bool
}

// ReapplyRules groups the versions of kops by the rule that they follow, oldest first.
func ReapplyRules(kops *matrix.Client) []Reapply {
	rules := []Reapply{{Versions: kops.Known()}}
	divide := func(capability string, mark func(*Reapply)) {
		var divided []Reapply
		for _, without := range rules {
			with := without
			with.Versions = without.Versions.Intersect(kops.With(capability))
			without.Versions = without.Versions.Minus(kops.With(capability))
			mark(&with)
			divided = append(divided, without, with)
		}
		rules = slices.DeleteFunc(divided, func(r Reapply) bool { return r.Versions.IsEmpty() })
	}
	divide("reapply.version", func(r *Reapply) { r.ByVersion = true })
	divide("reapply.tolerant-version", func(r *Reapply) { r.Tolerant = true })
	divide("reapply.id", func(r *Reapply) { r.ByID = true })
	divide("reapply.hash", func(r *Reapply) { r.ByHash = true })
	slices.SortFunc(rules, func(a, b Reapply) int { return kops.Minimum(a.Versions).Compare(kops.Minimum(b.Versions)) })
	return rules
}

// ParseVersion reads an addon's version as these versions of kops do.
func (r Reapply) ParseVersion(text string) (semver.Version, error) {
	if r.Tolerant {
		return semver.ParseTolerant(text)
	}
	return semver.Parse(text)
}

// Replaces reports whether next takes the place of old.
func (r Reapply) Replaces(next, old *Addon) bool {
	differs := r.ByID && next.ID != old.ID || r.ByHash && next.Hash != old.Hash
	switch {
	case !r.ByVersion:
		return differs
	case next.Version == "" || old.Version == "":
		return next.Version != ""
	}
	to, err := r.ParseVersion(next.Version)
	if err != nil {
		return false
	}
	from, err := r.ParseVersion(old.Version)
	return err != nil || to.GT(from) || to.EQ(from) && differs
}

// Choice is a variant, and the Kubernetes versions on which kops picks it.
type Choice struct {
	Addon      *Addon
	Kubernetes matrix.Set
}

// Choose returns, by Addon.Key, the variants that are picked on some Kubernetes version.
func (r Reapply) Choose(c *Channel) map[string][]Choice {
	chosen := map[string][]Choice{}
	for _, a := range c.Addons {
		wins := a.Kubernetes
		rivals := chosen[a.Key()]
		for i, rival := range rivals {
			if r.Replaces(a, rival.Addon) {
				rivals[i].Kubernetes = rival.Kubernetes.Minus(a.Kubernetes)
			} else {
				wins = wins.Minus(rival.Kubernetes)
			}
		}
		chosen[a.Key()] = slices.DeleteFunc(append(rivals, Choice{a, wins}), func(c Choice) bool { return c.Kubernetes.IsEmpty() })
	}
	return chosen
}

// addVariants makes a variant of each manifest that the channel lists. It is applied to the Kubernetes versions
// for which some version of kops picks it: one that was asked for, or else any.
func (c *Channel) addVariants(kops *matrix.Client) {
	rules := ReapplyRules(kops)
	picked := make([]map[*artifact.File]matrix.Set, len(rules))
	for i, r := range rules {
		picked[i] = map[*artifact.File]matrix.Set{}
		for _, choices := range r.Choose(c) {
			for _, choice := range choices {
				picked[i][choice.Addon.File] = picked[i][choice.Addon.File].Union(choice.Kubernetes)
			}
		}
	}
	added := map[*artifact.File]bool{}
	for _, a := range c.Addons {
		if a.File == nil || added[a.File] || !a.File.IsApplied() {
			continue
		}
		added[a.File] = true
		appliedTo := func(asked artifact.Asked) (versions matrix.Set) {
			for i, r := range rules {
				if len(asked[Client]) == 0 || slices.ContainsFunc(asked[Client], r.Versions.Contains) {
					versions = versions.Union(picked[i][a.File])
				}
			}
			return versions
		}
		c.File.Unit.AddVariant(&artifact.Variant{Label: a.File.Name, AppliedTo: appliedTo}, a.File)
	}
}
