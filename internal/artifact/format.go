package artifact

import "context"

// Format is one ecosystem's way to ship Kubernetes objects.
type Format interface {
	// About describes the format to the commands that speak of a release as a whole.
	About() About
	// Claim takes the files that are the format's from what earlier formats have left, and returns their units.
	Claim(ctx context.Context, load *Load) ([]*Unit, error)
	// Expand gives the units that Claim returned their variants. All clients of the run are known by then.
	Expand(ctx context.Context, load *Load, units []*Unit) error
}

// About is what commands need to know of a format without knowing which it is.
type About struct {
	Name      string // of a unit, such as "chart"
	Installer string // the client that installs a unit
	// Precedence picks the format that a release with several is a release of. The highest wins.
	Precedence int
	// OwnVersion says that a unit names its own version, so that the tags of its repository need not.
	OwnVersion bool
	// UsualPlaces are patterns for where a repository keeps a unit: its folder, or a file in that folder.
	UsualPlaces []string

	// Sentences for the release notes, in Markdown. Either may be empty.
	WhyNotPlainApply string // why the files cannot be applied as they are
	RangeCaveat      string // what the compatible ranges leave out
}
