package kustomize

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// follow reads what the steps of a kustomization name. above holds the folders of those that led to it.
func (b *Build) follow(k *kustomization, above []string) {
	b.folders[k.folder] = k
	above = append(slices.Clip(above), k.folder)
	k.sortSteps()
	var steps []*step
	for _, s := range k.steps {
		if s.field == "replacements" {
			steps = append(steps, b.replacementSteps(k, s)...)
			continue
		}
		b.followStep(k, s, above)
		steps = append(steps, s)
	}
	k.steps = steps
}

func (b *Build) followStep(k *kustomization, s *step, above []string) {
	switch s.field {
	case "resources", "bases", "components":
		b.followResource(k, s, above)
	case "generators", "transformers", "validators":
		b.followPlugin(k, s, above)
	case "configMapGenerator", "secretGenerator":
		b.followGenerator(k, s, s.value)
	case "patches", "patchesJson6902":
		b.followPatch(k, s)
	case "patchesStrategicMerge":
		if isInline(text(s.value)) {
			b.use(s.at(), "patches.inline-text", "takes only file names under patchesStrategicMerge")
			s.files = append(s.files, inlineFile(s.document, s.node))
		} else {
			b.followFile(k, s, text(s.value))
		}
	case "configurations", "crds":
		b.followFile(k, s, text(s.value))
	case "openapi":
		if path := text(s.value, "path"); path != "" {
			b.followFile(k, s, path)
		}
	case "helmCharts", "helmChartInflationGenerator":
		b.followChart(k, s)
	case "buildMetadata":
		if s.value != "originAnnotations" {
			b.useSilently(s.at(), "build.more-metadata", "ignores "+s.document.Show(s.node)+" under buildMetadata")
		}
	}
}

// isInline reports whether an entry that may name a file holds the file's text instead.
func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.Contains(entry, ": ") || strings.HasPrefix(entry, "{")
}

// inlineFile returns the text of a scalar as a file, whose locations lead back into the scalar.
func inlineFile(d *artifact.Document, n *yamldoc.Node) *artifact.File {
	return &artifact.File{Path: d.File.Path, Source: n.Text(), Origin: func(start, end int) artifact.Location {
		return within(d, n, start, end)
	}}
}

// within returns the location of a range of a scalar's value.
func within(d *artifact.Document, n *yamldoc.Node, start, end int) artifact.Location {
	from := d.OffsetIn(n, start)
	if end <= start {
		return d.AtText(from, from)
	}
	return d.AtText(from, min(d.OffsetIn(n, end-1)+1, len(d.Text)))
}

// resolve returns the path of the file or folder that a step names. If there is none, it says why and turns the step off.
func (b *Build) resolve(k *kustomization, s *step, reference string) (path string, found bool) {
	shown := artifact.Shorten(reference)
	if IsRemote(reference) {
		b.leaveOut(s, "the remote file "+sourcename.ShowURL(reference), "only resources are downloaded")
		return "", false
	}
	if filepath.IsAbs(reference) || strings.HasPrefix(reference, "/") {
		b.leaveOut(s, "the file "+shown, "an absolute path depends on the machine")
		return "", false
	}
	path = b.tree.Join(k.folder, reference)
	switch {
	case path == "":
		b.leaveOut(s, shown, "it lies outside the source")
		return "", false
	case b.options.Root == "" && b.repository != "" && !sourcename.Contains(b.repository, path) && b.tree.IsFile(path):
		// A change from a stranger must not bring a file of the machine into a report.
		b.leaveOut(s, "the file "+shown, "it lies outside the Git repository")
		return "", false
	case b.options.Root != "" && !sourcename.Contains(b.options.Root, path):
		b.refuse(s, shown+" lies outside the repository")
	case reference == "" || !b.tree.IsFile(path) && !b.tree.IsFolder(path):
		b.noteMissing(s, reference, path)
	case b.options.IsAbsent != nil && b.options.IsAbsent(path):
		b.refuse(s, shown+" is left out of the source by an ignore pattern")
	default:
		return path, true
	}
	return "", false
}

const submoduleIsEmpty = "it lies in a Git submodule that is not checked out"

func (b *Build) noteMissing(s *step, reference, path string) {
	shown := artifact.Shorten(reference)
	switch {
	case s.document.HasDummyValue(s.node) || strings.Contains(reference, "${"):
		b.leaveOut(s, "the file "+s.at().Text(), "its name depends on a variable")
	case b.options.MayLack != "":
		b.leaveOut(s, shown, b.options.MayLack)
	case b.inSubmodule(path):
		b.leaveOut(s, shown, submoduleIsEmpty)
	default:
		b.missing = append(b.missing, path)
		b.refuse(s, shown+" does not exist"+b.tree.hint(path))
	}
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path *= *(.*\S)`)

// inSubmodule reports whether a path lies in a Git submodule that has no files.
func (b *Build) inSubmodule(path string) bool {
	list := filepath.Join(b.repository, ".gitmodules")
	if b.repository == "" || !b.tree.IsFile(list) {
		return false
	}
	return slices.ContainsFunc(submodulePath.FindAllStringSubmatch(b.tree.File(list).Source, -1), func(match []string) bool {
		folder := b.tree.Join(b.repository, match[1])
		return folder != "" && sourcename.Contains(folder, path) && len(b.tree.Children(folder)) == 0
	})
}

// refuse turns off a step that no version accepts.
func (b *Build) refuse(s *step, message string) {
	s.off = true
	s.unread = true
	b.fault(s.at(), message)
}

// followFile reads a file that a step names.
func (b *Build) followFile(k *kustomization, s *step, reference string) *artifact.File {
	path, found := b.resolve(k, s, reference)
	switch {
	case !found:
		return nil
	case !b.tree.IsFile(path):
		b.refuse(s, artifact.Shorten(reference)+" is a folder, and "+s.field+" takes a file")
		return nil
	}
	f := b.input(path)
	if s.field == "resources" || s.field == "bases" || strings.HasPrefix(s.field, "patches") {
		b.noteDropped(f)
	}
	if !sourcename.Contains(k.folder, path) {
		b.Flags = append(b.Flags, Flag{s.at(), NoLoadRestrictor, artifact.Shorten(reference) + " is not in or below the kustomization's folder"})
	}
	s.files = append(s.files, f)
	return f
}

// aliasedAnnotations matches annotations whose value is a YAML alias.
var aliasedAnnotations = regexp.MustCompile(`(?m)^  annotations: +(\*\S+)`)

func (b *Build) followResource(k *kustomization, s *step, above []string) {
	reference := text(s.value)
	if IsRemote(reference) {
		return // run downloads it, or leaves it out
	}
	path, found := b.resolve(k, s, reference)
	if !found {
		return
	}
	if b.tree.IsFolder(path) {
		if s.field == "resources" {
			b.use(s.at(), "resources.folder", "takes no folder under resources")
		}
		b.followFolder(s, path, above)
		return
	}
	if s.field == "components" {
		b.refuse(s, artifact.Shorten(reference)+" is a file, and components takes a folder")
		return
	}
	if s.field == "bases" {
		b.use(s.at(), "bases.file", "takes no file under bases")
	}
	if f := b.followFile(k, s, reference); strings.Contains(f.Source, "annotations: *") {
		for _, match := range aliasedAnnotations.FindAllStringSubmatchIndex(f.Source, -1) {
			b.useSilently(f.At(match[2], match[3]), "build.aliased-annotations", "drops annotations that are a YAML alias")
		}
	}
}

func (b *Build) followFolder(s *step, folder string, above []string) {
	shown := artifact.Shorten(text(s.value))
	files := b.tree.KustomizationsIn(folder)
	switch {
	case slices.ContainsFunc(above, func(other string) bool { return sourcename.Contains(folder, other) }):
		b.refuse(s, shown+" holds a kustomization that leads here, which kustomize takes for a cycle")
		return
	case len(files) == 0 && b.inSubmodule(folder):
		b.leaveOut(s, shown, submoduleIsEmpty)
		return
	case len(files) == 0:
		b.refuse(s, "the folder "+shown+" has no kustomization.yaml")
		return
	}
	s.base = b.folders[folder]
	if s.base == nil {
		s.base = &kustomization{folder: folder}
		b.readFile(s.base, files, false)
		b.follow(s.base, above)
	}
	switch {
	case s.base.isComponent && s.field != "components":
		b.refuse(s, shown+" is a Component, so it belongs under components")
	case !s.base.isComponent && s.field == "components":
		b.refuse(s, shown+" is under components, so its kind must be Component")
	}
}

// followGenerator reads the files of a ConfigMap or Secret generator.
func (b *Build) followGenerator(k *kustomization, s *step, generator any) {
	for _, source := range list(generator, "files") {
		key, path, hasKey := strings.Cut(text(source), "=")
		if !hasKey {
			path = key
		}
		b.followFile(k, s, path)
	}
	for _, path := range envFiles(generator) {
		if text(path) != "" {
			b.followFile(k, s, text(path))
		}
	}
}

func envFiles(generator any) []any { return append(list(generator, "envs"), lookUp(generator, "env")) }

func (b *Build) followPatch(k *kustomization, s *step) {
	var patch *artifact.File
	if path := text(s.value, "path"); path != "" {
		patch = b.followFile(k, s, path)
	} else if inline := get(s.node, "patch"); inline.Text() != "" {
		patch = inlineFile(s.document, inline)
		s.files = append(s.files, patch)
	}
	if patch != nil && s.field == "patches" && lookUp(s.value, "target") == nil && len(b.tree.Documents(patch)) > 1 {
		b.use(s.at(), "patches.several-documents", "takes only one document in each entry of patches")
	}
}
