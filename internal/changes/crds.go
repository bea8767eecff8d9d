package changes

import (
	"cmp"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/yamldoc"
)

const crdKind = "CustomResourceDefinition"

// apiVersion is one version of a CRD.
type apiVersion struct {
	name                        *yamldoc.Node
	served, storage, deprecated bool
	schema                      *yamldoc.Node
}

// versionsOf reads both forms of a CRD: the old one may have a single version, and one schema for all.
// It returns nothing if the versions cannot be told.
func versionsOf(crd *artifact.Object) []apiVersion {
	spec := crd.Node.Get("spec")
	shared := spec.Get("validation", "openAPIV3Schema")
	var versions []apiVersion
	for _, item := range spec.Get("versions").Items() {
		served, known := item.Get("served").Bool()
		storage, _ := item.Get("storage").Bool()
		deprecated, _ := item.Get("deprecated").Bool()
		schema := cmp.Or(item.Get("schema", "openAPIV3Schema"), shared)
		versions = append(versions, apiVersion{item.Get("name"), served || !known, storage, deprecated, schema})
	}
	if len(versions) == 0 {
		versions = []apiVersion{{name: spec.Get("version"), served: true, storage: true, schema: shared}}
	}
	if slices.ContainsFunc(versions, func(v apiVersion) bool { return v.name.Text() == "" || crd.Document.IsMadeUp(v.name) }) {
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
				if v.served {
					c.add(versionChange(CRDAdded, crd, v))
				}
			}
		}
	}
	hasComponents := slices.ContainsFunc(c.after.applied, func(f *artifact.File) bool { return f.Role == artifact.Components })
	for _, old := range before.all {
		if after.first[identify(old)] != nil || c.after.mayHold(old.Name) {
			continue
		}
		from := old.Document.File
		change := Change{Kind: CRDRemoved, Subject: old.Show("metadata", "name"), At: artifact.AtPath(c.after.Source)}
		if file := c.later[from]; file != nil {
			change.At = artifact.AtPath(file.Path)
		} else if c.after.isPartial() || c.before.bundles[from.Path] || from.Role == artifact.Components && !hasComponents {
			continue // a file is missing, which says nothing about one CRD
		}
		c.add(change)
	}
}

func versionChange(kind Kind, crd *artifact.Object, v apiVersion) Change {
	return Change{Kind: kind, Subject: crd.Show("metadata", "name"), Version: crd.Document.Show(v.name), At: crd.Document.At(v.name)}
}

func (c *comparison) compareVersions(old, crd *artifact.Object) {
	before, after := versionsOf(old), versionsOf(crd)
	if before == nil || after == nil {
		return
	}
	unmatched, wasStored := map[string]apiVersion{}, ""
	for _, was := range before {
		if unmatched[was.name.Value] = was; was.storage {
			wasStored = old.Document.Show(was.name)
		}
	}
	stored := ""
	for _, is := range after {
		was := unmatched[is.name.Value]
		delete(unmatched, is.name.Value)
		c.compareVersion(old, crd, was, is)
		if change := versionChange(StorageMoved, crd, is); is.storage {
			if stored, change.From = change.Version, wasStored; wasStored != "" && !was.storage {
				c.add(change)
			}
		}
	}
	for _, was := range before {
		if _, gone := unmatched[was.name.Value]; gone {
			c.add(removal(old, crd, was, stored))
		}
	}
}

// compareVersion takes the zero was for a version that is new.
func (c *comparison) compareVersion(old, crd *artifact.Object, was, is apiVersion) {
	switch {
	case was.served && is.served:
		if is.deprecated && !was.deprecated {
			c.add(versionChange(VersionDeprecated, crd, is))
		}
		walk := schemaWalk{comparison: c, before: old.Document, after: crd.Document, version: versionChange(FieldRemoved, crd, is)}
		walk.compare(was.schema, is.schema, is.name)
	case was.served:
		c.add(versionChange(VersionUnserved, crd, is))
	case is.served:
		c.add(versionChange(VersionAdded, crd, is))
	}
}

func removal(old, crd *artifact.Object, was apiVersion, stored string) Change {
	change := Change{
		Kind: VersionRetired, Subject: crd.Show("metadata", "name"), Version: old.Document.Show(was.name),
		At: crd.At("metadata", "name"),
	}
	switch {
	case was.storage:
		change.Kind, change.To = StorageDropped, stored
		change.Doubtful = old.Document.File.GoTemplate != nil || crd.Document.File.GoTemplate != nil
	case was.served:
		change.Kind = VersionRemoved
	}
	return change
}
