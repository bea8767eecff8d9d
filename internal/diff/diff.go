// Package diff lists what differs between two releases, for the people who upgrade.
// The comparison rules judge that list, and the release notes describe it.
package diff

import (
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/immutable"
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

	// The same, and To says what changes. Version is empty, and Field a path in the CRD, for a change outside the schemas.
	BehaviourChanged // the same objects are accepted, and are stored, merged or served differently
	NotUnderstood    // no check knows what the change means

	// Subject is an object's kind and name.
	SelectorChanged   // as ImmutableChanged, and To is words that follow "the selector"
	ImmutableChanged  // Field: the immutable field; To: a sentence about its first difference
	TransitionRefused // Field: where a CRD's rule on updates fails; To: the rule's message
	ImageStale        // From: the tag

	// Subject is the dotted path of a chart's value. It is empty if a failure names none.
	ValueRemoved // To: its likely successor, if there is one
	ValueRequired
	ValueBreaksReuse // it is new, and the chart fails under --reuse-values

	// Subject is a feature gate.
	GateNewDefault // From, To: whether it is on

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
	// Unless says, of a doubtful refusal by the API server, when the update succeeds after all.
	Unless    string
	Immutable *immutable.Field // the row of the table that refuses it
	Scope     *Scope           // nil for a change of the release as a whole
}

// List is the changes of one step, in the order of the files.
type List []Change

// Between returns the changes from previous to current. With a nil previous, everything is new.
func Between(previous, current *artifact.Set) List {
	if previous == nil {
		previous = &artifact.Set{}
	}
	c := &comparison{before: newRelease(previous), after: newRelease(current), seen: map[changeKey]int{}}
	c.pairFiles()
	c.compareFiles()
	c.compareVariables()
	c.compareMetadata()
	c.compareCRDSets()
	pairs := c.pairObjects()
	c.compareObjects(pairs)
	c.compareManagers(pairs)
	c.compareGates(pairs)
	c.compareValues()
	c.compareAddons()
	return c.list
}

// compareObjects compares each object with the one that it is applied over.
func (c *comparison) compareObjects(pairs []*pair) {
	c.definitions = definitionsOf(c.after)
	for _, p := range pairs {
		if p.old.Node == p.object.Node {
			continue // documents with the same text share their nodes
		}
		c.compareImmutable(p)
		c.compareTransitions(p)
		if p.object.Kind == crdKind {
			c.compareCRD(p)
		}
	}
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

// Fields returns the changes that narrow a served version: the most serious kinds first, and the status last.
func (l List) Fields() List {
	all := slices.Concat(l.Of(FieldRemoved), l.Of(FieldRetyped), l.Of(FieldRequired), l.Of(FieldNarrowed))
	inStatus := slices.DeleteFunc(slices.Clone(all), func(c Change) bool { return !c.IsInStatus() })
	return append(slices.DeleteFunc(all, Change.IsInStatus), inStatus...)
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
	definitions   map[string]*definition
	list          List
	seen          map[changeKey]int // the index in list
}

// changeKey is what makes two changes the same one.
type changeKey struct {
	Change

	unit, namespace string
}

// add records a change once, even if a bundle or a second components file repeats it. Changes to variables
// are recorded for each file that is not a bundle, since users expand one file at a time.
func (c *comparison) add(change Change) {
	key := changeKey{Change: change}
	key.At = artifact.Location{}
	perFile := change.Kind <= VariableNewDefault && !c.after.bundles[change.At.Path]
	if _, repeats := c.seen[key]; !repeats || perFile {
		c.seen[key] = len(c.list)
		c.list = append(c.list, change)
	}
}

// addFor records a change between two objects. If another variant has it too, it widens that one's scope.
func (c *comparison) addFor(p *pair, change Change) {
	key := changeKey{Change: change}
	key.At = artifact.Location{}
	if change.Immutable != nil {
		key.To = ""
		key.namespace = metadataText(p.object, "namespace")
		if unit := p.scope.Variants[0].Unit; unit != nil {
			key.unit = unit.Name
		}
	}
	if i, repeats := c.seen[key]; repeats {
		c.list[i].Scope = &Scope{Variants: slices.Concat(c.list[i].Scope.Variants, p.scope.Variants)}
		return
	}
	change.Scope = p.scope
	c.seen[key] = len(c.list)
	c.list = append(c.list, change)
}
