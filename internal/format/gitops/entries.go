package gitops

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kustomize"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// Declaration is an object as it is written in a file, with what it would apply.
type Declaration struct {
	*artifact.Object

	Folders []string // those of this repository that it applies
	Charts  []string // the folders of the charts among those, and of those that its kustomizations render
	Reads   []string // the files that applying them reads
}

// Path returns the path of the declaration's file.
func (d Declaration) Path() string { return filepath.Clean(d.Document.File.Path) }

// AppliesItself reports whether the declaration is among what it applies, as that of a bootstrap is.
func (d Declaration) AppliesItself() bool { return slices.Contains(d.Reads, d.Path()) }

// Entries finds where a tool starts. A declaration that another applies may be patched on the way, so it counts only
// as it comes out of that one. The rest count as they are written, or as the kustomizations that hold them build them.
func (r *Repository) Entries(all []Declaration) (written []Declaration, kustomizations []*kustomize.Build) {
	readers := map[string][]Declaration{}
	var folders []string
	for _, d := range all {
		folders = append(folders, d.Folders...)
		for _, path := range d.Reads {
			readers[path] = append(readers[path], d)
		}
	}
	roots := sync.OnceValue(r.Roots)
	for _, d := range all {
		// Of two that apply each other, both count.
		if slices.ContainsFunc(readers[d.Path()], func(other Declaration) bool { return !slices.Contains(d.Reads, other.Path()) }) {
			continue
		}
		if d.AppliesItself() {
			written = append(written, d)
			continue
		}
		isHeld := false
		for _, b := range roots() {
			if !slices.Contains(b.Inputs, d.Document.File) {
				continue
			}
			isHeld = true
			isLeftOut := slices.ContainsFunc(folders, func(folder string) bool { return sourcename.Contains(folder, b.Folder) })
			if !isLeftOut && !slices.Contains(kustomizations, b) {
				kustomizations = append(kustomizations, b)
			}
		}
		if !isHeld && !r.isSwitchedOff(d, folders) {
			written = append(written, d)
		}
	}
	return written, kustomizations
}

// isSwitchedOff reports whether a file lies in a folder that is applied or has a kustomization, which does not take it in.
func (r *Repository) isSwitchedOff(d Declaration, applied []string) bool {
	if slices.ContainsFunc(r.Load().Sources, func(s *releases.Release) bool { return s.Single && filepath.Clean(s.Source) == d.Path() }) {
		return false
	}
	return len(r.KustomizationsIn(filepath.Dir(d.Path()))) > 0 || slices.ContainsFunc(applied, func(folder string) bool {
		return sourcename.Contains(folder, d.Path()) && len(r.KustomizationsIn(folder)) > 0
	})
}

// Paths returns the paths of files.
func Paths(files []*artifact.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = filepath.Clean(f.Path)
	}
	return paths
}

// BuildEntry builds a kustomization that holds declarations as a unit of its own, and returns its objects.
func (r *Repository) BuildEntry(b *kustomize.Build, name string) []*artifact.Object {
	u, model := r.NewUnit(name, nil)
	u.Path = b.Folder
	model.Build = b
	b.Hosts = []string{r.Host}
	output := b.Output()
	b.AddTo(u, output)
	r.Parse(output, b.Text(output))
	u.AddVariant(&artifact.Variant{Use: b.Use()}, output)
	return Objects(output.Documents)
}

// Site returns the one site of a repository that a tool applies: its units depend on each other, so they are gated together.
func (r *Repository) Site(listing *artifact.Listing, name string, declarations []Declaration) []artifact.Site {
	used := map[string]bool{}
	var folders []string
	for _, d := range declarations {
		used[d.Path()] = true
		folders = append(folders, d.Folders...)
		for _, path := range slices.Concat(d.Reads, d.Charts) {
			used[path] = true
		}
	}
	if len(folders) == 0 {
		return nil // the declarations are examples, or name only what lies elsewhere
	}
	site := artifact.Site{Path: listing.Root, Name: name, Uses: slices.Sorted(maps.Keys(used))}
	for _, f := range listing.Files {
		path := filepath.Clean(f.Path)
		if used[path] || slices.ContainsFunc(folders, func(folder string) bool { return sourcename.Contains(folder, path) }) {
			site.Files = append(site.Files, f)
		}
	}
	return []artifact.Site{site}
}
