package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/engine"
	"github.com/compatctl/compatctl/internal/format"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Subject is the release that is being gated.
type Subject struct {
	Release      *releases.Release
	About        artifact.About
	Name         string         // set if it is one unit that has its own version, such as a chart
	Version      matrix.Version // zero if unknown
	NeedsVersion bool           // it cannot be gated without one
	IsEmpty      bool           // no format claims any of its files

	// The rest is for a subject in a folder on disk, and optional.
	Within    string                                    // if it is one of several units, its path from the folder that holds them
	Uses      []string                                  // the files and folders elsewhere that it reads
	Narrow    func(*releases.Release) *releases.Release // drops from an earlier copy of its folder what is not its own
	IsIgnored func(path string) bool                    // reports whether Git ignores one of its files
}

// Identify asks the formats what the one source of a request is a release of.
func Identify(ctx context.Context, request engine.Request) (Subject, error) {
	loader := artifact.Loader{Formats: format.All, Matrix: request.Policy.Matrix(), Whole: true, Opener: request.Opener}
	set, err := loader.Identify(ctx, artifact.Input{Sources: request.Sources, Version: request.Version, Settings: request.Settings})
	if err != nil {
		return Subject{}, err
	}
	about, units := format.Main(set)
	subject := Subject{Release: request.Sources[0], About: about, Version: set.Version, IsEmpty: len(set.Units) == 0}
	subject.NeedsVersion = slices.ContainsFunc(set.Units, func(u *artifact.Unit) bool { return u.NeedsVersion })
	if len(units) == 1 && about.OwnVersion {
		subject.Name = units[0].Name
	}
	if len(units) == 1 && subject.Version.IsZero() && units[0].NeedsVersion { // its version folder lies inside the source
		subject.Version = units[0].Version
	}
	return subject, nil
}

func (s Subject) narrow(earlier *releases.Release) *releases.Release {
	if s.Narrow == nil {
		return earlier
	}
	return s.Narrow(earlier)
}

// Previous is what a Finder found.
type Previous struct {
	Release *releases.Release // nil if there is none
	Version matrix.Version    // overrides that of Release, unless it is zero
	WhyNot  string            // why Release is nil, if it was looked for

	// IsUnchanged says that the subject is the same as in the source, or as its own version that the source has.
	IsUnchanged bool
	// Reused is the source in which the subject's own version is published with other files.
	Reused string
	// Current is the version to judge a subject as that has none.
	Current   matrix.Version
	IsAssumed bool // Current is only the patch release after the last one
}

// followedByPatch says that a subject without a version is the patch release after last.
func (p Previous) followedByPatch(subject Subject, last matrix.Version) Previous {
	if !subject.Version.IsZero() || subject.About.OwnVersion {
		return p
	}
	patch := last.Patch() + 1
	if last.IsPrerelease() {
		patch = last.Patch()
	}
	p.Current, _ = matrix.ParseVersion(fmt.Sprintf("v%d.%d.%d", last.Major(), last.Minor(), patch)) // it is well-formed
	p.IsAssumed = true
	return p
}

// AddTo puts the previous release into a request.
func (p Previous) AddTo(request *engine.Request, options OptionNames) {
	request.Previous = p.Release
	request.PreviousVersion = p.Version
	request.NoPrevious = p.WhyNot
	request.Reused = p.Reused
	if !p.Current.IsZero() {
		request.Version = p.Current
	}
	if p.IsAssumed {
		request.Notices = append(slices.Clip(request.Notices),
			fmt.Sprintf("nothing names a version, so the change is judged as the next patch release, %s; give %s if it is not", p.Current.Text(), options.Release))
	}
}
