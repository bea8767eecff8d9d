package artifact

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// Role is what a file is for. A format may define roles of its own.
type Role struct {
	Name       string
	NotApplied bool // the file itself is not sent to a cluster
}

// The roles that all formats share.
var (
	Manifest = Role{}                                // Kubernetes objects, under any name
	Other    = Role{Name: "other", NotApplied: true} // checked, and parsed by its format alone
)

// File is a file that is checked.
type File struct {
	Path     string // as findings show it
	Name     string // relative to its release
	Source   string // UTF-8, without a byte-order mark; all locations are offsets into it
	Encoding yamldoc.Encoding
	Role     Role
	Unit     *Unit // nil until a format claims it

	// Installer is the client that the file is written for, if its name, its content or another file tells.
	Installer string
	Verbatim  bool            // no client expands ${…} in it, whichever is named
	Sensitive bool            // it may hold secrets, so an excerpt shows the offending text alone
	Template  *subst.Template // nil if no client expands ${…} in the file

	// Origin is set for a generated file, such as kustomize's output. It returns where a range of Source came from.
	// Rules take such a file like any other, and the engine moves their findings; see Location.InSource.
	Origin func(start, end int) Location

	// HidesValues says that of its objects only kinds, names and keys may be quoted, as for those of a cluster.
	HidesValues bool
	// Confidential says that nothing may be quoted from the file. The loader sets it for one that a link
	// leads to from outside the repository.
	Confidential bool

	// Documents are in the order of the source. A file with branches has the distinct documents of all its
	// variants, so one object may be there in several forms.
	Documents []*Document
	Variants  []*Variant // those that it belongs to as a whole

	release *releases.Release // set for a file that Load.Unclaimed has read

	hidden           hiddenParts
	usesConfidential bool // see Location.IsConfidential
}

// Read returns a file with its text and nothing parsed. A binary file is an error.
func Read(file releases.File) (*File, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	f := &File{Path: file.Path, Name: file.Name}
	f.Source, f.Encoding = yamldoc.DecodeText(data)
	if f.Encoding == yamldoc.Binary {
		return nil, fmt.Errorf("%s: a binary file, not YAML or JSON", file.Path)
	}
	return f, nil
}

// Release returns the source of a file that Load.Unclaimed returned.
func (f *File) Release() *releases.Release { return f.release }

// IsApplied reports whether the file's documents are sent to a cluster.
func (f *File) IsApplied() bool { return !f.Role.NotApplied }

// HasBranches reports whether the file is a template whose conditions decide which documents it gives.
func (f *File) HasBranches() bool { return f.Unit != nil && f.Unit.Branches != nil }

// Streams returns the documents in the order in which a client meets them: once for each way through the file.
func (f *File) Streams() [][]*Document {
	if !f.HasBranches() {
		return [][]*Document{f.Documents}
	}
	streams := make([][]*Document, len(f.Unit.Variants))
	for i, v := range f.Unit.Variants {
		streams[i] = v.Documents
	}
	return streams
}

// Objects returns the file's objects of one kind.
func (f *File) Objects(kind string) []*Object {
	var objects []*Object
	for _, d := range f.Documents {
		for _, o := range d.Objects {
			if o.Kind == kind {
				objects = append(objects, o)
			}
		}
	}
	return objects
}
