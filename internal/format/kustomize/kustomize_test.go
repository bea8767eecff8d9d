package kustomize_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: nest}\nstringData: {password: horse}\n"

// Whatever the kustomization says, loading ends without a panic, every object leads back to a file of the release,
// every use is in the data, and no message quotes a resource.
func FuzzKustomization(f *testing.F) {
	for _, seed := range []string{
		"", "[]", "resources: a", "resources: [secret.yaml, secret.yaml]", "resources: [., .., '', ~]",
		"resources: [secret.yaml]\npatches: [secret.yaml, {path: secret.yaml}, {}]",
		"resources: [secret.yaml]\npatches: [{target: {kind: Secret}, patch: '- {op: test, path: /stringData/password, value: x}'}]",
		"resources: [secret.yaml]\nreplacements: [{}, {targets: [~]}, {source: {}, targets: [{select: {}, fieldPaths: [stringData.password.a]}]}]",
		"transformers: ['{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: \"https://example.com/a\"}']",
		"secretGenerator: [{name: a, envs: [secret.yaml]}]\nhelmCharts: [{}]\nvars: [{}]\ninventory: {}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := &releases.Release{Source: "app.tgz", Files: []releases.File{
			releases.NewFile("app.tgz/kustomization.yaml", "kustomization.yaml", []byte(text)),
			releases.NewFile("app.tgz/secret.yaml", "secret.yaml", []byte(secret)),
		}}
		loader := artifact.Loader{Formats: []artifact.Format{kustomize.Format{}}, Matrix: matrix.Builtin(), Opener: &releases.Opener{Offline: true}}
		set, err := loader.Load(t.Context(), artifact.Input{Sources: []*releases.Release{source}})
		if _, isLimit := errors.AsType[limits.Error](err); isLimit {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		for o := range set.Objects() {
			if at := o.At("metadata", "name").InSource(); at.File == nil || at.End > len(at.File.Source) {
				t.Errorf("%s has no place in the source", o.Kind)
			}
		}
		for _, b := range kustomize.Builds(set) {
			for _, fault := range b.Faults {
				if strings.Contains(fault.Message, "horse") && !strings.Contains(text, "horse") {
					t.Errorf("a fault quotes a resource: %s", fault.Message)
				}
			}
			for _, use := range b.Uses {
				if b.Capability(use).Evidence == "" {
					t.Errorf("the data lacks %s", use.Capability)
				}
			}
		}
	})
}
