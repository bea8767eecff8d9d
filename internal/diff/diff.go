// Package diff lists what differs between two releases, for the people who upgrade.
// The comparison rules judge that list, and the release notes describe it.
package diff

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
)

// Kind is a kind of change.
type Kind int

// The kinds, with what Change.From and Change.To hold.
const (
	// Subject is a variable.
	VariableRequired Kind = iota // From: the variable that it replaces, or itself if it had a default
	VariableRenamed              // From: its old name; To: its default
	VariableRemoved
	VariableAdded      // To: its default
	VariableOfNewFile  // components that the previous release lacked require it
	VariableOptional   // To: its default
	VariableNewDefault // From, To: its default

	// Subject is a file's name.
	TemplateRemoved
	TemplateAdded
	ExpansionNeeded // the file could be applied as it was, and now has placeholders
	NotCompared     // a document of the previous release's file does not parse

	// Subject is a series such as 0.4, or for ContractChanged a provider.
	SeriesRemoved
	OwnSeriesRemoved      // it is the previous release's series
	SeriesContractChanged // From, To: the contract
	ContractChanged       // From, To: the contract of each release

	// Subject is a CRD's name, and Version one of its versions.
	CRDRemoved
	CRDAdded       // one for each served version
	StorageDropped // To: the storage version now
	StorageMoved   // From: the storage version before
	VersionRemoved // it was served
	VersionUnserved
	VersionRetired // it is gone, and was not served
	VersionAdded
	VersionDeprecated

	// The same, and Field is a path in the schema of a version that both releases serve.
	FieldRemoved
	FieldRetyped // From, To: the type
	FieldRequired
	FieldNarrowed // To: the new limit, in words

	// Subject is a workload's kind and name.
	SelectorChanged // From, To: the selector
	ImageStale      // From: the tag

	// Subject is a kops addon, and Version the id of its variant.
	AddonAdded   // To: its version
	AddonChanged // From, To: its version, which is the same if only the manifest changed
	AddonRemoved
)

// Change is one difference. No text in it holds a variable's value.
type Change struct {
	Kind     Kind
	Subject  string
	Version  string
	Field    string
	From, To string
	// At is in the current release: the change itself, or the place of what is gone.
	At artifact.Location
	// Doubtful marks a change that may not affect users, or that depends on a branch of a template.
	Doubtful bool
}

// List is the changes of one step, in the order of the files.
type List []Change

// Between returns the changes from previous to current. With a nil previous, everything is new.
func Between(previous, current *artifact.Set) List {
	if previous == nil {
		previous = &artifact.Set{}
	}
	c := &comparison{before: newRelease(previous), after: newRelease(current), seen: map[Change]bool{}}
	c.pairFiles()
	c.compareFiles()
	c.compareVariables()
	c.compareMetadata()
	c.compareCRDs()
	c.compareWorkloads()
	c.compareAddons()
	return c.list
}

// Of returns the changes of some kinds.
func (l List) Of(kinds ...Kind) List {
	var selected List
	for _, change := range l {
		if slices.Contains(kinds, change.Kind) {
			selected = append(selected, change)
		}
	}
	return selected
}

// Fields returns the changes within served versions, the most serious kinds first.
func (l List) Fields() List {
	return slices.Concat(l.Of(FieldRemoved), l.Of(FieldRetyped), l.Of(FieldRequired), l.Of(FieldNarrowed))
}

// GroupBy divides the list by a key, in the order in which the keys first occur.
func (l List) GroupBy(key func(Change) string) []List {
	var groups []List
	index := map[string]int{}
	for _, change := range l {
		name := key(change)
		i, known := index[name]
		if !known {
			i = len(groups)
			index[name] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], change)
	}
	return groups
}

// comparison collects the list.
type comparison struct {
	before, after *release
	earlier       map[*artifact.File]*artifact.File // a current file's predecessor
	later         map[*artifact.File]*artifact.File // the reverse
	list          List
	seen          map[Change]bool // without At
}

// add records a change once, even if a bundle or a second components file repeats it. Changes to variables
// are recorded for each file that is not a bundle, since users expand one file at a time.
func (c *comparison) add(change Change) {
	key := change
	key.At = artifact.Location{}
	perFile := change.Kind <= VariableNewDefault && !c.after.bundles[change.At.Path]
	if !c.seen[key] || perFile {
		c.seen[key] = true
		c.list = append(c.list, change)
	}
}
