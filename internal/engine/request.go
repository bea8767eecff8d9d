package engine

import (
	"context"
	"time"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Request is one question to the engine.
type Request struct {
	// What is judged.
	Sources  []*releases.Release
	Version  matrix.Version // overrides the sources' own
	Values   subst.Lookup
	Settings []any // for the formats; see artifact.Setting
	CRDs     []*releases.Release
	Opener   *releases.Opener // for files that the sources refer to; may be nil
	// Units are judged beside the sources. The caller has read them itself, and passed over Skipped.
	Units   []*artifact.Unit
	Skipped []releases.Skipped
	// Whole says that each source is a release that is about to be installed. Gate implies it.
	Whole bool
	// AsGiven says that every file of the sources is sent to a cluster as it is: nothing is rendered, built or passed over.
	AsGiven bool

	// The versions that must work.
	Policy      *matrix.Policy // optional: its clients and waivers apply, and to a gate its promises
	Clients     []matrix.Requirement
	ClientsFrom string            // who asks for Clients, as reports say it; "--client" if empty
	Origins     map[string]Origin // by client, for those of Clients that were found out and not given
	// Timeless keeps waivers from expiring by date, for an answer that must be the same on any day.
	Timeless bool

	// Gate asks whether the one source may be released.
	Gate            bool
	Previous        *releases.Release
	PreviousVersion matrix.Version
	NoPrevious      string // why Previous is nil, if a comparison was wanted
	Reused          string // the source in which the release's version is already published with other files, if any
	AnyVersion      bool   // gate even a unit that needs a version and has none

	// Command is set if a command line would install the sources.
	Command *Command

	// Follow, if set, judges what the objects ask an operator to install.
	Follow Follower

	// What the caller has to say in the report.
	Notices   []string
	Unchecked []result.Unchecked
}

// Origin says where the version of a client was found.
type Origin struct {
	Source string // for the report's summary, such as "the cluster"
	Reason string // a sentence for each finding that the version causes
}

// Command is a command line that is being checked. Each field is optional.
type Command struct {
	// Inspect looks at the cluster, once it is known which objects the command would install.
	Inspect func(context.Context, *artifact.Set) (Inspection, error)
	// Tolerates holds the rules whose faults do not stop this command, each with a sentence that says so.
	// What they find is only possible.
	Tolerates map[string]string
	// Remedies returns the ways out of a refusal. It must not change the report.
	Remedies func(*Run, *result.Report) []result.Remedy
}

// Inspection is what Command.Inspect has learnt.
type Inspection struct {
	artifact.Install

	// Definitions, if set, holds the cluster's CRDs for the custom resources of the files. They count as Request.CRDs do.
	Definitions *releases.Release
	Providers   []result.Provider
	Unchecked   []result.Unchecked
}

// clock returns the time against which waivers expire.
func (request Request) clock() time.Time {
	if request.Timeless {
		return time.Time{}
	}
	return time.Now()
}

// Exactly returns the requirement for one version of a client.
func Exactly(client string, v matrix.Version) matrix.Requirement {
	return matrix.Requirement{Client: client, Versions: matrix.Exactly(v), Exact: v}
}
