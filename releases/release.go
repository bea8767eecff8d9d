// Package releases reads a release, which is a version and its files, from wherever it is kept.
package releases

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// Release is a set of files and the version that they carry.
type Release struct {
	Source  string         // as the user named it
	Version matrix.Version // from the tag or the folder's name; zero if unknown
	Files   []File         // sorted by name
	Skipped []Skipped      // what was passed over without being listed in Files
	Single  bool           // the source is one file, not a whole release
	// Outside holds the paths that symbolic links lead to from outside the repository, or, where there is none,
	// from outside the folder that was opened. Reports quote nothing from them.
	Outside []string
}

// File is one file of a release. It is read only when asked for, since a release may also hold large binaries.
type File struct {
	Path string // for people: the path on disk, or ARCHIVE/PATH
	Name string // relative to the release, with forward slashes
	read func() ([]byte, error)
}

// Skipped is an entry that is not part of the release, and why.
type Skipped struct {
	Path, Reason string
}

// NewFile returns a file that is held in memory.
func NewFile(path, name string, data []byte) File {
	return File{path, name, func() ([]byte, error) { return data, nil }}
}

// Read returns the file's bytes, which the caller must not change. An error names the file.
func (f File) Read() ([]byte, error) {
	if f.read == nil {
		return nil, fmt.Errorf("%s: the file has no content; make it with NewFile", f.Path)
	}
	data, err := f.read()
	if err != nil {
		return nil, named(f.Path, err)
	}
	return data, nil
}

// StdinPath is the path and name of the file that the source "-" gives.
const StdinPath = "<stdin>"

// Opener opens sources. The zero value has no standard input and shows no progress.
// It takes GitHub's tokens and servers and the cache folder from the environment, and the credentials for charts
// from where Helm and Docker store them. It is safe for concurrent use.
type Opener struct {
	Stdin    io.Reader // what "-" stands for
	Offline  bool      // touch no network
	Progress io.Writer // shows downloads, but only if it is a terminal
	// StayInside follows no link to what Release.Outside describes: such a file cannot be read, and such a folder is skipped.
	StayInside bool
	// Filter, if set, leaves files and folders out of a folder on disk.
	Filter Filter
	// PlainHTTP allows HTTP for Helm repositories and registries that are not on loopback. No credentials are sent over it.
	PlainHTTP bool

	GitFolder string // what git:REF means by "the same path", and whose repository it reads; default: the current folder
	GitFetch  bool   // fetch the commits and tags that the clone lacks from its remote, origin

	session *session
}

// Filter chooses what is read of a folder.
type Filter interface {
	// Skip returns why a file or a folder is left out, or "". Release.Skipped lists it with that reason.
	Skip(path string, isFolder bool) string
}

// Open reads a source: a folder, a .tgz, .tar.gz or .zip archive, a single file, "-", or one of these:
//
//	github:[HOST/]OWNER/REPO@TAG
//	git:[REF][:PATH]
//	oci://HOST/PATH[:VERSION][@DIGEST]
//	helm:URL/CHART[@VERSION]
//
// A chart's VERSION may be a range. Without VERSION or REF it reads the highest release.
// Of a release on GitHub it downloads the YAML and JSON files at once, and any other when it is read, under ctx.
func (o *Opener) Open(ctx context.Context, source string) (*Release, error) {
	if scheme, has := schemeOf(source); has {
		return scheme.open(o.Session(), ctx, source)
	}
	if source == "-" && o.Stdin != nil {
		data, err := limits.ReadAll(o.Stdin)
		if err != nil {
			return nil, named(StdinPath, err)
		}
		return &Release{Source: StdinPath, Files: []File{NewFile(StdinPath, StdinPath, data)}, Single: true}, nil
	}
	if source == "" {
		return nil, errors.New("the path is empty")
	}
	info, err := os.Stat(source)
	switch {
	case err != nil && (strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")):
		return nil, errors.New("a URL is not a source: name a release as github:OWNER/REPO@TAG or a chart as helm:URL/CHART, or pipe a file to -")
	case err != nil && strings.HasPrefix(source, "cluster:"):
		return nil, errors.New("only scan and plan read a cluster; name files here")
	case err != nil:
		return nil, named(source, err)
	}
	return o.openOnDisk(ctx, source, info.IsDir())
}

// openFile opens an archive or a single file.
func openFile(source string) (*Release, error) {
	if sourcename.IsArchive(source) {
		file := diskFile(source, filepath.Base(source))
		data, err := file.Read()
		if err != nil {
			return nil, err
		}
		return Unpack(source, data)
	}
	return &Release{
		Source: source, Version: sourcename.FolderVersion(filepath.Dir(source)),
		Files: []File{diskFile(source, filepath.Base(source))}, Single: true,
	}, nil
}

func diskFile(path, name string) File {
	return File{path, name, func() ([]byte, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		info, err := file.Stat()
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return limits.ReadAll(file)
		case info.Size() > limits.FileBytes:
			return nil, limits.ErrFileBytes
		}
		data := make([]byte, info.Size())
		_, err = io.ReadFull(file, data)
		return data, err
	}}
}

// named returns the error as "PATH: CAUSE". It drops the path and the system call that package os puts in.
func named(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
