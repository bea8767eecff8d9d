package artifact

import (
	"errors"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The paths of findings that are about no file.
const (
	ClusterPath = "<cluster>"
	CommandPath = "<command>"
)

// Install is what is known of the cluster that a command line would install the files into.
type Install struct {
	CRDs map[string]LiveCRD // by name, those of the files that the cluster has; nil if no cluster was read
	// Live holds what the cluster has in place of an object of the files. Only objects that some rule compares are read.
	Live map[*Object]*LiveObject
	// Unserved holds the objects that the command would send, and whose kind the cluster does not serve.
	Unserved []Unserved
}

// LiveCRD is what a cluster says of a CRD.
type LiveCRD struct {
	Storage string   // the version in which objects are written now
	Stored  []string // every version in which objects may still be stored
}

// LiveObject is an object in a cluster. Its values may be credentials: quote none of them, unless it is a CRD.
type LiveObject struct {
	*Object

	LastApplied *yamldoc.Node // what the client sent last time; nil if that is not known
	Update      Update        // what the command would do to it
}

// Unserved is an object of a kind that a cluster lacks.
type Unserved struct {
	Object *Object
	// Pending says that the command itself installs the kind's CRD, but looks the kind up before it has.
	Pending bool
	// Late says that the command sends the object after others, which may have added the kind by then.
	Late bool
}

// ParseLive reads an object that a cluster returned as JSON.
func ParseLive(data []byte) (*Object, error) {
	f := &File{Path: ClusterPath, Source: string(data), Sensitive: true}
	parsed, err := yamldoc.Parse(f.Source)
	if err != nil {
		return nil, err
	}
	if parsed.Root.Type() != yamldoc.Object {
		return nil, errors.New("its answer is not an object")
	}
	d := &Document{Document: parsed, File: f, Mapped: srcmap.Verbatim(f.Source)}
	return &Object{Document: d, Node: d.Root, APIVersion: d.Root.Text("apiVersion"), Kind: d.Root.Text("kind"), Name: d.Root.Text("metadata", "name")}, nil
}
