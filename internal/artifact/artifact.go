// Package artifact turns the files of a release into what rules are given: each file read once,
// expanded as its client would expand it, and parsed.
package artifact

import (
	"iter"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Set is everything that one run judges, or the previous release that it is compared with.
type Set struct {
	Source    string         // the first path that was given
	Version   matrix.Version // zero if unknown
	Files     []*File
	Skipped   []releases.Skipped
	Providers []*Provider
	Charts    []*Chart
	Channels  []*Channel
	Install   *Install         // nil unless a command line is being checked
	Network   *Network         // nil outside a preflight
	CRDs      *Set             // more files to take field types from, which are not judged; may be nil
	Clients   []*matrix.Client // those that were named, and those that the files call for
	Values    subst.Lookup     // never print what it returns
}

// Role is what a file is for.
type Role uint8

// The roles.
const (
	Manifest        Role = iota // Kubernetes objects, under any name
	Components                  // what clusterctl init installs
	ClusterTemplate             // what clusterctl generate expands
	Metadata                    // a provider's metadata.yaml
	Other                       // checked, but not a manifest: whoever adds it to the set parses it
)

// File is a file that is checked.
type File struct {
	Path       string // as findings show it
	Name       string // relative to its release
	Role       Role
	Source     string // UTF-8, without a byte-order mark; all locations are offsets into it
	Verbatim   bool   // no client expands ${…} in it, whichever is named
	Optional   bool   // values decide whether it is applied at all
	Encoding   yamldoc.Encoding
	Provider   *Provider       // nil for a file that is part of no provider's release
	Template   *subst.Template // nil if no client expands ${…} in the file
	GoTemplate *GoTemplate     // nil unless kops expands {{…}} in the file
	Addons     []*Addon        // the entries of channels that list the file
	// Documents are in the order of the source. A Go template has the distinct documents of all its
	// renderings, so one object may be there in several forms.
	Documents []*Document

	clusterAPI  bool // it holds Cluster API objects, whatever its name
	fingerprint string
}

// Document is one YAML document of a file, after expansion.
//
// There is one expansion, that of today's clusterctl. Where an older one differs, a rule of the
// substitution family reports the difference itself.
type Document struct {
	*yamldoc.Document // shared among documents with the same text

	File        *File
	Mapped      srcmap.Text // the document's text, mapped to File.Source
	Separator   yamldoc.Separator
	SeparatorAt Location
	Objects     []*Object     // the root, or the items of a List
	Emptied     []srcmap.Span // variables whose stand-in had to be nothing for the document to parse
	Unsettled   bool          // the search for stand-ins ran out of tries, so one may yet avoid the Fault

	Renderings gotmpl.Subset // those of a Go template that hold the document

	assigned map[string]bool // see ShellAssigns
}

// Object is a Kubernetes object. Name may hold a supplied value: show it through Document.Show.
type Object struct {
	Document   *Document
	Node       *yamldoc.Node
	APIVersion string
	Kind       string
	Name       string
}

// Client returns the client of that name if it has a part in this run, else nil.
func (s *Set) Client(name string) *matrix.Client {
	for _, c := range s.Clients {
		if c.Name() == name {
			return c
		}
	}
	return nil
}

// IsApplied reports whether the file's documents are sent to a cluster.
func (f *File) IsApplied() bool { return f.Role != Metadata && f.Role != Other }

// Documents yields the documents of every file that is applied to a cluster.
func (s *Set) Documents() iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		for _, f := range s.Files {
			if !f.IsApplied() {
				continue
			}
			for _, d := range f.Documents {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// Objects yields the objects of all Documents.
func (s *Set) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for d := range s.Documents() {
			for _, o := range d.Objects {
				if !yield(o) {
					return
				}
			}
		}
	}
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
