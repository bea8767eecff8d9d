package flux

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// cluster is what one installation of Flux applies. A name means the same object within it.
type cluster struct {
	*repository

	name   string
	folder string
	// isPart says that the sources hold only a part of the repository, so that another Kustomization may patch the first ones.
	isPart    bool
	bootstrap []*artifact.Object // the Kustomizations that apply themselves

	objects  []*artifact.Object
	waiting  []*artifact.Object // Kustomizations
	releases []*artifact.Object
	declared map[[3]string]int // by kind, namespace and name: how many Kustomizations led to it
	depth    int               // the same for what is declared now
	expanded int               // the bytes that variables have added
}

func namespaceOf(o *artifact.Object) string { return o.Node.Text("metadata", "namespace") }

func keyOf(o *artifact.Object) [3]string { return [3]string{o.Kind, namespaceOf(o), o.Name} }

// isNew notes a declaration, and reports whether it is the first of its name.
func (c *cluster) isNew(o *artifact.Object) bool {
	if _, isKnown := c.declared[keyOf(o)]; isKnown {
		return false
	}
	if c.declared == nil {
		c.declared = map[[3]string]int{}
	}
	c.declared[keyOf(o)] = c.depth
	c.CheckDeclarations(o, len(c.declared), c.depth)
	return true
}

// declare adds objects to the cluster.
func (c *cluster) declare(objects []*artifact.Object) {
	c.objects = append(c.objects, objects...)
	for _, o := range objects {
		switch {
		case is(o, "Kustomization") && c.isNew(o):
			c.waiting = append(c.waiting, o)
		case is(o, "HelmRelease") && c.isNew(o):
			c.releases = append(c.releases, o)
		}
	}
}

// addNeighbours adds the objects of the other files in the cluster's folder, which are applied with its first declarations.
func (c *cluster) addNeighbours() {
	if len(c.objects) > 1 {
		return
	}
	for _, path := range c.Children(c.folder) {
		if isManifest(path) && c.IsFile(path) {
			c.objects = append(c.objects, c.ObjectsIn(path)...)
		}
	}
}

func isManifest(path string) bool {
	return filepath.Ext(path) == ".yaml" || filepath.Ext(path) == ".yml"
}

// reconcile applies the Kustomizations, each after those that bring what it refers to, and then renders the HelmReleases.
func (c *cluster) reconcile() {
	for _, o := range c.bootstrap {
		if c.isNew(o) {
			c.apply(o, true)
		}
	}
	for len(c.waiting) > 0 && c.Err() == nil {
		i := max(0, slices.IndexFunc(c.waiting, c.hasItsInputs))
		if !c.hasItsInputs(c.waiting[i]) { // the one that needs least is the likeliest to bring what the others need
			i = max(0, slices.IndexFunc(c.waiting, func(o *artifact.Object) bool { return len(o.Node.Get("spec", "dependsOn").Items()) == 0 }))
		}
		next := c.waiting[i]
		c.waiting = slices.Delete(c.waiting, i, i+1)
		c.depth = c.declared[keyOf(next)] + 1
		c.apply(next, false)
	}
	if c.Err() == nil {
		c.install()
	}
}

func (c *cluster) hasItsInputs(o *artifact.Object) bool {
	source := o.Node.Get("spec", "sourceRef")
	if source.Text("name") != bootstrapName && source.Text("kind") != "ExternalArtifact" && c.find(o, source) == nil {
		return false
	}
	return !slices.ContainsFunc(o.Node.Get("spec", "postBuild", "substituteFrom").Items(), func(reference *yamldoc.Node) bool {
		return c.find(o, reference) == nil
	})
}

// find returns the object in the cluster that a reference in another names, or nil.
func (c *cluster) find(from *artifact.Object, reference *yamldoc.Node) *artifact.Object {
	return findAmong(c.objects, from, reference)
}

// findAmong takes an object without a namespace to be in any: the command that applies it decides.
func findAmong(objects []*artifact.Object, from *artifact.Object, reference *yamldoc.Node) *artifact.Object {
	kind, name := reference.Text("kind"), reference.Text("name")
	namespace := cmp.Or(reference.Text("namespace"), namespaceOf(from))
	var anywhere *artifact.Object
	for _, o := range objects {
		switch {
		case o.Kind != kind || o.Name != name:
		case namespaceOf(o) == namespace:
			return o
		case namespaceOf(o) == "" || namespace == "":
			anywhere = cmp.Or(anywhere, o)
		}
	}
	return anywhere
}
