// Package argocd is the format of a repository that Argo CD applies: the sources of its Applications.
package argocd

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// Client is Argo CD's name in the matrix.
const Client = "argocd"

const apiVersion = "argoproj.io/v1alpha1"

// Format claims each source of an Application as a unit whose model is a *gitops.Model.
type Format struct{}

// About implements artifact.Format.
func (Format) About() artifact.About {
	return artifact.About{
		Name: "Argo CD repository", Installer: Client,
		WhyNotPlainApply: "Argo CD applies these files. Apply only the first Application yourself.",
	}
}

// IsDeclaration reports whether an object is an Application or an ApplicationSet.
func IsDeclaration(o *artifact.Object) bool {
	return o.APIVersion == apiVersion && (o.Kind == "Application" || o.Kind == "ApplicationSet")
}

// repository is one load of an Argo CD repository.
type repository struct {
	*gitops.Repository

	written  []*artifact.Object // the declarations, as the files have them
	waiting  []waiting
	declared map[[4]string]bool
	depth    int                // how many Applications led to those that are declared now
	objects  []*artifact.Object // all that has been applied
	applied  []string           // the folders of the kustomizations that were built
	flags    []string           // those that argocd-cm gives kustomize
}

// waiting is a declaration, and the name of where the first one that led to it lies.
type waiting struct {
	*artifact.Object

	cluster string
}

func newRepository(ctx context.Context, tree *kustomize.Tree, paths []string) *repository {
	r := &repository{Repository: gitops.NewRepository(ctx, tree, Client), declared: map[[4]string]bool{}}
	r.written = slices.DeleteFunc(r.ObjectsIn(paths...), func(o *artifact.Object) bool { return !IsDeclaration(o) })
	return r
}

// Claim implements artifact.Format.
func (Format) Claim(ctx context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	paths := gitops.Mentioning(load.Rest, load.Peek, apiVersion)
	if len(paths) == 0 || !gitops.Follows(load, Client) {
		return nil, nil
	}
	r := newRepository(ctx, kustomize.NewTree(ctx, load), paths)
	if len(r.written) == 0 {
		return nil, r.Err()
	}
	if err := load.Involve(Client); err != nil {
		return nil, err
	}
	r.readBuildOptions()
	written, kustomizations := r.Entries(r.declarations())
	for _, d := range written {
		r.declare([]*artifact.Object{d.Object}, r.clusterAt(d.Path()))
	}
	for _, b := range kustomizations {
		b.GivenFlags = r.flags
		cluster := r.clusterAt(b.At.Path)
		r.declare(r.BuildEntry(b, cluster), cluster)
	}
	for len(r.waiting) > 0 && r.Err() == nil {
		round := r.waiting
		r.waiting = nil
		r.depth++
		r.downloadCharts(round)
		for _, w := range round {
			if r.Err() == nil {
				r.sync(w)
			}
		}
	}
	r.Withhold(func(path string) string {
		isBuilt := slices.ContainsFunc(r.applied, func(folder string) bool { return folder == filepath.Dir(path) })
		if r.IsInstalledChart(path) || isBuilt && artifact.HasManifestExtension(path) {
			return "no Application applies it"
		}
		return ""
	})
	return r.Units, r.Err()
}

// Expand implements artifact.Format. Claim has done it: only the objects tell which files are Argo CD's.
func (Format) Expand(context.Context, *artifact.Load, []*artifact.Unit) error { return nil }

// Locate implements artifact.Locator.
func (Format) Locate(ctx context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	paths := gitops.Mentioning([]*releases.Release{{Files: listing.Files}}, artifact.Read, apiVersion)
	if len(paths) == 0 {
		return nil, nil
	}
	r := newRepository(ctx, kustomize.TreeOfListing(ctx, listing), paths)
	return r.Site(listing, Client, r.declarations()), r.Err()
}

func (r *repository) clusterAt(file string) string {
	root, _ := r.RootOf(file, ".")
	return gitops.Relative(root, filepath.Dir(file))
}

// readBuildOptions looks for kustomize.buildOptions, which may stand in argocd-cm, a patch for it, or the values of Argo CD's chart.
func (r *repository) readBuildOptions() {
	for _, source := range r.Load().Sources {
		for _, f := range source.Files {
			if !artifact.HasManifestExtension(f.Name) {
				continue
			}
			file, err := r.Load().Peek(f) // a later format reports a file that cannot be read
			if err != nil || !strings.Contains(file.Source, "kustomize.buildOptions") {
				continue
			}
			for _, flag := range []string{kustomize.NoLoadRestrictor, kustomize.EnableHelm} {
				if words := strings.Fields(flag); strings.Contains(file.Source, words[len(words)-1]) {
					r.flags = append(r.flags, flag)
				}
			}
		}
	}
}

// declarations returns the Applications as they are written, with what each would apply.
func (r *repository) declarations() []gitops.Declaration {
	var all []gitops.Declaration
	for _, o := range r.written {
		d := gitops.Declaration{Object: o}
		for _, s := range r.sourcesOf(o) {
			if s.folder == "" || s.node.Get("path") == nil {
				continue
			}
			d.Folders = append(d.Folders, s.folder)
			switch s.tool() {
			case kustomizeTool:
				b := s.plan()
				d.Reads = append(d.Reads, gitops.Paths(b.Inputs)...)
				d.Charts = append(d.Charts, b.ChartFolders()...)
			case directoryTool:
				d.Reads = append(d.Reads, s.manifests()...)
			case helmTool:
				d.Charts = append(d.Charts, s.folder)
			case pluginTool:
			}
		}
		for _, s := range r.sourcesOf(o) {
			for _, name := range s.node.Get("helm", "valueFiles").Items() {
				if file, _ := s.valuesPath(name.Text()); file != "" {
					d.Reads = append(d.Reads, file)
				}
			}
		}
		all = append(all, d)
	}
	return all
}

// declare notes the objects that were applied, and queues the declarations among them.
func (r *repository) declare(objects []*artifact.Object, cluster string) {
	r.objects = append(r.objects, objects...)
	for _, o := range objects {
		key := [4]string{cluster, o.Kind, o.Node.Text("metadata", "namespace"), o.Name}
		if IsDeclaration(o) && !r.declared[key] {
			r.declared[key] = true
			r.CheckDeclarations(o, len(r.declared), r.depth)
			r.waiting = append(r.waiting, waiting{o, cluster})
		}
	}
}

func (r *repository) downloadCharts(round []waiting) {
	var charts []string
	for _, w := range round {
		for _, s := range r.sourcesOf(w.Object) {
			charts = append(charts, s.chart)
		}
	}
	r.Download(charts)
}

// sync applies each source of a declaration as a unit.
func (r *repository) sync(w waiting) {
	sources := r.sourcesOf(w.Object)
	if len(sources) == 0 {
		why := "it has no source"
		if w.Kind == "ApplicationSet" {
			why = "the generators of an ApplicationSet are not run"
		}
		u, _ := r.NewUnit(w.cluster, w.Object)
		gitops.NotRead(u, w.At(), "what "+gitops.Describe(w.Object)+" applies", why)
		return
	}
	for i, s := range sources {
		if s.node.Get("ref") != nil && s.node.Get("path") == nil && s.node.Get("chart") == nil {
			continue // it only lends its files to the others
		}
		u, model := r.NewUnit(w.cluster, w.Object)
		if i > 0 {
			u.Name += "/" + strconv.Itoa(i)
		}
		s.apply(u, model)
		for _, each := range append([]*artifact.Unit{u}, u.Parts...) {
			for _, v := range each.Variants {
				configure(v, w.Node.Get("spec"))
				if v.Label == "" {
					r.declare(gitops.Objects(v.Documents), w.cluster)
				}
			}
		}
	}
}

// configure says how an Application's sync options apply a variant's objects.
func configure(v *artifact.Variant, spec *yamldoc.Node) {
	v.Namespace = spec.Text("destination", "namespace")
	has := func(o *artifact.Object, option string) bool {
		own := strings.Split(strings.ReplaceAll(o.Node.Text("metadata", "annotations", "argocd.argoproj.io/sync-options"), " ", ""), ",")
		inherits := slices.ContainsFunc(spec.Get("syncPolicy", "syncOptions").Items(), func(n *yamldoc.Node) bool { return n.Text() == option+"=true" })
		return slices.Contains(own, option+"=true") || inherits && !slices.Contains(own, option+"=false")
	}
	v.Update = func(o *artifact.Object) artifact.Update {
		switch {
		case has(o, "Force"):
			return artifact.Recreated
		case has(o, "Replace"):
			return artifact.Overwritten
		}
		return artifact.Patched // also for a chart's crds/, which Helm itself never updates
	}
	v.Sending = func(o *artifact.Object) artifact.Sending {
		switch {
		case has(o, "Replace"):
			return artifact.CreateOrReplace
		case has(o, "ServerSideApply"):
			return artifact.ServerSideApply
		}
		return artifact.AsUsual
	}
}
