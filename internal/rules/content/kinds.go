package content

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/text/phrase"
)

// mostRivals bounds how many CRDs for one kind an object is checked against.
const mostRivals = 16

// kinds finds the type of each object.
type kinds struct {
	custom  map[scopedKind][]fieldtype.Type
	unknown map[string]bool
}

// scopedKind is a kind as one file or folder defines it, or as any of the files or --crds does.
type scopedKind struct{ scope, apiVersion, kind string }

// The scopes that are not paths.
const (
	allFiles = "\x00files"
	extra    = "\x00crds"
)

func newKinds(set *artifact.Set) *kinds {
	k := &kinds{custom: map[scopedKind][]fieldtype.Type{}, unknown: map[string]bool{}}
	for o := range set.Objects() {
		k.add(o, o.Document.File.Path, filepath.Dir(o.Document.File.Path), allFiles)
	}
	if set.CRDs != nil {
		for o := range set.CRDs.Objects() {
			k.add(o, extra)
		}
	}
	return k
}

func (k *kinds) add(crd *artifact.Object, scopes ...string) {
	if crd.Kind != "CustomResourceDefinition" {
		return
	}
	for apiVersion, t := range fieldtype.Custom(crd.Node) {
		for _, scope := range scopes {
			if key := (scopedKind{scope, apiVersion, crd.Node.Text("spec", "names", "kind")}); len(k.custom[key]) < mostRivals {
				k.custom[key] = append(k.custom[key], t)
			}
		}
	}
}

// typesOf returns the types that an object may have: several if the nearest files define its kind more than once.
// exact is false if they are those of another API version.
func (k *kinds) typesOf(o *artifact.Object) (types []fieldtype.Type, exact bool) {
	path := o.Document.File.Path
	for _, scope := range []string{path, filepath.Dir(path), allFiles, extra} {
		if types := k.custom[scopedKind{scope, o.APIVersion, o.Kind}]; len(types) > 0 {
			return types, true
		}
	}
	if t, exact := fieldtype.Builtin(o.APIVersion, o.Kind); t != nil {
		return []fieldtype.Type{t}, exact
	}
	k.unknown[o.Show("kind")] = true
	return []fieldtype.Type{fieldtype.AnyObject}, true
}

// reportUnknown lists, once for the run, the kinds of which only the metadata was checked.
func (k *kinds) reportUnknown(p *rule.Pass) {
	const mostNamed = 3
	names := slices.Sorted(maps.Keys(k.unknown))
	if len(names) == 0 {
		return
	}
	p.NotChecked(p.Set.Source, "field types in "+phrase.List(names, mostNamed), "no CRD is among the files; give them with --crds")
}
