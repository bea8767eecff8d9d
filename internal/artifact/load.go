package artifact

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Loader loads sets. A document that is the same in several of them is parsed once.
type Loader struct {
	Formats  []Format
	Matrix   *matrix.Matrix
	Policy   *matrix.Policy   // may be nil
	Named    []*matrix.Client // the clients that the user or the policy file asked about
	Promised []string         // those of Named that only the policy file asked about
	Asked    Asked            // their versions, for formats whose output depends on how a version is written
	Values   subst.Lookup
	Whole    bool // the files are a release that is to be published or installed
	// AsGiven says that a command sends every file of the sources to a cluster as it is, whatever its name or content.
	AsGiven bool
	Opener  *releases.Opener // for files that the sources refer to; nil stands for the zero Opener

	// Nodes counts the YAML nodes of the run. Parse through it whatever is kept.
	Nodes yamldoc.Budget

	parsed map[string]*yamldoc.Document
}

// Input is what one set is loaded from.
type Input struct {
	Sources  []*releases.Release
	Version  matrix.Version // overrides the sources' own, unless it is zero
	Settings []any          // see Setting

	// What the caller has read itself, and no format claims.
	Units   []*Unit
	Skipped []releases.Skipped
}

// Load is a set that is being loaded. It is what a Format is given.
type Load struct {
	*Loader

	Set     *Set
	Version matrix.Version      // as in Input
	Sources []*releases.Release // as in Input
	// Rest holds what is left of each source. A format that claims whole folders puts a smaller release in its
	// place. Such formats come first: Unclaimed reads Rest once.
	Rest []*releases.Release
	// NamesOnly says that Expand will not be called, so Claim need not fetch what the files refer to.
	NamesOnly bool

	loose     []*File
	looseRead bool
	peeked    map[string]*File // by path, until the formats have claimed their files

	outside     map[string]bool // see noteOutside
	outsideLock sync.Mutex
}

// Load offers the input to each format, and returns the set of their units.
func (l *Loader) Load(ctx context.Context, input Input) (*Set, error) {
	load := l.start(input)
	claimed, err := load.claim(ctx)
	if err != nil {
		return nil, err
	}
	for u := range load.Set.AllUnits() {
		if err := load.Involve(u.Clients...); err != nil {
			return nil, err
		}
	}
	for i, format := range l.Formats {
		if err := format.Expand(ctx, load, claimed[i]); err != nil {
			return nil, err
		}
	}
	load.Set.indexDocuments()
	load.markConfidential()
	return load.Set, nil
}

// Identify is the first half of Load. It tells what the units are, and expands none of them.
func (l *Loader) Identify(ctx context.Context, input Input) (*Set, error) {
	load := l.start(input)
	load.NamesOnly = true
	_, err := load.claim(ctx)
	return load.Set, err
}

// claim returns the units of each format.
func (l *Load) claim(ctx context.Context) ([][]*Unit, error) {
	claimed := make([][]*Unit, len(l.Formats))
	for i, format := range l.Formats {
		units, err := format.Claim(ctx, l)
		if err != nil {
			return nil, err
		}
		for _, u := range units {
			u.Format = format
		}
		claimed[i] = units
		l.Set.Units = append(l.Set.Units, units...)
	}
	l.listFiles()
	l.peeked = nil
	return claimed, nil
}

func (l *Loader) start(input Input) *Load {
	set := &Set{
		Version: input.Version, Clients: slices.Clone(l.Named), Values: l.Values, Settings: input.Settings, AsGiven: l.AsGiven,
		Units: slices.Clone(input.Units), Skipped: slices.Clone(input.Skipped),
	}
	if set.Values == nil {
		set.Values = subst.Values(nil)
	}
	for u := range set.AllUnits() {
		set.Source = cmp.Or(set.Source, u.Path)
		set.Files = append(set.Files, u.Files...)
	}
	if len(input.Sources) > 0 {
		set.Source = input.Sources[0].Source
		set.Version = cmp.Or(input.Version, input.Sources[0].Version)
	}
	return &Load{Loader: l, Set: set, Version: input.Version, Sources: input.Sources, Rest: slices.Clone(input.Sources)}
}

// Unclaimed returns the files that may be manifests and that no format has claimed, with their text.
// The first call reads them from Rest, and lists all else there as skipped.
func (l *Load) Unclaimed() ([]*File, error) {
	if !l.looseRead {
		l.looseRead = true
		if err := l.readLoose(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(l.loose), func(f *File) bool { return f.Unit != nil }), nil
}

func (l *Load) readLoose() error {
	seen := map[string]bool{}
	for _, source := range l.Rest {
		l.Set.Skipped = append(l.Set.Skipped, source.Skipped...)
		for _, file := range source.Files {
			if seen[filepath.Clean(file.Path)] {
				continue
			}
			seen[filepath.Clean(file.Path)] = true
			if !source.Single && !l.AsGiven && !mayBeManifest(file.Name) {
				l.Skip(file.Path, "not a YAML or JSON file")
				continue
			}
			f, err := l.Peek(file)
			if err != nil {
				return err
			}
			f.release = source
			l.loose = append(l.loose, f)
		}
	}
	return nil
}

// Peek reads a file of a source without claiming it. A file that several formats look at is read once.
func (l *Load) Peek(file releases.File) (*File, error) {
	if l.peeked[file.Path] == nil {
		f, err := Read(file)
		if err != nil {
			return nil, err
		}
		if l.peeked == nil {
			l.peeked = map[string]*File{}
		}
		l.peeked[file.Path] = f
	}
	f := *l.peeked[file.Path]
	f.Name = file.Name
	return &f, nil
}

// Add claims a file for a unit, and lists it as checked.
func (l *Load) Add(u *Unit, f *File) {
	f.Unit = u
	u.Files = append(u.Files, f)
	if f.release == nil { // listFiles keeps the others in the order of their sources
		l.Set.Files = append(l.Set.Files, f)
	}
}

// Skip lists a file as not checked, unless a format claims it after all.
func (l *Load) Skip(path, reason string) {
	l.Set.Skipped = append(l.Set.Skipped, releases.Skipped{Path: path, Reason: reason})
}

func (l *Load) listFiles() {
	set := l.Set
	for _, f := range l.loose {
		if f.Unit != nil {
			set.Files = append(set.Files, f)
		}
	}
	checked := make(map[string]bool, len(set.Files))
	for _, f := range set.Files {
		checked[filepath.Clean(f.Path)] = true
	}
	set.Skipped = slices.DeleteFunc(set.Skipped, func(s releases.Skipped) bool { return checked[filepath.Clean(s.Path)] })
}

// Open opens a source that a file refers to.
func (l *Load) Open(ctx context.Context, source string) (*releases.Release, error) {
	release, err := cmp.Or(l.Opener, &releases.Opener{}).Open(ctx, source)
	if err == nil {
		l.noteOutside(release)
	}
	return release, err
}

// IsNamed reports whether the user or the policy file asked about a client.
func (l *Loader) IsNamed(client string) bool {
	return slices.ContainsFunc(l.Named, func(c *matrix.Client) bool { return c.Name() == client })
}

// IsNamedByUser is IsNamed without the policy file. A promise says what must work, and not what the files are.
func (l *Loader) IsNamedByUser(client string) bool {
	return l.IsNamed(client) && !slices.Contains(l.Promised, client)
}

// NamesExpander reports whether a named client expands ${…}. Such a client is given every manifest.
func (l *Loader) NamesExpander() bool { return slices.ContainsFunc(l.Named, Expands) }

// Prefetch starts to read the data of clients that the run is likely to need, while the files are read.
func (l *Loader) Prefetch(names ...string) {
	go func() {
		for _, name := range names {
			_, _ = l.Matrix.Client(name) // Involve meets the same error
		}
	}()
}

// Involve gives clients a part in the run.
func (l *Load) Involve(names ...string) error {
	for _, name := range names {
		if l.Set.Client(name) != nil {
			continue
		}
		client, err := l.Matrix.Client(name)
		if err != nil {
			return err
		}
		l.Set.Clients = append(l.Set.Clients, client)
	}
	return nil
}
