package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// builtinVersion is the apiVersion of the generators and transformers that are part of kustomize.
const builtinVersion = "builtin"

// plainFields are those with which a kustomization cannot change the paths in the plugin configurations that it gathers.
var plainFields = []string{"resources", "bases", "namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations", "metadata"}

// followPlugin reads the configurations under generators, transformers or validators. Only built-in ones are run.
// The library would download a URL in them, so it is given only those whose paths have all been read here.
func (b *Build) followPlugin(k *kustomization, s *step, above []string) {
	reference := text(s.value)
	if isInline(reference) {
		s.files = append(s.files, inlineFile(s.document, s.node))
	} else if path, found := b.resolve(k, s, reference); !found {
		return
	} else if b.tree.IsFolder(path) {
		b.followFolder(s, path, above)
	} else {
		b.followFile(k, s, reference)
	}
	configurations, isPlain := pluginFiles(s, map[*kustomization]bool{})
	if !isPlain {
		b.leaveOut(s, "the plugins in "+artifact.Shorten(reference), "their configuration is patched or remote")
		return
	}
	for _, f := range configurations {
		for _, d := range b.tree.Documents(f) {
			if d.Fault != nil {
				s.off = true
				b.fault(yamlFault(d))
			}
			for _, o := range d.Objects {
				b.followConfiguration(k, s, o)
			}
		}
	}
}

// pluginFiles returns the files with a step's plugin configurations, and whether kustomize takes them as they are written.
func pluginFiles(s *step, seen map[*kustomization]bool) (files []*artifact.File, isPlain bool) {
	files = slices.Clone(s.files)
	if s.base == nil || s.off || seen[s.base] {
		return files, true
	}
	seen[s.base] = true
	for _, inner := range s.base.steps {
		more, isPlain := pluginFiles(inner, seen)
		if !isPlain || !slices.Contains(plainFields, inner.field) || IsRemote(text(inner.value)) {
			return nil, false
		}
		files = append(files, more...)
	}
	return files, true
}

func (b *Build) followConfiguration(k *kustomization, s *step, o *artifact.Object) {
	if o.APIVersion != builtinVersion || o.Kind == "HelmChartInflationGenerator" {
		b.leaveOut(s, "the plugin "+o.Show("kind"), "compatctl runs no plugins")
		return
	}
	generator := map[string]any{}
	var paths []*yamldoc.Node
	for _, name := range []string{"files", "envs", "env"} {
		generator[name] = Value(get(o.Node, name))
	}
	b.followGenerator(k, s, generator)
	paths = append(paths, get(o.Node, "path"), get(o.Node, "targetFilePath"))
	paths = append(paths, get(o.Node, "paths").Items()...)
	for _, replacement := range get(o.Node, "replacements").Items() {
		paths = append(paths, get(replacement, "path"))
	}
	for _, path := range paths {
		if path.Text() != "" && !isInline(path.Text()) {
			b.followFile(k, s, path.Text())
		}
	}
	if !s.off && namesURL(o.Node, false) {
		b.leaveOut(s, "the plugin "+o.Show("kind"), "it names a remote file")
	}
}

// pathKeys are the keys under which built-in plugins name files.
var pathKeys = []string{"path", "paths", "files", "envs", "env", "targetFilePath"}

// namesURL reports whether any key that names files has a URL, also one that a later key of the same name overrides.
func namesURL(n *yamldoc.Node, isPath bool) bool {
	if n.Kind == yamldoc.Scalar {
		return isPath && urlInPath.MatchString(n.Value)
	}
	for key, value := range n.Entries() {
		if namesURL(value, slices.ContainsFunc(pathKeys, func(name string) bool { return strings.EqualFold(name, key.Value) })) {
			return true
		}
	}
	return slices.ContainsFunc(n.Items(), func(item *yamldoc.Node) bool { return namesURL(item, isPath) })
}

// urlInPath matches a URL, alone or after the key of a generator's file.
var urlInPath = regexp.MustCompile(`(?i)^([^=\n]*=)?https?:`)
