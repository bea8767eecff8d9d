// Package formattest loads files with one format, for that format's tests.
package formattest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Load loads files as one release folder, with the plain manifests' format behind the given one.
func Load(t *testing.T, format artifact.Format, folder string, files map[string]string, named ...string) *artifact.Set {
	t.Helper()
	release := &releases.Release{Source: folder}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		release.Files = append(release.Files, releases.NewFile(filepath.Join(folder, name), name, []byte(files[name])))
	}
	loader := artifact.Loader{Formats: []artifact.Format{format, manifest.Format{}}, Matrix: matrix.Builtin()}
	for _, name := range named {
		client, err := loader.Matrix.Client(name)
		if err != nil {
			t.Fatal(err)
		}
		loader.Named = append(loader.Named, client)
	}
	set, err := loader.Load(t.Context(), artifact.Input{Sources: []*releases.Release{release}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// Version parses a version.
func Version(t *testing.T, text string) matrix.Version {
	t.Helper()
	v, err := matrix.ParseVersion(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Kinds lists the kinds of a variant's objects.
func Kinds(v *artifact.Variant) string {
	var all []string
	for _, d := range v.Documents {
		for _, o := range d.Objects {
			all = append(all, o.Kind)
		}
	}
	return strings.Join(all, " ")
}
