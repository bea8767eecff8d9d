package content

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/crdindex"
	"github.com/compatctl/compatctl/internal/kube/fieldtype"
	"github.com/compatctl/compatctl/internal/rule"
)

// kinds finds the type of each object.
type kinds struct {
	custom  *crdindex.Index
	unknown map[string]bool
}

func newKinds(set *artifact.Set) *kinds {
	return &kinds{custom: crdindex.Of(set), unknown: map[string]bool{}}
}

// typesOf returns the types that an object may have: several if the nearest files define its kind more than once.
// exact is false if they are those of another API version.
func (k *kinds) typesOf(o *artifact.Object) (types []fieldtype.Type, exact bool) {
	definitions, served := k.custom.For(o)
	if served {
		for _, d := range definitions {
			types = append(types, fieldtype.Custom(d.VersionOf(o)))
		}
		return types, true
	}
	if t, exact := fieldtype.Builtin(o.APIVersion, o.Kind); t != nil {
		return []fieldtype.Type{t}, exact
	}
	if len(definitions) == 0 { // otherwise resource-version-not-served reports the object
		k.unknown[o.Show("kind")] = true
	}
	return []fieldtype.Type{fieldtype.AnyObject}, true
}

// reportUnknown lists, once for the run, the kinds of which only the metadata was checked.
func (k *kinds) reportUnknown(p *rule.Pass) {
	names := slices.Sorted(maps.Keys(k.unknown))
	if len(names) == 0 {
		return
	}
	p.NotChecked(p.Set.Source, "field types in "+strings.Join(names, ", "), "no CRD is among the files; give them with --crds")
	if p.Set.CRDs == nil {
		return
	}
	for _, f := range p.Set.CRDs.Files {
		if i := slices.IndexFunc(f.Documents, func(d *artifact.Document) bool { return d.Fault != nil }); i >= 0 {
			p.NotChecked(f.Path, "the CRDs that it may hold", "invalid YAML: "+f.Documents[i].Fault.Message)
		}
	}
}
