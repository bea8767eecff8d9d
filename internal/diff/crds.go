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

func (c *comparison) compareCRDs() {
	before, after := c.before.index(crdKind), c.after.index(crdKind)
	for _, crd := range after.all {
		switch old := c.predecessor(crd, before, after); {
		case old != nil && old.Document.Document != crd.Document.Document:
			c.compareVersions(old, crd)
		case before.first[identify(crd)] == nil && !c.before.isPartial() && !c.before.mayHold(crd.Name):
			for _, v := range versionsOf(crd) {
				if v.Served {
					c.add(versionChange(CRDAdded, crd, v))
				}
			}
		}
	}
	hasComponents := slices.ContainsFunc(c.after.applied, func(f *artifact.File) bool { return f.Role == capi.Components })
	for _, old := range before.all {
		if after.first[identify(old)] != nil || c.after.mayHold(old.Name) {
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

func versionChange(kind Kind, crd *artifact.Object, v crds.Version) Change {
	return Change{Kind: kind, Subject: crd.Show("metadata", "name"), Version: crd.Document.Show(v.Name), At: crd.Document.At(v.Name)}
}

func (c *comparison) compareVersions(old, crd *artifact.Object) {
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
		c.compareVersion(old, crd, was, is)
		if !is.Storage {
			continue
		}
		change := versionChange(StorageMoved, crd, is)
		change.From = wasStored
		stored = change.Version
		if wasStored != "" && !was.Storage {
			c.add(change)
		}
	}
	for _, was := range before {
		if _, gone := unmatched[was.Name.Value]; gone {
			c.add(removal(old, crd, was, stored))
		}
	}
}

// compareVersion compares one version of a CRD. For a new version, was is the zero value.
func (c *comparison) compareVersion(old, crd *artifact.Object, was, is crds.Version) {
	switch {
	case was.Served && is.Served:
		if is.Deprecated && !was.Deprecated {
			c.add(versionChange(VersionDeprecated, crd, is))
		}
		walk := schemaWalk{comparison: c, before: old.Document, after: crd.Document, version: versionChange(FieldRemoved, crd, is)}
		walk.compare(was.Schema, is.Schema, is.Name)
	case was.Served:
		c.add(versionChange(VersionUnserved, crd, is))
	case is.Served:
		c.add(versionChange(VersionAdded, crd, is))
	}
}

func removal(old, crd *artifact.Object, was crds.Version, stored string) Change {
	change := Change{
		Kind: VersionRetired, Subject: crd.Show("metadata", "name"), Version: old.Document.Show(was.Name),
		At: crd.At("metadata", "name"),
	}
	switch {
	case was.Storage:
		change.Kind, change.To = StorageDropped, stored
		change.Doubtful = old.Document.File.HasBranches() || crd.Document.File.HasBranches()
	case was.Served:
		change.Kind = VersionRemoved
	}
	return change
}
