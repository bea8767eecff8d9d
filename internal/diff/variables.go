package diff

import (
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
)

// companions holds the variables of a release's templates (under false) and classes (under true).
// The client expands a template with its class, so a variable can move between them unnoticed.
// The value says whether one of those files requires it.
type companions map[bool]map[string]bool

func (r *release) companions() companions {
	all := companions{false: {}, true: {}}
	for _, f := range r.applied {
		if f.Role == capi.ClusterTemplate {
			required := all[isClass(f)]
			for _, v := range r.usageOf(f).ordered {
				required[v.key] = required[v.key] || v.required
			}
		}
	}
	return all
}

// find looks for a variable among the files that may be expanded along with its own.
func (c companions) find(v *variable) (required, used bool) {
	if v.file.Role != capi.ClusterTemplate {
		return false, false
	}
	required, used = c[!isClass(v.file)][v.key]
	return required, used
}

func (c *comparison) compareVariables() {
	before, after := c.before.companions(), c.after.companions()
	for _, f := range c.after.applied {
		switch old := c.earlier[f]; {
		case f.Template == nil:
		case old == nil && f.Role == capi.Components && !c.after.bundles[f.Path]:
			for _, v := range c.after.usageOf(f).ordered {
				change := Change{Kind: VariableAdded, Subject: v.name(), To: v.shownFallback(), At: v.at()}
				if v.required {
					change.Kind = VariableOfNewFile
				}
				c.add(change)
			}
		case old != nil && old.Template != nil && old.Source != f.Source:
			c.compareUsage(old, f, before, after)
		}
	}
}

func (c *comparison) compareUsage(oldFile, file *artifact.File, before, after companions) {
	oldUsage, newUsage := c.before.usageOf(oldFile), c.after.usageOf(file)
	var gone, fresh []*variable
	for _, v := range oldUsage.ordered {
		if _, moved := after.find(v); newUsage.byKey[v.key] == nil && !moved && isSetting(oldFile, v.uses) {
			gone = append(gone, v)
		}
	}
	for _, v := range newUsage.ordered {
		if oldUsage.byKey[v.key] == nil {
			fresh = append(fresh, v)
		}
	}
	replaced := renames(gone, fresh)
	succeeded := map[*variable]bool{}
	for _, v := range newUsage.ordered {
		change, changed := describeVariable(oldUsage.byKey[v.key], replaced[v], v)
		if required, _ := before.find(v); change.Kind == VariableRequired && (required || isUnusable(oldFile)) {
			change.Doubtful = true
		}
		if changed {
			c.add(change)
		}
		succeeded[replaced[v]] = true
	}
	for _, v := range gone {
		if !succeeded[v] && !isUnusable(file) {
			c.add(Change{Kind: VariableRemoved, Subject: v.name(), At: artifact.AtPath(file.Path)})
		}
	}
}

// isUnusable reports whether a file is empty or cannot be expanded. A variable missing from it is then not reported as removed.
func isUnusable(f *artifact.File) bool {
	return len(f.Template.Errors) > 0 || strings.TrimSpace(f.Source) == ""
}

// describeVariable compares v with what it was in the same file, or with the variable that it replaced.
// Both may be nil.
func describeVariable(old, replaced, v *variable) (change Change, changed bool) {
	change = Change{Subject: v.name(), To: v.shownFallback(), At: v.at()}
	switch {
	case replaced != nil && v.required:
		change.Kind, change.From = VariableRequired, replaced.name()
	case replaced != nil:
		change.Kind, change.From = VariableRenamed, replaced.name()
	case old == nil && v.required:
		change.Kind = VariableRequired
	case old == nil:
		change.Kind = VariableAdded
	case v.required && old.hasDefault():
		change.Kind, change.From = VariableRequired, v.name()
	case v.required && !old.required:
		// clusterctl allowed it to be unset, as in ${NAME%.*}, but that gave an empty value, so users probably set it.
		change.Kind, change.Doubtful = VariableRequired, true
	case old.required && v.hasDefault():
		change.Kind = VariableOptional
	case old.hasDefault() && v.hasDefault() && unquoted(old.fallback()) != unquoted(v.fallback()):
		change.Kind, change.From = VariableNewDefault, old.shownFallback()
	default:
		return change, false
	}
	return change, true
}

func unquoted(text string) string { return strings.Trim(text, `"'`) }
