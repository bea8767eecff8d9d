package kustomize

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/releases"
)

// Tree gives access by path to the files of the sources, and to the files beside them that they refer to.
// After an error every file seems absent, so callers check Err once, at the end.
type Tree struct {
	ctx  context.Context //nolint:containedctx // a Tree lives for one call of a format
	load *artifact.Load

	files    map[string]releases.File
	children map[string][]string // by folder
	listed   []string            // the folders of which all files are known
	sealed   []string            // the archives and tagged releases, which nothing may lead out of
	opened   map[string]bool
	read     map[string]*artifact.File
	parsed   map[*artifact.File][]*artifact.Document
	sizes    map[string]size // by text
	err      error
}

// NewTree returns the tree of a load's sources. A file that an earlier format has read is shared with it.
func NewTree(ctx context.Context, load *artifact.Load) *Tree {
	t := &Tree{
		ctx: ctx, load: load, files: map[string]releases.File{}, children: map[string][]string{}, opened: map[string]bool{},
		read: map[string]*artifact.File{}, parsed: map[*artifact.File][]*artifact.Document{}, sizes: map[string]size{},
	}
	for _, source := range load.Sources {
		t.add(source)
	}
	for _, f := range load.Set.Files {
		if f.Role == Input {
			t.read[filepath.Clean(f.Path)] = f
		}
	}
	return t
}

// Err returns the first error in reading. A file that is absent is none.
func (t *Tree) Err() error {
	if t.err == nil {
		return t.ctx.Err()
	}
	return t.err
}

// Load returns the load that the tree belongs to.
func (t *Tree) Load() *artifact.Load { return t.load }

// Fail notes an error for Err.
func (t *Tree) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// FailAtLimit fails the tree if a chart could not be rendered because it passes a limit.
func (t *Tree) FailAtLimit(err error) {
	if _, isLimit := errors.AsType[limits.Error](err); isLimit {
		t.Fail(err)
	}
}

// FolderOf returns the path below which a source's files lie.
func FolderOf(source *releases.Release) string {
	if len(source.Files) == 0 {
		return filepath.Clean(source.Source)
	}
	folder := source.Files[0].Path
	for range strings.Count(source.Files[0].Name, "/") + 1 {
		folder = filepath.Dir(folder)
	}
	return folder
}

func (t *Tree) add(source *releases.Release) {
	top := FolderOf(source)
	if !source.Single {
		t.listed = append(t.listed, top)
	}
	if sourcename.IsArchive(source.Source) || sourcename.Scheme(source.Source) == sourcename.GitHub {
		t.sealed = append(t.sealed, top)
	}
	for _, f := range source.Files {
		path := filepath.Clean(f.Path)
		if _, known := t.files[path]; known {
			continue
		}
		t.files[path] = f
		for ; path != top && path != filepath.Dir(path); path = filepath.Dir(path) {
			siblings := t.children[filepath.Dir(path)]
			if len(siblings) > 0 && siblings[len(siblings)-1] == path {
				continue
			}
			t.children[filepath.Dir(path)] = append(siblings, path)
		}
	}
}

// Join returns the path that a reference in a folder leads to, or "" if it leaves an archive or names another kind of source.
func (t *Tree) Join(folder, reference string) string {
	path := filepath.Join(folder, filepath.FromSlash(reference))
	leaves := func(top string) bool { return sourcename.Contains(top, folder) && !sourcename.Contains(top, path) }
	if slices.ContainsFunc(t.sealed, leaves) || sourcename.Scheme(path) != sourcename.Scheme(folder) || path == "-" {
		return ""
	}
	// A path that leaves the working folder and comes back gets the spelling that its source has.
	for _, top := range t.listed {
		if sourcename.Climbs(path) && sourcename.Contains(top, path) {
			relative, _ := filepath.Rel(sourcename.Absolute(top), sourcename.Absolute(path)) // both are absolute
			return filepath.Join(top, relative)
		}
	}
	return path
}

// open makes a path known, if it exists.
func (t *Tree) open(path string) {
	_, isFile := t.files[path]
	within := func(top string) bool { return sourcename.Contains(top, path) }
	isListed := len(t.children[path]) > 0 && slices.ContainsFunc(t.listed, within)
	if path == "" || isFile || isListed || t.opened[path] || t.err != nil || slices.ContainsFunc(t.sealed, within) {
		return
	}
	t.opened[path] = true
	if sourcename.IsArchive(path) { // Open would unpack it
		t.open(filepath.Dir(path))
		return
	}
	source, err := t.load.Open(t.ctx, path)
	switch {
	case err == nil:
		t.add(source)
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.ENAMETOOLONG) && !errors.Is(err, syscall.EINVAL):
		t.Fail(err)
	}
}

// IsFile reports whether a path is a file.
func (t *Tree) IsFile(path string) bool {
	t.open(path)
	_, found := t.files[path]
	return found
}

// IsFolder reports whether a path is a folder.
func (t *Tree) IsFolder(path string) bool {
	t.open(path)
	_, isFile := t.files[path]
	return !isFile && (len(t.children[path]) > 0 || slices.Contains(t.listed, path))
}

// Children returns the paths of the files and folders in a folder, sorted. Hidden folders are not among them.
func (t *Tree) Children(folder string) []string {
	t.open(folder)
	return slices.Compact(slices.Sorted(slices.Values(t.children[folder])))
}

// Source returns a folder as a source of its own.
func (t *Tree) Source(folder string) *releases.Release {
	source := &releases.Release{Source: folder}
	var collect func(path string)
	collect = func(path string) {
		if f, isFile := t.files[path]; isFile {
			name, _ := filepath.Rel(folder, path) // it lies below the folder
			f.Name = filepath.ToSlash(name)
			source.Files = append(source.Files, f)
			return
		}
		for _, child := range t.Children(path) {
			collect(child)
		}
	}
	collect(folder)
	return source
}

// Bytes returns the content of a file that exists.
func (t *Tree) Bytes(path string) []byte {
	data, err := t.files[path].Read()
	if err != nil {
		t.Fail(err)
	}
	return data
}

// File returns a file that exists, with its text. The text of a binary file is empty.
func (t *Tree) File(path string) *artifact.File {
	if f := t.read[path]; f != nil {
		return f
	}
	f := &artifact.File{Path: t.files[path].Path, Name: t.files[path].Name, Role: Input, Verbatim: true}
	f.Source, f.Encoding = yamldoc.DecodeMarked(t.Bytes(path))
	t.read[path] = f
	return f
}

// Documents returns the documents of a file as it is written. They belong to no variant, so no rule on objects sees them.
func (t *Tree) Documents(f *artifact.File) []*artifact.Document {
	documents, known := t.parsed[f]
	if known {
		return documents
	}
	if f.Encoding == yamldoc.Binary {
		return []*artifact.Document{{File: f, Document: &yamldoc.Document{Fault: &yamldoc.Fault{Message: yamldoc.NotText}}}}
	}
	documents = f.Split(srcmap.Verbatim(f.Source))
	if err := t.load.ParseDocuments(t.ctx, documents, artifact.StandInSearch{}); err != nil {
		t.Fail(err)
		return nil
	}
	documents = slices.DeleteFunc(documents, (*artifact.Document).IsEmpty)
	t.parsed[f] = documents
	return documents
}

// Claim gives a unit those of the files that have none yet.
func (t *Tree) Claim(u *artifact.Unit, files []*artifact.File) {
	for _, f := range files {
		if f.Unit == nil {
			t.load.Add(u, f)
		}
	}
}

// Withhold takes from later formats the files that are claimed, and those for which skip gives a reason to list them as skipped.
func (t *Tree) Withhold(skip func(path string) string) {
	claimed := map[string]bool{}
	for _, f := range t.load.Set.Files {
		claimed[filepath.Clean(f.Path)] = true
	}
	for i, source := range t.load.Rest {
		rest := *source
		rest.Files = slices.DeleteFunc(slices.Clone(source.Files), func(f releases.File) bool {
			path := filepath.Clean(f.Path)
			if claimed[path] {
				return true
			}
			reason := skip(path)
			if reason != "" {
				t.load.Skip(f.Path, reason)
			}
			return reason != ""
		})
		t.load.Rest[i] = &rest
	}
}

// fileNames are the names of a kustomization file.
var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsFileName reports whether a path has the name of a kustomization file.
func IsFileName(path string) bool { return slices.Contains(fileNames, filepath.Base(path)) }

// KustomizationsIn returns the kustomization files of a folder. A folder that can be built has one.
func (t *Tree) KustomizationsIn(folder string) []string {
	return slices.DeleteFunc(t.Children(folder), func(path string) bool { return !IsFileName(path) || !t.IsFile(path) })
}

// IsChart reports whether a folder is a Helm chart.
func (t *Tree) IsChart(folder string) bool {
	_, found := t.files[filepath.Join(folder, "Chart.yaml")]
	return found
}

// InChart reports whether a file belongs to a Helm chart.
func (t *Tree) InChart(path string) bool {
	return slices.ContainsFunc(sourcename.FoldersAbove(path), t.IsChart)
}

// hint returns "; did you mean NAME?" for a path that does not exist, or "".
func (t *Tree) hint(path string) string {
	var names []string
	for _, sibling := range t.children[filepath.Dir(path)] {
		names = append(names, filepath.Base(sibling))
	}
	if nearest := suggest.Nearest(filepath.Base(path), names); nearest != "" && suggest.Distance(nearest, filepath.Base(path)) <= 2 {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
