// Package limits holds the size limits on what compatctl reads. Input that exceeds one
// is not judged: the run stops and names the limit.
package limits

import "fmt"

// The limits. The largest real release file has 3 MB.
const (
	FileBytes      = 64 << 20
	ArchiveBytes   = 256 << 20
	ArchiveEntries = 20_000
	Nesting        = 200
	Nodes          = 4_000_000 // of YAML, in all documents of a run; that 3 MB file has 69,000
	DocumentNodes  = 1_000_000 // in one document that needs yaml.v3, which takes three times the memory
	AliasedNodes   = 1_000_000
	AliasRatio     = 100 // nodes that aliases expand to, for each node that is written, as in Kubernetes' own parser
)

// Error says which limit the input exceeded.
type Error string

func (e Error) Error() string { return string(e) }

// One error for each limit.
var (
	ErrFileBytes      = Error(fmt.Sprintf("larger than the limit of %d MiB for a file", FileBytes>>20))
	ErrArchiveBytes   = Error(fmt.Sprintf("unpacks to more than the limit of %d MiB for an archive", ArchiveBytes>>20))
	ErrArchiveEntries = Error(fmt.Sprintf("holds more than the limit of %d entries for an archive", ArchiveEntries))
	ErrNesting        = Error(fmt.Sprintf("nested deeper than the limit of %d levels", Nesting))
	ErrNodes          = Error(fmt.Sprintf("with the rest of the input it has more than the limit of %d YAML nodes for a run", Nodes))
	ErrDocumentNodes  = Error(fmt.Sprintf("has more than the limit of about %d nodes for a YAML document with anchors, tags, CRLF or a syntax error", DocumentNodes))
	ErrAliasedNodes   = Error(fmt.Sprintf("YAML aliases expand past the limit of %d nodes, or of %d times the document", AliasedNodes, AliasRatio))
	ErrAliasedBytes   = Error(fmt.Sprintf("YAML aliases expand past the limit of %d MiB", FileBytes>>20))
	ErrAliasCycle     = Error("a YAML alias refers to a node that contains it, so it expands past any limit")
)
