package diff

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/syntax/subst"
)

// pairFiles finds each file's predecessor: by its name, else by its base name, else as the only
// components or the only file on each side.
func (c *comparison) pairFiles() {
	c.earlier, c.later = map[*artifact.File]*artifact.File{}, map[*artifact.File]*artifact.File{}
	c.pairBy(func(_ *release, f *artifact.File) string { return f.Name })
	c.pairBy(func(_ *release, f *artifact.File) string { return path.Base(f.Name) })
	c.pairBy(func(r *release, f *artifact.File) string {
		switch {
		case c.before.isPartial() && c.after.isPartial():
			return "the file"
		case f.Role == capi.Components && !r.bundles[f.Path]:
			return "the components of " + strings.Join(capi.ProviderLabels(f), " ")
		}
		return ""
	})
}

// pairBy pairs the remaining files whose key is not empty and occurs once on each side.
func (c *comparison) pairBy(key func(*release, *artifact.File) string) {
	remaining := func(r *release, paired map[*artifact.File]*artifact.File) map[string][]*artifact.File {
		byKey := map[string][]*artifact.File{}
		for _, f := range r.applied {
			if paired[f] == nil {
				name := key(r, f)
				byKey[name] = append(byKey[name], f)
			}
		}
		return byKey
	}
	before := remaining(c.before, c.later)
	for name, files := range remaining(c.after, c.earlier) {
		if old := before[name]; name != "" && len(files) == 1 && len(old) == 1 {
			c.earlier[files[0]], c.later[old[0]] = old[0], files[0]
		}
	}
}

func (c *comparison) compareFiles() {
	for _, old := range c.before.applied {
		switch {
		case old.Role == capi.ClusterTemplate:
			if c.later[old] == nil && !c.after.isPartial() {
				missing := filepath.Join(c.after.Source, filepath.FromSlash(old.Name))
				c.add(Change{Kind: TemplateRemoved, Subject: old.Name, At: artifact.AtPath(missing)})
			}
		case slices.ContainsFunc(old.Documents, func(d *artifact.Document) bool { return d.Fault != nil }):
			c.add(Change{Kind: NotCompared, Subject: old.Name, At: artifact.AtPath(old.Path)})
		}
	}
	for _, f := range c.after.applied {
		switch old := c.earlier[f]; {
		case f.Role == capi.ClusterTemplate && old == nil && !c.before.isPartial():
			c.add(Change{Kind: TemplateAdded, Subject: f.Name, At: artifact.AtPath(f.Path)})
		case f.Role == capi.Components && old != nil && old.Template != nil && !NeedsExpansion(old) && NeedsExpansion(f):
			c.add(Change{Kind: ExpansionNeeded, Subject: f.Name, At: artifact.AtPath(f.Path)})
		}
	}
}

// NeedsExpansion reports whether a file would reach the cluster with a placeholder or an escape
// that matters, if it were applied as it is.
func NeedsExpansion(f *artifact.File) bool {
	if f.Template == nil {
		return hasPlaceholderInField(f)
	}
	return slices.ContainsFunc(f.Template.Variables, func(v *subst.Variable) bool { return isSetting(f, v.Uses) }) ||
		slices.ContainsFunc(f.Template.Escapes, func(offset int) bool { return !f.PlaceOf(offset).IsInert() })
}

// hasPlaceholderInField is for a file that no client expands, where ${…} in a script is the shell's.
func hasPlaceholderInField(f *artifact.File) bool {
	template, err := subst.Parse(f.Source, subst.Current)
	return err == nil && len(f.Documents) > 0 && slices.ContainsFunc(template.Placeholders, func(p *subst.Placeholder) bool {
		place := f.PlaceOf(p.Start)
		return subst.IsPlainName(p.Name) && !place.IsInert() && !place.InScript()
	})
}

// isClass reports whether a file holds a ClusterClass that clusterctl expands along with a template.
func isClass(f *artifact.File) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(f.Name)), "clusterclass-")
}
