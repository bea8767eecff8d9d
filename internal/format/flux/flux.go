// Package flux is the format of a repository that Flux applies: its Kustomizations and HelmReleases.
package flux

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Client is Flux's name in the matrix.
const Client = "flux"

// groupSuffix ends the name of each of Flux's API groups. With the slash it is found in an apiVersion, and not in a CRD.
const groupSuffix = ".toolkit.fluxcd.io/"

// Format claims each Kustomization and each HelmRelease as a unit whose model is a *gitops.Model.
// A Kustomization's Detail is its *Substitution.
type Format struct{}

// About implements artifact.Format.
func (Format) About() artifact.About {
	return artifact.About{
		Name: "Flux repository", Installer: Client,
		WhyNotPlainApply: "Flux applies these files. Plain `kubectl apply` neither builds them nor substitutes their variables.",
	}
}

// IsObject reports whether an object belongs to one of Flux's API groups.
func IsObject(o *artifact.Object) bool { return strings.Contains(o.APIVersion, groupSuffix) }

// IsDeclaration reports whether an object is a Kustomization or a HelmRelease.
func IsDeclaration(o *artifact.Object) bool { return is(o, "Kustomization") || is(o, "HelmRelease") }

func is(o *artifact.Object, kind string) bool { return o.Kind == kind && IsObject(o) }

// repository is one load of a Flux repository.
type repository struct {
	*gitops.Repository

	written []*artifact.Object // Flux's objects, as the files have them
	applied []string           // the folders that Kustomizations apply
}

func newRepository(ctx context.Context, tree *kustomize.Tree, paths []string) *repository {
	r := &repository{Repository: gitops.NewRepository(ctx, tree, Client)}
	r.written = slices.DeleteFunc(r.ObjectsIn(paths...), func(o *artifact.Object) bool { return !IsObject(o) })
	return r
}

// Claim implements artifact.Format.
func (Format) Claim(ctx context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	if !gitops.Follows(load, Client) {
		return nil, nil
	}
	load.Prefetch(kube.Client)
	paths := gitops.Mentioning(load.Rest, load.Peek, groupSuffix+"v")
	if len(paths) == 0 {
		return nil, nil
	}
	r := newRepository(ctx, kustomize.NewTree(ctx, load), paths)
	if len(r.written) == 0 {
		return nil, r.Err()
	}
	if err := load.Involve(Client); err != nil {
		return nil, err
	}
	for _, c := range r.clusters() {
		c.reconcile()
	}
	r.nameVersion()
	r.withhold()
	return r.Units, r.Err()
}

// Expand implements artifact.Format. Claim has done it: only the objects tell which files are Flux's.
func (Format) Expand(context.Context, *artifact.Load, []*artifact.Unit) error { return nil }

// Locate implements artifact.Locator.
func (Format) Locate(ctx context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	paths := gitops.Mentioning([]*releases.Release{{Files: listing.Files}}, artifact.Read, groupSuffix+"v")
	if len(paths) == 0 {
		return nil, nil
	}
	tree := kustomize.TreeOfListing(ctx, listing)
	r := newRepository(ctx, tree, paths)
	declarations := r.declarations()
	return r.Site(listing, Client, declarations), r.Err()
}

// declarations returns the Kustomizations and HelmReleases as they are written, with what each would apply.
func (r *repository) declarations() []gitops.Declaration {
	var all []gitops.Declaration
	for _, o := range r.written {
		d := gitops.Declaration{Object: o}
		c := &cluster{repository: r}
		switch {
		case is(o, "Kustomization"):
			if place := c.place(o, o.Node.Get("spec", "sourceRef"), o.Node.Get("spec", "path")); place.folder != "" {
				d.Folders = []string{place.folder}
				d.Reads = gitops.Paths(c.plan(o, place).Inputs)
			}
		case is(o, "HelmRelease"):
			spec := o.Node.Get("spec", "chart", "spec")
			if place := c.place(o, spec.Get("sourceRef"), spec.Get("chart")); spec.Text("sourceRef", "kind") == "GitRepository" && place.folder != "" {
				d.Folders = []string{place.folder}
				d.Charts = d.Folders
			}
		default:
			continue
		}
		all = append(all, d)
	}
	return all
}

// clusters returns a cluster for each folder in which Flux starts.
func (r *repository) clusters() []*cluster {
	all := r.declarations()
	written, kustomizations := r.Entries(all)
	var clusters []*cluster
	at := func(folder, file string, appliesItself bool) *cluster {
		root, _ := r.RootOf(file, ".")
		name := gitops.Relative(root, folder)
		i := slices.IndexFunc(clusters, func(c *cluster) bool { return c.folder == folder })
		if i < 0 {
			i = len(clusters)
			clusters = append(clusters, &cluster{repository: r, name: name, folder: folder, isPart: !appliesItself && !r.IsWhole(root)})
		}
		return clusters[i]
	}
	for _, d := range written {
		if d.AppliesItself() {
			c := at(d.Folders[0], d.Path(), true)
			c.bootstrap = append(c.bootstrap, d.Object)
		}
	}
	for _, d := range written {
		isCovered := slices.ContainsFunc(written, func(other gitops.Declaration) bool {
			return other.AppliesItself() && slices.Contains(other.Reads, d.Path())
		})
		if !isCovered {
			c := at(filepath.Dir(d.Path()), d.Path(), false)
			c.declare([]*artifact.Object{d.Object})
			c.addNeighbours()
		}
	}
	for _, b := range kustomizations {
		c := at(b.Folder, b.At.Path, false)
		b.Conditional = false
		c.declare(r.BuildEntry(b, c.name))
	}
	return clusters
}

// withhold takes from later formats what was read, and the other manifests in the folders that Flux builds.
func (r *repository) withhold() {
	var unused []string
	r.Withhold(func(path string) string {
		if r.IsInstalledChart(path) {
			return "no HelmRelease reads it"
		}
		isApplied := slices.ContainsFunc(r.applied, func(folder string) bool { return sourcename.Contains(folder, path) })
		if !isApplied || r.InChart(path) || !artifact.HasManifestExtension(path) && !kustomize.IsFileName(path) {
			return ""
		}
		if kustomize.IsFileName(path) {
			unused = append(unused, filepath.Dir(path))
		}
		return "no Flux Kustomization applies it"
	})
	if len(unused) > 0 {
		u, _ := r.NewUnit("unused", nil)
		gitops.NotRead(u, artifact.AtPath(""), "the kustomizations in "+strings.Join(unused, ", "), "no Flux Kustomization applies them")
	}
}

// nameVersion says which Flux must work, if the repository holds Flux's own manifests, and of only one version.
func (r *repository) nameVersion() {
	var versions []string
	var where string
	for _, u := range r.Units {
		for _, v := range u.Variants {
			for _, o := range gitops.Objects(v.Documents) {
				labels := o.Node.Get("metadata", "labels")
				if o.Kind == "Deployment" && o.Name == "kustomize-controller" && labels.Text("app.kubernetes.io/part-of") == Client {
					versions = append(versions, labels.Text("app.kubernetes.io/version"))
					where = o.At().InSource().Path
				}
			}
		}
	}
	if len(slices.Compact(versions)) != 1 {
		return
	}
	if v, err := matrix.ParseVersion(versions[0]); err == nil && r.Load().Set.Client(Client).Known().Contains(v) {
		r.Units[0].Audience = &artifact.Audience{
			Client: Client, Versions: matrix.Exactly(v), Source: filepath.Base(where), Reason: where + " installs Flux " + v.Text() + ".",
		}
	}
}
