package artifact

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Provider is the files of one Cluster API provider release, which share a folder.
type Provider struct {
	Folder     string
	Label      string         // such as infrastructure-aws
	Version    matrix.Version // zero if unknown
	Whole      bool           // the folder was given, so a file that is not here is missing
	Components []*File
	Templates  []*File
	Metadata   *File
	Series     []Series // the well-formed entries of Metadata
	Contract   Contract
}

// Series is an entry of releaseSeries.
type Series struct {
	Major, Minor uint64
	Contract     string
	At           Location // of the contract
}

// Contract is the Cluster API contract of a release. Name is empty if it cannot be told.
type Contract struct {
	Name string
	At   Location
	// BuiltIn holds the clusterctl versions that know the contract by themselves, if there is no metadata.
	BuiltIn matrix.Set
}

func (s *Set) providerIn(folder string) *Provider {
	for _, provider := range slices.Backward(s.Providers) {
		if provider.Folder == folder {
			return provider
		}
	}
	return nil
}

func (s *Set) providerOf(f *File, source *releases.Release, version matrix.Version) *Provider {
	folder := filepath.Dir(f.Path)
	provider := s.providerIn(folder)
	if provider == nil {
		provider = &Provider{Folder: folder, Version: cmp.Or(version, source.Version)}
		if version.IsZero() && filepath.Dir(f.Name) != "." {
			provider.Version = cmp.Or(sourcename.FolderVersion(folder), source.Version)
		}
		s.Providers = append(s.Providers, provider)
	}
	provider.Whole = provider.Whole || !source.Single
	return provider
}

func (p *Provider) add(f *File) {
	f.Provider = p
	switch f.Role {
	case Components:
		p.Components = append(p.Components, f)
	case ClusterTemplate:
		p.Templates = append(p.Templates, f)
	case Metadata:
		if p.Metadata == nil || stem(f.Name) == "metadata" && filepath.Base(p.Metadata.Name) != "metadata.yaml" {
			p.Metadata = f
		}
	case Manifest, Other:
	}
}

// describe fills in what is known once the files are parsed. clusterctl may be nil.
func (p *Provider) describe(clusterctl *matrix.Client) {
	if p.Label == "" {
		p.Label = p.findLabel()
	}
	if p.Metadata != nil {
		p.readSeries()
		return
	}
	if clusterctl == nil || !p.Whole || p.Version.IsZero() {
		return
	}
	if known, found := clusterctl.Capability(fmt.Sprintf("builtin.%s.%d.%d", p.Label, p.Version.Major(), p.Version.Minor())); found {
		p.Contract = Contract{known.Note, AtPath(p.Folder), known.Versions}
	}
}

// Identify returns the provider that was loaded from a folder, and tells it what only clusterctl's configuration
// knows: its label, and where its metadata really lies. It returns nil if the folder gave no provider.
func (s *Set) Identify(folder, label, metadataPath string) *Provider {
	p := s.providerIn(folder)
	if p == nil {
		return nil
	}
	if p.Metadata != nil {
		p.Metadata.Path = metadataPath
		for _, d := range p.Metadata.Documents {
			d.SeparatorAt.Path = metadataPath
		}
	}
	p.Label, p.Series, p.Contract = label, nil, Contract{}
	p.describe(s.Client(Clusterctl))
	return p
}

// SeriesIn returns the well-formed entries of a metadata file, without their locations.
func SeriesIn(data []byte) []Series {
	text, _ := yamldoc.DecodeText(data)
	for _, chunk := range yamldoc.Split(text) {
		d, err := yamldoc.Parse(text[chunk.Start:chunk.End])
		if err != nil || d.Fault != nil {
			return nil
		}
		if d.Root != nil {
			return seriesOf(d.Root, func(*yamldoc.Node) Location { return Location{} })
		}
	}
	return nil
}

func seriesOf(root *yamldoc.Node, at func(*yamldoc.Node) Location) []Series {
	var series []Series
	for _, entry := range root.Get("releaseSeries").Items() {
		major, majorOK := seriesNumber(entry.Get("major"))
		minor, minorOK := seriesNumber(entry.Get("minor"))
		if majorOK && minorOK && entry.Kind == yamldoc.Mapping {
			series = append(series, Series{major, minor, entry.Text("contract"), at(cmp.Or(entry.Get("contract"), entry))})
		}
	}
	return series
}

// findLabel reads the label from the components, and else takes the name of the folder above the version.
func (p *Provider) findLabel() string {
	for _, f := range p.Components {
		if labels := f.ProviderLabels(); len(labels) == 1 {
			return labels[0]
		}
	}
	folder := p.Folder
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	if !sourcename.FolderVersion(folder).IsZero() {
		folder = filepath.Dir(folder)
	}
	return filepath.Base(folder)
}

// ProviderLabels returns the distinct provider labels of the file's objects.
func (f *File) ProviderLabels() []string {
	var labels []string
	for _, d := range f.Documents {
		for _, o := range d.Objects {
			if label := o.ProviderLabel(); label != "" {
				labels = append(labels, label)
			}
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// ProviderLabel returns the object's provider label, or "".
func (o *Object) ProviderLabel() string { return o.Show("metadata", "labels", ProviderLabel) }

// IsBundle reports whether the file joins several providers for kubectl, as cluster-api-components.yaml does.
// clusterctl never installs such a file as one provider.
func (f *File) IsBundle() bool {
	return !standardComponents.MatchString(stem(f.Name)) && len(f.ProviderLabels()) > 1
}

// MetadataDocument returns the document that clusterctl reads from the metadata file: the first with content.
func (p *Provider) MetadataDocument() *Document {
	documents := p.Metadata.Documents
	return documents[max(0, slices.IndexFunc(documents, func(d *Document) bool { return !d.IsEmpty() }))]
}

func (p *Provider) readSeries() {
	d := p.MetadataDocument()
	p.Series = seriesOf(d.Root, d.At)
	if series, found := p.SeriesOf(p.Version); found {
		p.Contract = Contract{Name: series.Contract, At: series.At}
	} else if p.Version.IsZero() && len(p.Series) > 0 {
		// Whichever series the release is in, the contract is the same.
		if last := p.Series[len(p.Series)-1]; !slices.ContainsFunc(p.Series, func(s Series) bool { return s.Contract != last.Contract }) {
			p.Contract = Contract{Name: last.Contract, At: last.At}
		}
	}
}

// seriesNumber reads a number as clusterctl does, for which an absent one is 0.
func seriesNumber(n *yamldoc.Node) (uint64, bool) {
	if n.Type() == yamldoc.Null {
		return 0, true
	}
	value, ok := n.Int()
	return uint64(max(value, 0)), ok && value >= 0
}

// SeriesOf returns the first entry for a version, as clusterctl does.
func (p *Provider) SeriesOf(v matrix.Version) (Series, bool) {
	for _, series := range p.Series {
		if !v.IsZero() && series.Major == v.Major() && series.Minor == v.Minor() {
			return series, true
		}
	}
	return Series{}, false
}

// Counterpart returns the provider in s that stands for one of another set: the only one, else the one
// with the same label. It returns nil if there is none, or s is nil.
func (s *Set) Counterpart(other *Set, provider *Provider) *Provider {
	if s == nil {
		return nil
	}
	if len(s.Providers) == 1 && len(other.Providers) == 1 {
		return s.Providers[0]
	}
	for _, candidate := range s.Providers {
		if candidate.Label == provider.Label {
			return candidate
		}
	}
	return nil
}
