package flux

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// bootstrapName is the name that flux bootstrap gives the source of the repository itself.
const bootstrapName = "flux-system"

// place is where a path in a source lies. Without a folder, it says why not.
type place struct {
	root, folder string
	source       *artifact.Object // nil if the repository does not declare it
	mayLack      string           // see kustomize.Options

	missing    *gitops.MissingPath
	whyUnread  string
	whatUnread string
}

// sourceOf returns the source that a reference names. One that the cluster lacks may be declared elsewhere in the repository.
func (c *cluster) sourceOf(o *artifact.Object, reference *yamldoc.Node) *artifact.Object {
	return cmp.Or(c.find(o, reference), findAmong(c.written, o, reference))
}

// place finds a path of a source among the files.
func (c *cluster) place(o *artifact.Object, reference, pathNode *yamldoc.Node) place {
	written := pathNode.Text()
	p := place{source: c.sourceOf(o, reference)}
	p.whatUnread = "the path " + cmp.Or(o.Document.Show(pathNode), "./") + " of " + reference.Text("kind") + " " + o.Document.Show(reference.Get("name"))
	if o.Document.HasDummyValue(pathNode) || strings.Contains(written, "${") {
		p.whyUnread = "it depends on a variable whose value is not known"
		return p
	}
	if reference.Text("kind") == "ExternalArtifact" {
		return c.placeInGenerated(o, p, reference.Text("name"), written)
	}
	return c.placeIn(o, p, reference, written, cmp.Or(pathNode, o.Node))
}

func (c *cluster) placeIn(o *artifact.Object, p place, reference *yamldoc.Node, written string, at *yamldoc.Node) place {
	file := filepath.Clean(o.At().InSource().Path)
	var spec *yamldoc.Node
	if p.source != nil {
		spec = p.source.Node.Get("spec")
	}
	url := spec.Text("url")
	if url != "" {
		p.whatUnread += " (" + sourcename.ShowURL(p.source.Show("spec", "url")) + ")"
	}
	match := gitops.Unknown
	if reference.Text("kind") == "GitRepository" {
		match = c.Is(url, file)
	}
	isBootstrap := reference.Text("name") == bootstrapName
	root, exists := c.RootOf(file, written)
	if revision := cmp.Or(spec.Text("ref", "commit"), spec.Text("ref", "tag")); revision != "" && match == gitops.Same && !isBootstrap {
		var err error
		if root, err = c.AtRevision(revision); err != nil {
			p.whyUnread = kustomize.WhyUnread(err)
			return p
		}
		exists = c.IsFolder(c.Join(root, written))
	}
	folder := c.Join(root, written)
	if len(spec.Get("include").Items()) > 0 {
		p.mayLack = "it may come from a repository that the source includes"
	}
	// Any repository has a root, so that its existence proves nothing.
	isProven := match == gitops.Same || isBootstrap && strings.HasPrefix(filepath.Base(file), "gotk-") || !gitops.IsTop(written) ||
		isBootstrap && len(c.KustomizationsIn(root)) > 0
	switch {
	case match != gitops.Same && !isBootstrap && (match == gitops.Other || c.isBesideBootstrap(p.source) || reference.Text("kind") != "GitRepository"):
		p.whyUnread = "the source is not this repository"
	case exists && isProven:
		p.root, p.folder = root, folder
	case !exists && p.mayLack == "" && (match == gitops.Same || isBootstrap && c.hasAppliedFrom(root)):
		p.missing = &gitops.MissingPath{At: o.Document.At(at), Path: o.Document.Show(at), Certain: match == gitops.Same || p.source != nil}
	default:
		p.whyUnread = "it is not among the files, so the source seems to be another repository"
	}
	return p
}

// isBesideBootstrap reports whether a source has another URL than the one that Flux was bootstrapped from.
func (c *cluster) isBesideBootstrap(source *artifact.Object) bool {
	return source != nil && slices.ContainsFunc(c.written, func(o *artifact.Object) bool {
		return is(o, "GitRepository") && o.Name == bootstrapName &&
			gitops.Canonical(o.Node.Text("spec", "url")) != gitops.Canonical(source.Node.Text("spec", "url"))
	})
}

// hasAppliedFrom reports whether some Kustomization of the bootstrap source has its path below a root.
func (c *cluster) hasAppliedFrom(root string) bool {
	return slices.ContainsFunc(c.written, func(o *artifact.Object) bool {
		path := o.Node.Text("spec", "path")
		return is(o, "Kustomization") && o.Node.Text("spec", "sourceRef", "name") == bootstrapName && !gitops.IsTop(path) && c.IsFolder(c.Join(root, path))
	})
}

// placeInGenerated follows a path through the ArtifactGenerator that copies folders of this repository into an artifact.
func (c *cluster) placeInGenerated(o *artifact.Object, p place, name, written string) place {
	p.whyUnread = "no ArtifactGenerator copies it from this repository as a whole folder"
	wanted := path.Join("@artifact", written) + "/"
	for _, generator := range slices.Concat(c.objects, c.written) {
		if generator.Kind != "ArtifactGenerator" {
			continue
		}
		for _, generated := range generator.Node.Get("spec", "artifacts").Items() {
			for _, operation := range generated.Get("copy").Items() {
				from, isFolder := strings.CutSuffix(operation.Text("from"), "/**")
				rest, isWanted := strings.CutPrefix(wanted, path.Clean(operation.Text("to"))+"/")
				alias, folder, _ := strings.Cut(strings.TrimPrefix(from, "@"), "/")
				sources := generator.Node.Get("spec", "sources").Items()
				i := slices.IndexFunc(sources, func(source *yamldoc.Node) bool { return source.Text("alias") == alias })
				if generated.Text("name") != name || !isFolder || !isWanted || i < 0 {
					continue
				}
				inner := place{source: c.sourceOf(generator, sources[i]), mayLack: "an ArtifactGenerator may copy it there"}
				if inner = c.placeIn(o, inner, sources[i], path.Join(folder, rest), o.Node); inner.folder != "" {
					return inner
				}
			}
		}
	}
	return p
}

// report notes on a unit why a place has no folder.
func (p place) report(u *artifact.Unit, model *gitops.Model) {
	model.MissingPath = p.missing
	u.Failed = true
	if p.missing == nil {
		gitops.NotRead(u, model.Declaration.At(), p.whatUnread, p.whyUnread)
	}
}
