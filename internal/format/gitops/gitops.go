// Package gitops holds what the formats of Flux and Argo CD share. Both apply folders and charts that objects in the
// repository declare, and those folders may declare more.
package gitops

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/search"
	"github.com/compatctl/compatctl/releases"
)

// Repository is the files that one GitOps tool works on, during one load.
type Repository struct {
	*kustomize.Tree

	Host  string // the tool's name in the matrix
	Units []*artifact.Unit

	charts    []string        // the folders of those that were rendered
	ctx       context.Context //nolint:containedctx // a Repository lives for one call of a format
	remotes   map[string][]string
	downloads map[string]download
}

// NewRepository returns the repository of a tree.
func NewRepository(ctx context.Context, tree *kustomize.Tree, host string) *Repository {
	return &Repository{Tree: tree, Host: host, ctx: ctx, remotes: map[string][]string{}, downloads: map[string]download{}}
}

// Follows reports whether a tool's objects are followed to what they declare. With another client that the user named,
// such as kubectl, the question is only whether that client can apply the objects themselves.
func Follows(load *artifact.Load, host string) bool {
	return load.IsNamed(host) || artifact.Setting[kustomize.Scope](load.Set) == kustomize.Everywhere
}

// Mentioning returns the paths of the manifests that hold a text, outside charts. A file that cannot be read is left to later formats.
func Mentioning(sources []*releases.Release, read func(releases.File) (*artifact.File, error), text string) []string {
	var paths []string
	for _, source := range sources {
		var charts []string
		for _, f := range source.Files {
			if filepath.Base(f.Name) == "Chart.yaml" {
				charts = append(charts, filepath.Dir(f.Path))
			}
		}
		for _, f := range source.Files {
			path := filepath.Clean(f.Path)
			inChart := func(folder string) bool { return sourcename.Contains(folder, path) }
			if !artifact.HasManifestExtension(f.Name) && !source.Single || slices.ContainsFunc(charts, inChart) {
				continue
			}
			if file, err := read(f); err == nil && search.Contains(file.Source, text) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// ObjectsIn returns the objects of files as they are written.
func (r *Repository) ObjectsIn(paths ...string) []*artifact.Object {
	var objects []*artifact.Object
	for _, path := range paths {
		f := r.File(path)
		if f.Encoding == yamldoc.Binary {
			r.Fail(fmt.Errorf("%s: %s", f.Path, yamldoc.NotText))
		}
		objects = append(objects, Objects(r.Documents(f))...)
	}
	return objects
}

// Objects returns the objects of documents.
func Objects(documents []*artifact.Document) []*artifact.Object {
	var objects []*artifact.Object
	for _, d := range documents {
		objects = append(objects, d.Objects...)
	}
	return objects
}

// Model is the model of a unit that a GitOps tool installs.
type Model struct {
	Declaration *artifact.Object // nil for the kustomization that holds the first declarations
	Build       *kustomize.Build // nil unless kustomize builds it
	// MissingPath is set if the declaration names a folder of this repository that does not exist.
	MissingPath *MissingPath
	// MissingCharts are the remote charts that their repository or registry says it does not have.
	MissingCharts []Chart
	// Detail is what the tool's own format knows besides.
	Detail any
}

// MissingPath is a reference to a folder or file that is not in the repository.
type MissingPath struct {
	At      artifact.Location
	Path    string
	Certain bool // the source is known to be this repository
}

// KustomizeBuild gives the unit the rules about kustomizations.
func (m *Model) KustomizeBuild() *kustomize.Build { return m.Build }

// Models returns the models of a set's units that a GitOps tool installs.
func Models(set *artifact.Set) []*Model { return artifact.Models[*Model](set) }

// NewUnit adds a unit for a declaration. cluster tells apart those of one name.
func (r *Repository) NewUnit(cluster string, declaration *artifact.Object) (*artifact.Unit, *Model) {
	model := &Model{Declaration: declaration}
	u := &artifact.Unit{Name: cluster, Model: model, Host: r.Host, Clients: []string{r.Host, kube.Client}, Sources: r.Load().Sources}
	if declaration != nil {
		u.Name = path.Join(cluster, declaration.Kind, declaration.Node.Text("metadata", "namespace"), declaration.Name)
		u.Path = declaration.At().InSource().Path
	}
	r.Units = append(r.Units, u)
	return u, model
}

// CheckDeclarations ends a run in which declarations keep declaring others under new names. o is the newest of count,
// and depth others led to it.
func (r *Repository) CheckDeclarations(o *artifact.Object, count, depth int) {
	if count > limits.Declarations || depth > limits.Nesting {
		r.Fail(fmt.Errorf("%s: %w", o.At().InSource().Path, limits.ErrDeclarations))
	}
}

// Describe returns a declaration's kind and name for use in a message.
func Describe(o *artifact.Object) string { return o.Kind + " " + o.Show("metadata", "name") }

// NotRead lists what a unit's declaration refers to as not checked.
func NotRead(u *artifact.Unit, at artifact.Location, what, why string) {
	u.Unread = append(u.Unread, artifact.Unread{At: at, What: what, Why: why})
}

// Parse gives a generated file the documents of a text that was made from it.
func (r *Repository) Parse(f *artifact.File, text srcmap.Text) {
	f.Verbatim = true
	f.Installer = r.Host
	f.Documents = f.Split(text)
	if err := r.Load().ParseDocuments(r.ctx, f.Documents, artifact.StandInSearch{}); err != nil {
		r.Fail(err)
		f.Documents = nil
	}
}

// Edits returns a change to a kustomization for each item of a list in a declaration, or for any other value.
func Edits(o *artifact.Object, field string, n *yamldoc.Node) []kustomize.Edit {
	nodes := n.Items()
	if n.Text() != "" || n.Type() == yamldoc.Object {
		nodes = []*yamldoc.Node{n}
	}
	var edits []kustomize.Edit
	for _, node := range nodes {
		edits = append(edits, kustomize.Edit{Field: field, Value: kustomize.Value(node), Document: o.Document, Node: node})
	}
	return edits
}
