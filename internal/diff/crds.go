package diff

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/kube/crds"
)

const crdKind = "CustomResourceDefinition"

// versionsOf returns nothing if the versions cannot be told.
func versionsOf(crd *artifact.Object) []crds.Version {
	versions := crds.Versions(crd.Node)
	if slices.ContainsFunc(versions, func(v crds.Version) bool { return v.Name.Text() == "" || crd.Document.HasDummyValue(v.Name) }) {
		return nil
	}
	return versions
}

// compareCRDSets reports the CRDs that come and go.
func (c *comparison) compareCRDSets() {
	for _, m := range c.after.all {
		crd := m.object
		isNew := crd.Kind == crdKind && len(c.before.byIdentity[m.identity]) == 0
		if !isNew || c.before.isPartial() || c.before.isIncomplete() || c.before.mayDefine(crd.Name) {
			continue
		}
		for _, v := range versionsOf(crd) {
			if v.Served {
				c.add(versionChange(CRDAdded, crd, v))
			}
		}
	}
	if c.after.isIncomplete() {
		return
	}
	hasComponents := slices.ContainsFunc(c.after.applied, func(f *artifact.File) bool { return f.Role == capi.Components })
	for _, m := range c.before.all {
		old := m.object
		if old.Kind != crdKind {
			continue
		}
		// One that was in the plain install, and now needs a setting, is deleted for those who lack the setting.
		kept := c.after.byIdentity[m.identity]
		isKept := slices.ContainsFunc(kept, func(k member) bool { return k.variant.Use == artifact.Required || m.variant.Use != artifact.Required })
		wasRendered := m.variant.Use == artifact.Required && old.Document.File.Role == artifact.Other
		if isKept || len(kept) == 0 && c.after.mayDefine(old.Name) && (!wasRendered || c.after.hasFaults()) {
			continue
		}
		from := old.Document.File
		change := Change{Kind: CRDRemoved, Subject: old.Show("metadata", "name"), At: artifact.AtPath(c.after.Source)}
		if file := c.later[from]; file != nil {
			change.At = artifact.AtPath(file.Path)
		} else if c.after.isPartial() || c.before.bundles[from.Path] || from.Role == capi.Components && !hasComponents {
			continue // a file is missing, which says nothing about one CRD
		}
		c.add(change)
	}
}

// compareCRD compares two definitions of one kind.
func (c *comparison) compareCRD(p *pair) {
	if p.update == artifact.Untouched {
		return
	}
	c.compareVersions(p)
	c.compareCRDSpecs(p)
}

func versionChange(kind Kind, crd *artifact.Object, v crds.Version) Change {
	return Change{Kind: kind, Subject: crd.Show("metadata", "name"), Version: crd.Document.Show(v.Name), At: crd.Document.At(v.Name)}
}

func (c *comparison) compareVersions(p *pair) {
	old, crd := p.old, p.object
	before, after := versionsOf(old), versionsOf(crd)
	if before == nil || after == nil {
		return
	}
	unmatched := map[string]crds.Version{}
	wasStored := ""
	for _, was := range before {
		unmatched[was.Name.Value] = was
		if was.Storage {
			wasStored = old.Document.Show(was.Name)
		}
	}
	stored := ""
	for _, is := range after {
		was := unmatched[is.Name.Value]
		delete(unmatched, is.Name.Value)
		c.compareVersion(p, was, is)
		if !is.Storage {
			continue
		}
		change := versionChange(StorageMoved, crd, is)
		change.From = wasStored
		stored = change.Version
		if wasStored != "" && !was.Storage {
			c.addFor(p, change)
		}
	}
	for _, was := range before {
		if _, gone := unmatched[was.Name.Value]; gone {
			c.addFor(p, removal(p, was, stored))
		}
	}
}

// compareVersion compares one version of a CRD. For a new version, was is the zero value.
func (c *comparison) compareVersion(p *pair, was, is crds.Version) {
	crd := p.object
	switch {
	case was.Served && is.Served:
		if is.Deprecated && !was.Deprecated {
			c.addFor(p, versionChange(VersionDeprecated, crd, is))
		}
		c.compareSchemas(p, was, is)
		c.compareVersionSettings(p, is)
	case was.Served:
		c.addFor(p, versionChange(VersionUnserved, crd, is))
	case is.Served:
		c.addFor(p, versionChange(VersionAdded, crd, is))
	}
}

func removal(p *pair, was crds.Version, stored string) Change {
	old, crd := p.old, p.object
	change := Change{
		Kind: VersionRetired, Subject: crd.Show("metadata", "name"), Version: old.Document.Show(was.Name),
		At: crd.At("metadata", "name"),
	}
	switch {
	case was.Storage:
		change.Kind, change.To = StorageDropped, stored
		change.Doubtful = p.guessed || old.Document.File.HasBranches() || crd.Document.File.HasBranches()
	case was.Served:
		change.Kind = VersionRemoved
	}
	return change
}
