package releases

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/git"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// clone is the repository that git: sources read.
type clone struct {
	*git.Repo

	once sync.Once
	tags git.TagIndex
	err  error
}

// inClone reads git:[REF][:PATH], and returns the path from the repository's root.
// As for git itself, PATH starts at the root unless it starts with a dot.
func (o *Opener) inClone(source string) (c *clone, ref, name string, err error) {
	here := cmp.Or(o.GitFolder, ".")
	root := sourcename.Root(here)
	if root == "" {
		return nil, "", "", fmt.Errorf("%s: %s: %w", source, here, sourcename.ErrNoRepository)
	}
	known, _ := o.session.clones.LoadOrStore(root, &clone{Repo: git.Open(root, git.Options{Offline: o.Offline, Fetch: o.GitFetch})})
	ref, name, hasPath := sourcename.SplitGit(source)
	if !hasPath || name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		start, err := sourcename.FromRoot(here)
		if err != nil {
			return nil, "", "", named(source, err)
		}
		name = path.Join(start, name)
	}
	if name = path.Clean(strings.TrimPrefix(name, "/")); name == "." {
		name = ""
	}
	return known.(*clone), ref, name, nil
}

func (o *Opener) listGit(ctx context.Context, source, product string) ([]Listed, error) {
	c, ref, name, err := o.inClone(source)
	if err != nil {
		return nil, err
	}
	at := func(ref, fullRef string, version matrix.Version) Listed {
		return newListed(sourcename.InGit(ref, name), version, func(ctx context.Context) (*Release, error) {
			return c.open(ctx, sourcename.InGit(ref, name), fullRef, name, version)
		})
	}
	if ref != "" {
		tag, _ := git.ParseTag(strings.TrimPrefix(ref, "refs/tags/")) // any other reference has no version
		return []Listed{at(ref, ref, tag.Version)}, nil
	}
	c.once.Do(func() {
		var names []string
		names, c.err = c.Tags(ctx)
		c.tags = git.IndexTags(names)
	})
	if c.err != nil {
		return nil, named(source, c.err)
	}
	var listed []Listed
	for _, tag := range c.tags.Of(product, name) {
		listed = append(listed, at(tag.Name, "refs/tags/"+tag.Name, tag.Version))
	}
	sortListed(listed)
	return listed, nil
}

func (c *clone) open(ctx context.Context, source, ref, name string, version matrix.Version) (*Release, error) {
	tree, err := c.Tree(ctx, ref)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", sourcename.Git, strings.TrimPrefix(ref, "refs/tags/"), err)
	}
	entry, err := tree.Find(name)
	if err != nil {
		return nil, named(source, err)
	}
	w := treeWalker{tree: tree, release: &Release{Source: source, Version: version}}
	if entry.Kind == git.Folder {
		err = w.walk(ctx, entry, "", nil)
		sortFiles(w.release.Files)
		return w.release, err
	}
	if sourcename.IsArchive(name) {
		data, err := tree.Read(entry)
		if err != nil {
			return nil, named(source, err)
		}
		return Unpack(source, data)
	}
	w.add(source, path.Base(name), entry)
	w.release.Single = true
	return w.release, nil
}

// treeWalker lists a folder of a commit as walker does one on disk.
type treeWalker struct {
	tree    *git.Tree
	release *Release
	links   int          // how many it has followed
	entries int          // how many it has met
	bytes   atomic.Int64 // how many have been read from its files
}

func (w *treeWalker) walk(ctx context.Context, folder git.Entry, folderName string, ancestors []string) error {
	entries, err := w.tree.List(folder)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return named(w.pathOf(folderName), err)
	}
	ancestors = append(ancestors, folder.Path)
	w.entries += len(entries)
	switch {
	case w.entries > limits.CommitEntries:
		return named(w.release.Source, limits.ErrCommitEntries)
	case len(ancestors) > limits.Nesting:
		return named(w.release.Source, limits.ErrNesting)
	}
	for _, entry := range entries {
		name := path.Join(folderName, path.Base(entry.Path))
		if entry.Kind == git.Link || entry.Kind == git.Submodule {
			w.links++
			if w.links > limits.ArchiveEntries {
				return named(w.release.Source, limits.ErrArchiveEntries)
			}
			target, err := w.tree.Find(entry.Path)
			if errors.Is(err, fs.ErrNotExist) {
				err = errors.New("a symbolic link to a file that is not in the commit")
			}
			if err != nil {
				w.skip(name, err.Error())
				continue
			}
			entry = target
		}
		switch {
		case entry.Kind == git.File:
			w.add(w.pathOf(name), name, entry)
		case strings.HasPrefix(path.Base(name), "."):
			w.skip(name, "a hidden folder")
		case slices.Contains(ancestors, entry.Path):
			w.skip(name, errLinkLoop.Error())
		default:
			if err := w.walk(ctx, entry, name, ancestors); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *treeWalker) pathOf(name string) string { return filepath.Join(w.release.Source, name) }

func (w *treeWalker) add(shown, name string, entry git.Entry) {
	file := File{Path: shown, Name: name, read: sync.OnceValues(func() ([]byte, error) {
		if w.bytes.Load() > limits.ArchiveBytes {
			return nil, limits.ErrCommitBytes
		}
		data, err := w.tree.Read(entry)
		w.bytes.Add(int64(len(data)))
		return data, err
	})}
	w.release.Files = append(w.release.Files, file)
}

func (w *treeWalker) skip(name, reason string) {
	w.release.Skipped = append(w.release.Skipped, Skipped{w.pathOf(name), reason})
}
