// Package limits holds the bounds on what compatctl reads. Input past one of them
// is not judged: the run stops and names the bound.
package limits

import "fmt"

// The bounds. The largest real release file has 3 MB.
const (
	FileBytes      = 64 << 20
	ArchiveBytes   = 256 << 20
	ArchiveEntries = 20_000
	Nesting        = 200
	AliasedNodes   = 1_000_000
	AliasRatio     = 100 // nodes behind aliases for each node that is written, as in Kubernetes' own parser
)

// Error says which bound the input passed.
type Error string

func (e Error) Error() string { return string(e) }

// One error for each bound.
var (
	ErrFileBytes      = Error(fmt.Sprintf("larger than the limit of %d MiB for a file", FileBytes>>20))
	ErrArchiveBytes   = Error(fmt.Sprintf("unpacks to more than the limit of %d MiB for an archive", ArchiveBytes>>20))
	ErrArchiveEntries = Error(fmt.Sprintf("holds more than the limit of %d entries for an archive", ArchiveEntries))
	ErrNesting        = Error(fmt.Sprintf("nested deeper than the limit of %d levels", Nesting))
	ErrAliasedNodes   = Error(fmt.Sprintf("YAML aliases expand past the limit of %d nodes, or of %d times the document", AliasedNodes, AliasRatio))
	ErrAliasCycle     = Error("a YAML alias refers to the node that holds it, so it expands past any limit")
)
