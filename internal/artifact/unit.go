package artifact

import (
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Unit is one thing that is released or installed.
type Unit struct {
	Format  Format // nil for a unit that the caller has read itself
	Name    string
	Version matrix.Version // zero if unknown
	Path    string         // of its folder or its main file
	Model   any            // what its format knows of it; see Models

	Clients  []string            // those that consume it, and so have a part in the run
	Sources  []*releases.Release // those that named it, where that cannot be told from its files' paths
	Files    []*File
	Variants []*Variant
	Parts    []*Unit // the units that it contains

	// Host is the client that installs the unit with its own copies of other clients, as Flux does with Helm.
	// The engine reports a need for one of those as a need for the host. The unit's parts have the same host.
	Host string
	// DeclaredBy names the object that installs a chart, such as "HelmRelease heron". Several may install the same one.
	DeclaredBy string

	Unread []Unread // what it refers to and was not read
	Failed bool     // its build has a fault, so the variants hold only what could be built in spite of that

	// Branches is set if the variants are the ways through a template, and the files do not say which is taken.
	Branches Branches
	// MeantFor holds the server versions to which the unit applies anything. Empty stands for all.
	MeantFor matrix.Set
	// Audience, if set, holds the client versions that the unit says it is made for.
	Audience *Audience
	// NeedsVersion says that the unit cannot be gated while its version is unknown.
	NeedsVersion bool
	// Steps, if set, are the upgrades from the previous release. Otherwise variants are paired by label and versions.
	Steps []Step
}

// Audience is the versions of a client that a unit is made for. They must work unless others were asked for.
type Audience struct {
	Client   string
	Versions matrix.Set
	Source   string // who says so, for the report's summary
	Reason   string // a sentence for each finding that rules one of them out
}

// Use says whether a variant is installed.
type Use uint8

// The uses, from the most certain to the least.
const (
	// Required is what a plain install gives.
	Required Use = iota
	// Optional is what the release offers to those who ask for it, such as a flavor or a CI values file. A defect
	// there keeps its severity and rules out no client version. A need there is only possible.
	Optional
	// Conditional may never be installed, as a subchart that is switched off. All that is found there is only possible.
	Conditional
)

// Variant is what a unit gives for one class of client versions and one set of values.
type Variant struct {
	Label string // such as ci/ha-values.yaml; findings that only this variant has name it
	Use   Use
	// SetsBounds keeps the needs of an Optional variant certain. It is for a part that most users ask for.
	SetsBounds bool
	// Versions holds, by client, the versions that give these documents. A client that is absent makes no difference.
	Versions map[string]matrix.Set
	// AppliedTo, if set, returns the server versions to which the documents are sent. Those of other versions cannot
	// refuse them. Unlike Versions it leaves a defect a defect.
	AppliedTo func(Asked) matrix.Set
	// Sending, if set, says how each object reaches the API server.
	Sending func(*Object) Sending
	// Documents are in the order in which a client meets them. Variants share a document that is the same in each.
	Documents []*Document
	// Namespace is where the objects go that name none. It is empty if that is not known.
	Namespace string
	// Update, if set, says what an upgrade does to each object. Without it, all are Patched.
	Update func(*Object) Update

	Unit   *Unit // AddVariant sets this and Number
	Number int   // its index in Unit.Variants
}

// AddVariant adds a variant, and to its documents those of files that belong to it as a whole.
func (u *Unit) AddVariant(v *Variant, files ...*File) {
	v.Unit, v.Number = u, len(u.Variants)
	u.Variants = append(u.Variants, v)
	for _, f := range files {
		f.Variants = append(f.Variants, v)
		v.Documents = append(v.Documents, f.Documents...)
	}
	for _, d := range v.Documents {
		if last := len(d.Variants) - 1; last < 0 || d.Variants[last] != v {
			d.Variants = append(d.Variants, v)
		}
	}
}

// VersionsOf returns the versions of a client that give the variant.
func (v *Variant) VersionsOf(client string) matrix.Set {
	if versions, differs := v.Versions[client]; differs {
		return versions
	}
	return matrix.All()
}

// Branches explains the variants of a unit that is one template with conditions. What is found in all of them is
// certain. What is found in only some is possible, and names their condition.
type Branches interface {
	// Hidden returns the variants in which no rule could look at a source offset, since the text there is not YAML.
	Hidden(offset int) []*Variant
	// Condition returns what some variants have in common, or "", and the server versions for which that can hold.
	// Of several conditions it prefers the one around a source offset.
	Condition(variants []*Variant, near int) (string, matrix.Set)
}
