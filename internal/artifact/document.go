package artifact

import (
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Document is one YAML document of a file, after expansion or rendering.
//
// ${…} is expanded once, in the dialect subst.Current. Where a client version differs, a rule of the
// substitution family reports the difference itself.
type Document struct {
	*yamldoc.Document // shared among documents with the same text

	File        *File
	Mapped      srcmap.Text // the document's text, mapped to File.Source
	Files       []*File     // by srcmap.Span.File, less one: the other files that Mapped may point into
	Separator   yamldoc.Separator
	SeparatorAt Location
	Objects     []*Object  // the root, or the items of a List
	Variants    []*Variant // those that hold it

	Emptied   []srcmap.Span // variables whose stand-in had to be nothing for the document to parse
	Unsettled bool          // the search for stand-ins ran out of tries, so one may yet avoid the Fault
	// Unreadable says that the Fault may come from a stand-in for whole lines. Rules are not given such a document.
	Unreadable bool
	// ReadsCluster says that its template looks at the cluster, and so may give something else on a real one.
	ReadsCluster bool

	assigned               map[string]bool // see ShellAssigns
	hidden, hiddenInSource hiddenParts
}

// Object is a Kubernetes object. Name may hold a supplied value: show it through Document.Show.
type Object struct {
	Document   *Document
	Node       *yamldoc.Node
	APIVersion string
	Kind       string
	Name       string
}

// IsApplied reports whether the document is sent to a cluster. One that templates render is, although no template is.
func (d *Document) IsApplied() bool { return d.Files != nil || d.File.IsApplied() }

// IsEmpty reports whether the document holds nothing but comments and white space.
func (d *Document) IsEmpty() bool { return d.Root == nil && d.Fault == nil }

func (d *Document) addObjects(n *yamldoc.Node) {
	if n == nil || n.Kind != yamldoc.Mapping {
		return
	}
	kind := n.Text("kind")
	if items := n.Get("items"); strings.HasSuffix(kind, "List") && items != nil {
		for _, item := range items.Items() {
			d.addObjects(withTypeOf(n, item))
		}
		return
	}
	d.Objects = append(d.Objects, &Object{d, n, n.Text("apiVersion"), kind, n.Text("metadata", "name")})
}

// withTypeOf returns an item of a list such as PodList with the list's apiVersion and the kind Pod,
// unless the item names a type of its own.
func withTypeOf(list, item *yamldoc.Node) *yamldoc.Node {
	versionKey, version := list.Entry("apiVersion")
	kindKey, listKind := list.Entry("kind")
	if listKind.Value == "List" || version == nil || item.Kind != yamldoc.Mapping || item.Get("apiVersion") != nil || item.Get("kind") != nil {
		return item
	}
	kind := *listKind
	kind.Value = strings.TrimSuffix(kind.Value, "List")
	return item.WithEntries(versionKey, version, kindKey, &kind)
}
