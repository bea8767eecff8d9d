package limits

import "fmt"

// The limits on what a small input can be made to stand for.
const (
	CommitEntries = 500_000 // files and folders in a git: source; a tree may name the same subtree many times
	Declarations  = 5_000   // Flux Kustomizations and HelmReleases of one cluster, or Argo CD Applications

	// What one run of kustomize is given or makes. A base counts each time that it is taken in.
	BuildObjects = 5_000 // the library's time grows with their square
	BuildNodes   = 2_000_000
	BuildBytes   = 128 << 20
	BuildBases   = 20_000
	PatchCopies  = 1 << 20 // bytes that the copy operations of one JSON patch may add
	Feedback     = 1_000   // how many times replacements may multiply a value by writing it into itself
)

// One error for each limit.
var (
	ErrCommitEntries = Error(fmt.Sprintf("holds more than the limit of %d files and folders for a commit", CommitEntries))
	ErrCommitBytes   = Error(fmt.Sprintf("with the other files it is larger than the limit of %d MiB for a commit", ArchiveBytes>>20))
	ErrDeclarations  = Error(fmt.Sprintf("leads to more than the limit of %d Kustomizations, HelmReleases or Applications, or of %d levels of them", Declarations, Nesting))
	ErrExpansion     = Error(fmt.Sprintf("its variables expand past the limit of %d MiB", FileBytes>>20))
	ErrBuild         = Error(fmt.Sprintf("the build is larger than the limit of %d objects, %d YAML nodes, %d MiB or %d bases", BuildObjects, BuildNodes, BuildBytes>>20, BuildBases))
	ErrPatchCopies   = Error(fmt.Sprintf("a JSON patch copies more than the limit of %d MiB", PatchCopies>>20))
	ErrFeedback      = Error(fmt.Sprintf("replacements write a value into itself until it passes the limit of %d times its size", Feedback))
)
