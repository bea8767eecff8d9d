package diff

import "github.com/compatctl/compatctl/internal/artifact"

// compareAddons pairs the entries of kops channels by addon and variant.
func (c *comparison) compareAddons() {
	type variant struct{ key, id string }
	byVariant := func(r *release) map[variant]*artifact.Addon {
		addons := map[variant]*artifact.Addon{}
		for _, a := range r.Addons() {
			addons[variant{a.Key(), a.ID}] = a // a channel that keeps old versions lists the newest last
		}
		return addons
	}
	before, after := byVariant(c.before), byVariant(c.after)
	for _, a := range c.after.Addons() {
		change := Change{Subject: a.Name, Version: a.ID, To: a.Version, At: a.At()}
		switch old := before[variant{a.Key(), a.ID}]; {
		case a != after[variant{a.Key(), a.ID}]:
		case old == nil:
			change.Kind = AddonAdded
			c.add(change)
		case old.Version != a.Version || old.File != nil && a.File != nil && old.File.Fingerprint() != a.File.Fingerprint():
			change.Kind, change.From = AddonChanged, old.Version
			c.add(change)
		}
	}
	for _, old := range c.before.Addons() {
		if after[variant{old.Key(), old.ID}] == nil && len(after) > 0 {
			c.add(Change{Kind: AddonRemoved, Subject: old.Name, Version: old.ID, At: artifact.AtPath(c.after.Source)})
		}
	}
}
