// Package manifest is the format of plain Kubernetes manifests, which takes what no other format has claimed.
// Other formats use it for the manifests among their own files.
package manifest

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/releases"
)

// Kubectl is the name of the client that applies manifests as they are.
const Kubectl = "kubectl"

// Format claims loose manifests, all as one unit.
type Format struct{}

// About implements artifact.Format.
func (Format) About() artifact.About { return artifact.About{Name: "manifests", Installer: Kubectl} }

// Claim implements artifact.Format. It lists every file that it leaves as skipped.
func (Format) Claim(_ context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	files, err := load.Unclaimed()
	if err != nil {
		return nil, err
	}
	unit := &artifact.Unit{Path: load.Set.Source, Version: load.Set.Version, Clients: []string{kube.Client}}
	for _, f := range files {
		switch {
		case load.AsGiven:
			load.Add(unit, f)
		case IsGeneratorInput(f):
			load.Skip(f.Path, "an input to Helm or Kustomize, which is never applied")
		case Takes(load, f):
			load.Add(unit, f)
		default:
			load.Skip(f.Path, "holds no Kubernetes objects")
		}
	}
	if len(unit.Files) == 0 {
		return nil, nil
	}
	return []*artifact.Unit{unit}, nil
}

// Expand implements artifact.Format.
func (Format) Expand(ctx context.Context, load *artifact.Load, units []*artifact.Unit) error {
	for _, u := range units {
		if err := Parse(ctx, load, u.Files); err != nil {
			return err
		}
		u.AddVariant(&artifact.Variant{}, u.Files...)
	}
	return nil
}

// Parse gives manifests their documents. It expands ${…} first if a client that does so was named.
func Parse(ctx context.Context, load *artifact.Load, files []*artifact.File) error {
	return load.ParseFiles(ctx, files, func(f *artifact.File) bool { return !f.Verbatim && load.NamesExpander() })
}

var (
	apiVersionKey = regexp.MustCompile(`^(?:- +|--- +)?apiVersion["']? *:|["']apiVersion["']\s*:|[{,]\s*apiVersion *:`)
	kustomizeLine = regexp.MustCompile(`^apiVersion: *["']?kustomize\.config\.k8s\.io/`)
	topLevelKind  = regexp.MustCompile(`^kind:`)
)

// Takes reports whether an unclaimed file is checked as a manifest. One that was named by itself is checked although
// it shows no object, if a named client expands ${…}: a fragment still has placeholders.
func Takes(load *artifact.Load, f *artifact.File) bool {
	if HoldsObjects(f) && !f.HasLine("kustomize.config", kustomizeLine) {
		return true
	}
	isYAML := artifact.HasManifestExtension(f.Name) || f.Name == releases.StdinPath
	return f.Release().Single && isYAML && strings.TrimSpace(f.Source) != "" && load.NamesExpander()
}

// HoldsObjects goes by the text. It also counts an object that lacks its apiVersion, so that the lack is reported.
func HoldsObjects(f *artifact.File) bool {
	return f.HasLine("apiVersion", apiVersionKey) || f.HasTopLevelKey("apiVersion") || f.HasTopLevelKey("kind") && f.HasTopLevelKey("metadata")
}

// DeclaresKind reports whether some document of the file has a kind.
func DeclaresKind(f *artifact.File) bool { return f.HasLine("kind:", topLevelKind) }

// IsGeneratorInput knows values and kustomization files, which may hold objects and template markers.
func IsGeneratorInput(f *artifact.File) bool {
	words := strings.FieldsFunc(f.Stem(), func(r rune) bool { return strings.ContainsRune("-_.", r) })
	return f.Stem() == "kustomization" || slices.Contains(words, "values") && !DeclaresKind(f)
}
