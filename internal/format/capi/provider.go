package capi

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// Provider is the files of one Cluster API provider release, which share a folder.
type Provider struct {
	Folder     string
	Label      string         // such as infrastructure-aws
	Version    matrix.Version // zero if unknown
	Whole      bool           // the folder was given, so a file that is not here is missing
	Components []*artifact.File
	Templates  []*artifact.File
	Metadata   *artifact.File
	Series     []Series // the well-formed entries of Metadata
	Contract   Contract
}

// Series is an entry of releaseSeries.
type Series struct {
	Major, Minor uint64
	Contract     string
	At           artifact.Location // of the contract
}

// Contract is the Cluster API contract of a release. Name is empty if it cannot be told.
type Contract struct {
	Name string
	At   artifact.Location
	// BuiltIn holds the clusterctl versions that know the contract by themselves, if there is no metadata.
	BuiltIn matrix.Set
}

func (p *Provider) add(f *artifact.File) {
	switch f.Role {
	case Components:
		p.Components = append(p.Components, f)
	case ClusterTemplate:
		p.Templates = append(p.Templates, f)
	case Metadata:
		if p.Metadata == nil || f.Stem() == "metadata" && filepath.Base(p.Metadata.Name) != "metadata.yaml" {
			p.Metadata = f
		}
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
		p.Contract = Contract{known.Contract, artifact.AtPath(p.Folder), known.Versions}
	}
}

// audience returns the versions of clusterctl that were made for the release's contract, or nil. clusterctl may be nil.
func (p *Provider) audience(clusterctl *matrix.Client) *artifact.Audience {
	contract := p.Contract
	if clusterctl == nil || contract.Name == "" {
		return nil
	}
	madeFor := clusterctl.With("native." + contract.Name).Intersect(clusterctl.Known())
	if !contract.BuiltIn.IsEmpty() {
		madeFor = madeFor.Intersect(contract.BuiltIn)
	}
	madeFor = madeFor.Finals()
	return &artifact.Audience{
		Client: Clusterctl, Versions: madeFor, Source: "the contract " + contract.Name,
		Reason: fmt.Sprintf("The release's contract is %s, so %s %s will install it.", contract.Name, Clusterctl, madeFor),
	}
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
			return seriesOf(d.Root, func(*yamldoc.Node) artifact.Location { return artifact.Location{} })
		}
	}
	return nil
}

func seriesOf(root *yamldoc.Node, at func(*yamldoc.Node) artifact.Location) []Series {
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
		if labels := ProviderLabels(f); len(labels) == 1 {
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
func ProviderLabels(f *artifact.File) []string {
	var labels []string
	for _, d := range f.Documents {
		for _, o := range d.Objects {
			if label := LabelOf(o); label != "" {
				labels = append(labels, label)
			}
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// LabelOf returns the object's provider label, or "".
func LabelOf(o *artifact.Object) string { return o.Show("metadata", "labels", ProviderLabel) }

// IsBundle reports whether the file joins several providers for kubectl, as cluster-api-components.yaml does.
// clusterctl never installs such a file as one provider.
func IsBundle(f *artifact.File) bool {
	return !standardComponents.MatchString(f.Stem()) && len(ProviderLabels(f)) > 1
}

// MetadataDocument returns the document that clusterctl reads from the metadata file: the first with content.
func (p *Provider) MetadataDocument() *artifact.Document {
	documents := p.Metadata.Documents
	return documents[max(0, slices.IndexFunc(documents, func(d *artifact.Document) bool { return !d.IsEmpty() }))]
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

// seriesNumber reads a major or minor number. As in clusterctl, an absent one is 0.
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

// Counterpart returns the previous release of a provider: the only provider if both sets have just one, and otherwise
// the one with the same label. It returns nil if there is none, or previous is nil.
func Counterpart(previous, current *artifact.Set, provider *Provider) *Provider {
	candidates := Providers(previous)
	if len(candidates) == 1 && len(Providers(current)) == 1 {
		return candidates[0]
	}
	for _, candidate := range candidates {
		if candidate.Label == provider.Label {
			return candidate
		}
	}
	return nil
}
