package rule

import (
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/diff"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/matrix"
)

// Rule is one kind of fault. Its texts are the page that explain prints, in Markdown's inline syntax.
type Rule struct {
	ID          string // permanent
	Summary     string // one line
	Breaks      string // what breaks, and for whom
	Fix         string
	Limitations string // what the rule cannot see
	Evidence    string // a link
	// Compares marks a rule that runs only when there is a previous release, or a cluster with objects to replace. What it finds is wrong with
	// the step between the two, so its defects rule out no client version.
	Compares bool
	Check    func(*Pass)
}

// Finding is one occurrence. No text in it may hold a variable's value.
type Finding struct {
	At artifact.Location
	// Message says what is wrong. With a Need it is a predicate, which the engine puts after
	// the versions affected: "clusterctl <0.3.7" "leaves ${X:=1} unexpanded".
	Message string
	// Detail says, in whole sentences, what users will see. Text output folds the findings of a rule
	// that have the same Detail and Fix.
	Detail string
	Fix    string // lower case, no full stop
	// Possible marks what depends on values, a template branch or the cluster, or is a heuristic.
	// It is a warning at most, and rules out no version.
	Possible bool
	// Advisory marks a possible defect that breaks nothing yet, as a deprecation does. It is a note.
	Advisory bool
	// Optional marks what lies in a part that users must ask for; see artifact.Optional. The engine sets it
	// for a finding in the documents of such a variant.
	Optional bool
	// Variants, if set, are those that the finding holds for, in place of all that have its location.
	Variants []*artifact.Variant
	Need     *Need // nil for a defect, which is wrong for every version of every client
}

// Need says which versions of a client can take the file.
type Need struct {
	Client *matrix.Client
	Works  matrix.Set
	// DeclaresTarget marks a need that says which versions the release is meant for, as a provider's contract does.
	// When no version is left, the blame goes to the other needs.
	DeclaresTarget bool
	// WarnIfUnrequested marks a need that no author means to have. It is a warning even if no version was asked for.
	WarnIfUnrequested bool
}

// Needs returns the need for a capability.
func Needs(client *matrix.Client, capability string) *Need {
	return &Need{Client: client, Works: client.With(capability)}
}

// Unchecked is a check that could not be made.
type Unchecked struct {
	Path, What, Why string
}

// Pass is what a rule is given, and collects what it reports.
type Pass struct {
	Set      *artifact.Set
	Previous *artifact.Set // nil without a previous release
	Changes  diff.List     // from Previous to Set, or else from the cluster's objects
	Whole    bool          // the files are a release that is to be published or installed
	Patch    bool          // the step from Previous is a patch release, or is unknown
	Reused   string        // the source in which the version of Set is already published with other files, or ""
	Asked    artifact.Asked

	Findings  []Finding
	Unchecked []Unchecked
}

// Report adds a finding. Past limits.Findings it keeps no more, since the run will be refused.
func (p *Pass) Report(f Finding) {
	if len(p.Findings) <= limits.Findings {
		p.Findings = append(p.Findings, f)
	}
}

// NotChecked says that a check was not made, so that it does not pass in silence.
func (p *Pass) NotChecked(path, what, why string) {
	if len(p.Unchecked) <= limits.Findings {
		p.Unchecked = append(p.Unchecked, Unchecked{path, what, why})
	}
}
