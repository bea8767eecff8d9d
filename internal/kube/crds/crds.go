// Package crds reads CustomResourceDefinitions, and judges them and their custom resources as an API server does.
// Package cel handles the CEL rules in them.
package crds

import (
	"cmp"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Version is one API version of a CRD.
type Version struct {
	Name                        *yamldoc.Node // nil if it has none
	Served, Storage, Deprecated bool
	Schema                      *yamldoc.Node
}

// Versions reads both forms of a CRD: v1beta1 may have a single version, and one schema for all.
// It returns at least one.
func Versions(crd *yamldoc.Node) []Version {
	spec := crd.Get("spec")
	shared := spec.Get("validation", "openAPIV3Schema")
	var versions []Version
	for _, item := range spec.Get("versions").Items() {
		served, known := item.Get("served").Bool()
		storage, _ := item.Get("storage").Bool()
		deprecated, _ := item.Get("deprecated").Bool()
		schema := cmp.Or(item.Get("schema", "openAPIV3Schema"), shared)
		versions = append(versions, Version{item.Get("name"), served || !known, storage, deprecated, schema})
	}
	if len(versions) == 0 {
		return []Version{{Name: spec.Get("version"), Served: true, Storage: true, Schema: shared}}
	}
	return versions
}
