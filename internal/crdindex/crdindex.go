// Package crdindex reads the CRDs of a set once, and finds the ones that define a custom resource.
package crdindex

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/crds"
)

// mostRivals bounds how many CRDs for one kind an object is checked against.
const mostRivals = 16

// Definition is a CRD, and the object that it was read from.
type Definition struct {
	*crds.CRD

	Object *artifact.Object
}

// Index holds the CRDs of a set.
type Index struct {
	Own []*Definition // those among the set's own objects, in their order

	set     *artifact.Set
	byScope map[scopedKind][]*Definition
}

// scopedKind is a kind as one file or one folder defines it. The empty scope is all files.
type scopedKind struct{ scope, group, kind string }

// Of returns the index of a set.
func Of(set *artifact.Set) *Index { return artifact.Shared(set, newIndex) }

// IsCRD reports whether an object is a CustomResourceDefinition.
func IsCRD(o *artifact.Object) bool {
	return o.Kind == "CustomResourceDefinition" && strings.HasPrefix(o.APIVersion, "apiextensions.k8s.io/")
}

func newIndex(set *artifact.Set) *Index {
	index := &Index{set: set, byScope: map[scopedKind][]*Definition{}}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for o := range set.Objects() {
		if IsCRD(o) {
			d := &Definition{Object: o}
			index.Own = append(index.Own, d)
			readers.Go(func() error {
				d.CRD = crds.Read(o.Node)
				return nil
			})
		}
	}
	_ = readers.Wait() // no reader fails
	for _, d := range index.Own {
		for _, scope := range scopesOf(d.Object) {
			key := scopedKind{scope, d.Group, d.Kind}
			if len(index.byScope[key]) < mostRivals {
				index.byScope[key] = append(index.byScope[key], d)
			}
		}
	}
	return index
}

// scopesOf returns the scopes that an object lies in, narrowest first.
func scopesOf(o *artifact.Object) []string {
	path := o.Document.File.Path
	return []string{path, filepath.Dir(path), ""}
}

// For returns the CRDs that define an object's kind and serve its version. It takes those of the object's own file,
// else of its folder, else of any file, else of --crds. There are several if that place defines the kind more than once.
// If no CRD serves the version, it returns the nearest that define the kind, and served is false.
func (index *Index) For(o *artifact.Object) (definitions []*Definition, served bool) {
	group, version, isCustom := strings.Cut(o.APIVersion, "/")
	if !isCustom || group == "" || o.Kind == "" {
		return nil, false
	}
	var candidates [][]*Definition
	for _, scope := range scopesOf(o) {
		candidates = append(candidates, index.byScope[scopedKind{scope, group, o.Kind}])
	}
	// A custom group has a dot, so the built-in kinds do not cause the extra files to be read.
	if extra := index.set.CRDs; extra != nil && strings.Contains(group, ".") {
		candidates = append(candidates, Of(extra).byScope[scopedKind{"", group, o.Kind}])
	}
	for _, found := range candidates {
		serving := slices.DeleteFunc(slices.Clone(found), func(d *Definition) bool { return d.Served(version) == nil })
		if len(serving) > 0 {
			return serving, true
		}
		if len(definitions) == 0 {
			definitions = found
		}
	}
	return definitions, false
}

// VersionOf returns the version of a CRD that serves an object, or nil.
func (d *Definition) VersionOf(o *artifact.Object) *crds.SchemaVersion {
	_, version, _ := strings.Cut(o.APIVersion, "/")
	return d.Served(version)
}
