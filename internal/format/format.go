// Package format lists the ecosystems whose files compatctl reads. Each has a folder below.
package format

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/argocd"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/format/manifest"
)

// All is in the order in which the formats claim files. Those that claim whole folders come first,
// and plain manifests take what is left.
var All = []artifact.Format{
	flux.Format{},
	argocd.Format{},
	kustomize.Format{},
	helm.Format{},
	kops.Format{},
	capi.Format{},
	manifest.Format{},
}

// Plain holds the formats of files that can be applied as they are; see artifact.Loader.AsGiven.
var Plain = []artifact.Format{capi.Format{}, manifest.Format{}}

// Main returns the units that a set is a release of: those of the format with the highest precedence.
// A provider that ships a chart beside its components is a release of the provider.
func Main(set *artifact.Set) (artifact.About, []*artifact.Unit) {
	about := manifest.Format{}.About()
	for _, u := range set.Units {
		if u.Format != nil && u.Model != nil && u.Format.About().Precedence > about.Precedence {
			about = u.Format.About()
		}
	}
	return about, slices.DeleteFunc(slices.Clone(set.Units), func(u *artifact.Unit) bool {
		return u.Format == nil || u.Format.About().Name != about.Name
	})
}

// Present describes the formats that have a unit in the set, in the order of All.
func Present(set *artifact.Set) []artifact.About {
	var present []artifact.About
	for _, format := range All {
		if slices.ContainsFunc(set.Units, func(u *artifact.Unit) bool { return u.Format == format }) {
			present = append(present, format.About())
		}
	}
	return present
}
