package diff

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
)

// compareAddons pairs the entries of kops channels by addon and variant.
func (c *comparison) compareAddons() {
	type variant struct{ key, id string }
	byVariant := func(r *release) map[variant]*kops.Addon {
		addons := map[variant]*kops.Addon{}
		for _, a := range kops.Addons(r.Set) {
			addons[variant{a.Key(), a.ID}] = a // a channel that keeps old versions lists the newest last
		}
		return addons
	}
	before, after := byVariant(c.before), byVariant(c.after)
	for _, a := range kops.Addons(c.after.Set) {
		change := Change{Subject: a.Name, Version: a.ID, To: a.Version, At: a.At()}
		switch old := before[variant{a.Key(), a.ID}]; {
		case a != after[variant{a.Key(), a.ID}]:
		case old == nil:
			change.Kind = AddonAdded
			c.add(change)
		case old.Version != a.Version || old.File != nil && a.File != nil && old.Fingerprint() != a.Fingerprint():
			change.Kind, change.From = AddonChanged, old.Version
			c.add(change)
		}
	}
	for _, old := range kops.Addons(c.before.Set) {
		if after[variant{old.Key(), old.ID}] == nil && len(after) > 0 {
			c.add(Change{Kind: AddonRemoved, Subject: old.Name, Version: old.ID, At: artifact.AtPath(c.after.Source)})
		}
	}
}
