package flux

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/gitops"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// apply builds a Kustomization's path, substitutes, and adds the objects to the cluster.
func (c *cluster) apply(o *artifact.Object, isBootstrap bool) {
	spec := o.Node.Get("spec")
	p := c.place(o, spec.Get("sourceRef"), spec.Get("path"))
	if p.folder == "" || !c.IsFolder(p.folder) {
		u, model := c.NewUnit(c.name, o)
		p.whyUnread = cmp.Or(p.whyUnread, "it is a file, not a folder")
		p.report(u, model)
		return
	}
	b := c.plan(o, p)
	output := b.Output()
	substitution := c.substitute(o, output)
	objects := gitops.Objects(output.Documents)
	if isBootstrap { // a bootstrap's own kustomization.yaml may patch it
		i := slices.IndexFunc(objects, func(built *artifact.Object) bool { return is(built, "Kustomization") && built.Name == o.Name })
		if i >= 0 && !reflect.DeepEqual(kustomize.Value(objects[i].Node.Get("spec")), kustomize.Value(spec)) {
			c.declare(slices.DeleteFunc(objects, func(built *artifact.Object) bool { return built.Kind != "ConfigMap" && built.Kind != "Secret" }))
			c.apply(gitops.Objects(output.Documents)[i], false)
			return
		}
	}
	u, model := c.NewUnit(c.name, o)
	u.Path = p.folder
	model.Build = b
	model.Detail = substitution
	b.AddTo(u, output)
	variant := &artifact.Variant{Use: b.Use(), Namespace: spec.Text("targetNamespace")}
	if spec.Get("force").IsTrue() {
		variant.Update = func(*artifact.Object) artifact.Update { return artifact.Recreated }
	}
	u.AddVariant(variant, output)
	c.applied = append(c.applied, p.folder)
	c.applied = append(c.applied, b.Bases()...)
	c.declare(objects)
}

// editedFields holds, by the field of a kustomization file, the field of a Kustomization's spec that changes it.
var editedFields = [][2]string{
	{"namespace", "targetNamespace"}, {"namePrefix", "namePrefix"}, {"nameSuffix", "nameSuffix"},
	{"patches", "patches"}, {"images", "images"}, {"components", "components"},
}

// plan reads what a Kustomization builds, with the changes that Flux makes to the kustomization file first.
func (c *cluster) plan(o *artifact.Object, p place) *kustomize.Build {
	spec := o.Node.Get("spec")
	options := kustomize.Options{
		Root: p.root, Rewritten: true, At: o.At("spec", "path"), MayLack: p.mayLack,
		IsAbsent: func(path string) bool { return c.IsFile(path) && c.isIgnored(p, path) },
	}
	if len(c.KustomizationsIn(p.folder)) == 0 {
		for _, path := range c.manifestsIn(p, p.folder) {
			options.Edits = append(options.Edits, kustomize.Edit{
				Field: "resources", Value: "./" + gitops.Relative(p.folder, path), Document: o.Document, Node: cmp.Or(spec.Get("path"), spec),
			})
		}
	}
	for _, field := range editedFields {
		for _, edit := range gitops.Edits(o, field[0], spec.Get(field[1])) {
			isExcused := field[0] == "components" && spec.Get("ignoreMissingComponents").IsTrue() && !c.IsFolder(c.Join(p.folder, edit.Node.Text()))
			if !isExcused {
				options.Edits = append(options.Edits, edit)
			}
		}
	}
	options.Edits = append(options.Edits, olderPatches(o, spec)...)
	if labels := spec.Get("commonMetadata", "labels"); labels.Len() > 0 {
		options.Edits = append(options.Edits, kustomize.Edit{
			Field: "labels", Value: map[string]any{"pairs": kustomize.Value(labels)}, Document: o.Document, Node: labels,
		})
	}
	b := c.Plan(p.folder, options)
	b.Hosts = []string{Client}
	return b
}

// olderPatches returns the patches that the beta APIs take as objects, as the text that kustomize takes.
func olderPatches(o *artifact.Object, spec *yamldoc.Node) []kustomize.Edit {
	asText := func(n *yamldoc.Node) string {
		text, _ := json.Marshal(kustomize.Value(n)) // what Value returns can be marshalled
		return string(text)
	}
	var edits []kustomize.Edit
	for _, edit := range gitops.Edits(o, "patchesStrategicMerge", spec.Get("patchesStrategicMerge")) {
		edit.Value = asText(edit.Node)
		edits = append(edits, edit)
	}
	for _, edit := range gitops.Edits(o, "patchesJson6902", spec.Get("patchesJson6902")) {
		edit.Value = map[string]any{"patch": asText(edit.Node.Get("patch")), "target": kustomize.Value(edit.Node.Get("target"))}
		edits = append(edits, edit)
	}
	return edits
}

// manifestsIn returns the resources of the kustomization that Flux writes for a folder without one:
// every YAML file below it, and each folder with a kustomization in place of its files.
func (c *cluster) manifestsIn(p place, folder string) []string {
	var paths []string
	for _, path := range c.Children(folder) {
		switch {
		case c.IsFile(path):
			if isManifest(path) && !c.isIgnored(p, path) {
				paths = append(paths, path)
			}
		case len(c.KustomizationsIn(path)) > 0 && !c.isIgnored(p, c.KustomizationsIn(path)[0]):
			paths = append(paths, path)
		default:
			paths = append(paths, c.manifestsIn(p, path)...)
		}
	}
	return paths
}
