// Package kustomize is the format of kustomizations. It builds them in memory with kustomize's own library, which is
// given no plugin, no command and no network. The formats of Flux and Argo CD build through it too.
package kustomize

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/capi"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Client is kustomize's name in the matrix.
const Client = "kustomize"

// Input is the role of a file that a build reads. Only the build's output is applied, so a patch is never taken for an object.
var Input = artifact.Role{Name: "input of a build", NotApplied: true}

// Format claims each kustomization that no other takes in, as a unit whose model is a *Build.
// Its settings are a Scope and an OnlyVersion.
type Format struct{}

// Scope says which kustomizations of a source are built.
type Scope uint8

// The scopes.
const (
	Everywhere Scope = iota
	TopOnly          // the one in the source's own folder, as for kubectl apply -k
)

// OnlyVersion is the setting that asks for the objects of one version, where older ones build others without failing.
type OnlyVersion matrix.Version

// IsKustomization reports whether a source is a folder with a kustomization file of its own.
func IsKustomization(source *releases.Release) bool {
	return !source.Single && slices.ContainsFunc(source.Files, func(f releases.File) bool { return slices.Contains(fileNames, f.Name) })
}

// About implements artifact.Format.
func (Format) About() artifact.About {
	return artifact.About{
		Name: "kustomization", Installer: Client,
		WhyNotPlainApply: "Apply a kustomization with `kubectl apply -k`, or apply the output of `kustomize build`.",
	}
}

// root is a kustomization that was found in a source.
type root struct {
	*Build

	source *releases.Release
	isTop  bool
}

// Claim implements artifact.Format.
func (Format) Claim(ctx context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	scope := artifact.Setting[Scope](load.Set)
	hasKustomization := func(source *releases.Release) bool {
		return slices.ContainsFunc(source.Files, func(f releases.File) bool { return IsFileName(f.Name) })
	}
	if !slices.ContainsFunc(load.Rest, hasKustomization) {
		return nil, nil
	}
	load.Prefetch(Client, kube.Client)
	tree := NewTree(ctx, load)
	found := find(tree, scope)
	var units []*artifact.Unit
	var charts []string
	for _, r := range roots(found) {
		charts = append(charts, r.ChartFolders()...)
		name, _ := filepath.Rel(FolderOf(r.source), r.Folder) // it lies in the source
		r.Hosts = namedHosts(load)
		u := &artifact.Unit{
			Name: filepath.ToSlash(name), Path: r.Folder, Version: load.Set.Version, Model: r.Build,
			Sources: []*releases.Release{r.source}, Clients: append([]string{kube.Client}, r.Hosts...),
		}
		output := r.Output()
		r.AddTo(u, output)
		if isForClusterctl(load, output) {
			output.Installer = capi.Clusterctl
			u.Clients = append(u.Clients, capi.Clusterctl)
		}
		units = append(units, u)
	}
	var channels []string
	for _, rest := range load.Rest {
		channels = append(channels, channelFolders(tree, found, rest.Files)...)
	}
	tree.Withhold(func(path string) string {
		if scope == TopOnly {
			return "the kustomization does not refer to it"
		}
		if slices.ContainsFunc(charts, func(folder string) bool { return sourcename.Contains(folder, path) }) {
			return "the chart is rendered without it"
		}
		return whyUnused(tree, found, channels, path)
	})
	return units, tree.Err()
}

// find plans every kustomization of the sources that is not part of a chart.
func find(tree *Tree, scope Scope) []root {
	var found []root
	for i, rest := range tree.load.Rest {
		source := tree.load.Sources[i]
		for _, f := range rest.Files {
			folder := filepath.Dir(f.Path)
			isTop := !strings.Contains(f.Name, "/")
			isKnown := func(r root) bool { return r.Folder == folder }
			if !IsFileName(f.Name) || scope == TopOnly && !isTop || !isTop && tree.InChart(f.Path) || slices.ContainsFunc(found, isKnown) {
				continue
			}
			if !isFluxObject(tree.File(filepath.Clean(f.Path))) {
				found = append(found, root{tree.Plan(folder, Options{}), source, isTop})
			}
		}
	}
	return found
}

// Roots plans the kustomizations that no other takes in, among the files that are not claimed yet.
func (t *Tree) Roots() []*Build {
	var builds []*Build
	for _, r := range roots(find(t, Everywhere)) {
		builds = append(builds, r.Build)
	}
	return builds
}

// isFluxObject reports whether a file that has the name of a kustomization holds Flux's object of the same kind.
func isFluxObject(f *artifact.File) bool {
	return strings.HasPrefix(f.Source, "apiVersion: kustomize.toolkit.") || strings.Contains(f.Source, "\napiVersion: kustomize.toolkit.")
}

// roots returns the kustomizations that are built by themselves. A Component is, only if the user named it.
func roots(found []root) []root {
	takenInBy := map[string][]root{}
	hasTop := map[*releases.Release]bool{}
	for _, r := range found {
		hasTop[r.source] = hasTop[r.source] || r.isTop
		for _, base := range r.Bases() {
			takenInBy[base] = append(takenInBy[base], r)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(r root) bool {
		// A folder with a kustomization of its own is built as that. The others in it may be unused, or be examples.
		r.Conditional = hasTop[r.source] && !r.isTop || r.IsComponent()
		// Kustomizations that take each other in are all built, so that the cycle is reported.
		isBase := slices.ContainsFunc(takenInBy[r.Folder], func(other root) bool {
			return !slices.Contains(r.Bases(), other.Folder) && (!r.isTop || other.isTop)
		})
		return isBase || r.IsComponent() && !r.isTop
	})
}

// namedHosts returns the named clients that can run kustomize, or else kustomize.
func namedHosts(load *artifact.Load) []string {
	var hosts []string
	for _, client := range load.Named {
		if client.Name() == Client || artifact.Embeds(client, Client) {
			hosts = append(hosts, client.Name())
		}
	}
	// In a repository that Argo CD or Flux applies, the kustomizations that they do not name are likely theirs too.
	if i := slices.IndexFunc(load.Set.Units, func(u *artifact.Unit) bool { return u.Host != "" }); i >= 0 && len(hosts) == 0 {
		return []string{load.Set.Units[i].Host}
	}
	if len(hosts) == 0 {
		return []string{Client}
	}
	return hosts
}

// isForClusterctl reports whether a build gives a Cluster API file, which clusterctl expands afterwards.
func isForClusterctl(load *artifact.Load, output *artifact.File) bool {
	return strings.Contains(output.Source, "${") && capi.Recognises(output) && !load.IsNamedByUser(manifest.Kubectl)
}

// whyUnused returns why a file in the folder of a kustomization is not checked as a loose manifest, or "".
// It is likely to be a patch that is switched off, unless it lies in one of the folders of kops channels.
func whyUnused(tree *Tree, found []root, channels []string, path string) string {
	if slices.ContainsFunc(channels, func(folder string) bool { return sourcename.Contains(folder, path) }) {
		return ""
	}
	if !artifact.HasManifestExtension(path) || tree.InChart(path) || !slices.ContainsFunc(found, func(r root) bool { return sourcename.Contains(r.Folder, path) }) {
		return ""
	}
	if f := (&artifact.File{Name: filepath.Base(path)}); capi.Recognises(f) || f.Stem() == "metadata" {
		return "" // a file of a provider's release, by its name
	}
	return "no kustomization that is built refers to it"
}

// channelFolders returns the folders of the kops channels among the files that the kustomizations leave unused.
func channelFolders(tree *Tree, found []root, files []releases.File) []string {
	var folders []string
	for _, file := range files {
		if path := filepath.Clean(file.Path); tree.read[path] != nil || whyUnused(tree, found, nil, path) == "" {
			continue
		}
		if f, err := artifact.Read(file); err == nil && kops.IsChannel(f) {
			folders = append(folders, filepath.Dir(file.Path))
		}
	}
	return folders
}

// Expand implements artifact.Format.
func (Format) Expand(ctx context.Context, load *artifact.Load, units []*artifact.Unit) error {
	for _, u := range units {
		b := u.Model.(*Build)
		output := OutputOf(u)
		expands := func(*artifact.File) bool { return output.Installer == capi.Clusterctl || load.NamesExpander() }
		var err error
		if len(b.guarded) > 0 && !expands(output) {
			output.Documents = output.Split(b.Text(output))
			err = load.ParseDocuments(ctx, output.Documents, artifact.StandInSearch{})
		} else {
			err = load.ParseFiles(ctx, []*artifact.File{output}, expands)
		}
		if err != nil {
			return err
		}
		u.AddVariant(&artifact.Variant{Use: b.Use()}, output)
	}
	return involveKubectl(load, units)
}

// involveKubectl also reports on kubectl apply -k when no client was named, unless the files are not meant for it:
// they need a flag that it lacks, or have placeholders that another program must expand first.
func involveKubectl(load *artifact.Load, units []*artifact.Unit) error {
	if len(units) == 0 || slices.ContainsFunc(load.Named, func(c *matrix.Client) bool { return !c.IsServer() || artifact.Embeds(c, Client) }) {
		return nil
	}
	if slices.ContainsFunc(load.Set.Files, func(f *artifact.File) bool { return f.IsApplied() && strings.Contains(f.Source, "${") }) {
		return nil
	}
	for _, u := range load.Set.Units {
		if b, is := u.Model.(*Build); is && len(b.Flags) > 0 || !is && (u.Model != nil || u.Host != "") {
			return nil
		}
	}
	for _, u := range units {
		b := u.Model.(*Build)
		b.Hosts = append(b.Hosts, manifest.Kubectl)
		u.Clients = append(u.Clients, manifest.Kubectl)
	}
	return load.Involve(manifest.Kubectl)
}
