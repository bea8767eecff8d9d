package diff

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
)

// FromCluster returns the changes from the objects that a cluster has to those that a command would apply over them.
func FromCluster(set *artifact.Set) List {
	if len(set.Install.Live) == 0 {
		return nil
	}
	c := &comparison{before: newRelease(&artifact.Set{}), after: newRelease(set), seen: map[changeKey]int{}}
	var pairs []*pair
	for o := range set.Objects() {
		if live := set.Install.Live[o]; live != nil {
			pairs = append(pairs, &pair{old: live.Object, object: o, update: live.Update, live: live, scope: &Scope{o.Document.Variants}})
		}
	}
	c.compareObjects(pairs)
	// A cluster says which versions it has stored, so nothing need be guessed from the storage version.
	return slices.DeleteFunc(c.list, func(c Change) bool { return c.Kind == StorageDropped || c.Kind == VersionRetired })
}
