package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compatctl/compatctl/internal/limits"
)

// Kind is what an entry of a tree is.
type Kind uint8

// The kinds.
const (
	File Kind = iota
	Folder
	Link
	Submodule
)

// Entry is a file or a folder in a commit.
type Entry struct {
	Path string // from the repository's root, with forward slashes; empty for the root
	Kind Kind

	id string
}

// Tree is the files of one commit. It is safe for concurrent use.
type Tree struct {
	repo     *Repo
	root     Entry
	folders  sync.Map // a folder's path to its []Entry
	listings sync.Map // a folder's id to its object, which many paths may share
}

const mostLinks = 40 // as Linux allows in one path

// Errors of Tree.Find.
var (
	ErrLinkOutside = errors.New("a symbolic link that leads out of the repository")
	ErrLinkLoop    = errors.New("symbolic links that lead in a circle")
	ErrSubmodule   = errors.New("a submodule, whose files are not in the commit")
)

// Tree returns the files at a reference.
func (r *Repo) Tree(ctx context.Context, ref string) (*Tree, error) {
	id, err := r.Commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	tree, _ := r.trees.LoadOrStore(id, &Tree{repo: r, root: Entry{Kind: Folder, id: id + "^{tree}"}})
	return tree.(*Tree), nil
}

// Find returns the file or folder at a path, and follows symbolic links. If there is none, the error is fs.ErrNotExist.
func (t *Tree) Find(name string) (Entry, error) {
	trail := []Entry{t.root}
	rest := strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		step := rest[0]
		rest = rest[1:]
		switch {
		case step == "" || step == ".":
			continue
		case step == ".." && len(trail) == 1:
			return Entry{}, ErrLinkOutside
		case step == "..":
			trail = trail[:len(trail)-1]
			continue
		}
		entry, err := t.child(trail[len(trail)-1], step)
		switch {
		case err != nil:
			return Entry{}, err
		case entry.Kind == Submodule:
			return Entry{}, ErrSubmodule
		case entry.Kind != Link:
			trail = append(trail, entry)
			continue
		case links == mostLinks:
			return Entry{}, ErrLinkLoop
		}
		links++
		target, err := t.Read(entry)
		if err != nil {
			return Entry{}, err
		}
		if path.IsAbs(string(target)) {
			return Entry{}, ErrLinkOutside
		}
		rest = append(strings.Split(string(target), "/"), rest...)
	}
	return trail[len(trail)-1], nil
}

func (t *Tree) child(folder Entry, name string) (Entry, error) {
	if folder.Kind != Folder {
		return Entry{}, fs.ErrNotExist
	}
	entries, err := t.List(folder)
	if err != nil {
		return Entry{}, err
	}
	wanted := path.Join(folder.Path, name)
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Path == wanted }); i >= 0 {
		return entries[i], nil
	}
	return Entry{}, fs.ErrNotExist
}

// List returns the entries of a folder. The caller must not change them.
func (t *Tree) List(folder Entry) ([]Entry, error) {
	if known, found := t.folders.Load(folder.Path); found {
		return known.([]Entry), nil
	}
	listing, found := t.listings.Load(folder.id)
	if !found {
		var err error
		if listing, err = t.repo.objects.read(folder.id); err != nil {
			return nil, err
		}
		t.listings.Store(folder.id, listing)
	}
	tree := listing.(object)
	entries, err := parseTree(folder.Path, tree.data, len(tree.id)/2)
	if err != nil {
		return nil, fmt.Errorf("the tree %s: %w", tree.id, err)
	}
	t.folders.Store(folder.Path, entries)
	return entries, nil
}

// parseTree reads a tree object, in which each entry is "MODE NAME", a zero byte, and the id in binary.
func parseTree(folder string, data []byte, idBytes int) ([]Entry, error) {
	kinds := map[string]Kind{"40000": Folder, "040000": Folder, "120000": Link, "160000": Submodule}
	var entries []Entry
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(header), " ")
		if len(rest) < idBytes || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, errors.New("it is damaged")
		}
		entries = append(entries, Entry{Path: path.Join(folder, name), Kind: kinds[mode], id: hex.EncodeToString(rest[:idBytes])})
		data = rest[idBytes:]
	}
	return entries, nil
}

// Read returns the content of a file.
func (t *Tree) Read(file Entry) ([]byte, error) {
	if data, isSame := t.checkedOut(file); isSame {
		return data, nil
	}
	blob, err := t.repo.objects.read(file.id)
	return blob.data, err
}

// checkedOut returns the file in the working tree if its hash shows that it is the same. Most are, and that is
// several times faster than asking git.
func (t *Tree) checkedOut(file Entry) ([]byte, bool) {
	name := filepath.Join(t.repo.root, filepath.FromSlash(file.Path))
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limits.FileBytes {
		return nil, false
	}
	data, err := os.ReadFile(name)
	sum := sha1.New()
	if len(file.id) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(data))
	sum.Write(data)
	return data, err == nil && hex.EncodeToString(sum.Sum(nil)) == file.id
}
