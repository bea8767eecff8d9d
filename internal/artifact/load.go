package artifact

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Clients that rules refer to by name.
const (
	Clusterctl = "clusterctl"
	Kubectl    = "kubectl"
	Kubernetes = "kubernetes"
	Kops       = "kops"
	Helm       = "helm"
)

// Loader loads sets. A document that is the same in several of them is parsed once.
type Loader struct {
	Matrix *matrix.Matrix
	Named  []*matrix.Client // the clients that the user asked about
	Values subst.Lookup
	Whole  bool // the files are a release that is to be published or installed

	parsed map[string]*yamldoc.Document
}

// Load reads and parses the files of the sources. version overrides their own, unless it is zero.
func (l *Loader) Load(ctx context.Context, sources []*releases.Release, version matrix.Version) (*Set, error) {
	go l.prefetch(Kubernetes, Clusterctl)
	set := &Set{
		Source: sources[0].Source, Version: cmp.Or(version, sources[0].Version),
		Clients: slices.Clone(l.Named), Values: l.Values,
	}
	if set.Values == nil {
		set.Values = subst.Values(nil)
	}
	seen := map[string]bool{}
	var candidates []candidate
	for _, source := range sources {
		rest, err := l.readCharts(set, source, version)
		if err != nil {
			return nil, err
		}
		found, err := l.read(set, rest, version, seen)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, found...)
	}
	set.admit(candidates)
	if err := l.readChannels(ctx, set); err != nil {
		return nil, err
	}
	if err := l.chooseClients(set); err != nil {
		return nil, err
	}
	if err := l.parse(ctx, set); err != nil {
		return nil, err
	}
	for _, provider := range set.Providers {
		provider.describe(set.Client(Clusterctl))
	}
	if len(set.Providers) == 1 { // its version folder may lie inside the source, as in an archive
		set.Version = cmp.Or(set.Version, set.Providers[0].Version)
	}
	return set, nil
}

// candidate is a file that may be a manifest, by itself or because it lies beside a provider's files.
type candidate struct {
	file       *File
	isManifest bool
}

// read returns the candidates of one source. It adds channels and providers to the set, and lists the rest as skipped.
func (l *Loader) read(set *Set, source *releases.Release, version matrix.Version, seen map[string]bool) ([]candidate, error) {
	set.Skipped = append(set.Skipped, source.Skipped...)
	var candidates []candidate
	for _, file := range source.Files {
		if seen[filepath.Clean(file.Path)] {
			continue
		}
		seen[filepath.Clean(file.Path)] = true
		if !source.Single && (!hasManifestExtension(file.Name) && !isManifestTemplate(file.Name) || strings.HasPrefix(filepath.Base(file.Name), "._")) {
			set.skip(file.Path, "not a YAML or JSON file")
			continue
		}
		f, err := Read(file)
		if err != nil {
			return nil, err
		}
		switch {
		case f.isChannel():
			f.Role = Other
			set.Files, set.Channels = append(set.Files, f), append(set.Channels, &Channel{File: f, source: source})
			continue
		case f.isGeneratorInput():
			set.skip(f.Path, "an input to Helm or Kustomize, which is never applied")
			continue
		}
		isManifest := f.classify()
		if l.takesAsGoTemplate(f) {
			f.Role, f.GoTemplate = Manifest, &GoTemplate{}
			isManifest = isManifest || source.Single && strings.TrimSpace(f.Source) != "" || strings.Contains(f.Source, "apiVersion")
		}
		if f.Role != Manifest {
			set.providerOf(f, source, version).add(f)
		}
		candidates = append(candidates, candidate{f, isManifest || source.Single && l.takesAnyYAML(f)})
	}
	return candidates, nil
}

// admit adds or skips each candidate. All providers are known by now, so the order of the sources does not matter.
func (s *Set) admit(candidates []candidate) {
	for _, c := range candidates {
		f := c.file
		if provider := s.providerIn(filepath.Dir(f.Path)); provider != nil && f.Role == Manifest {
			c.isManifest = f.adopt() || c.isManifest
			provider.add(f)
		}
		if c.isManifest {
			s.Files = append(s.Files, f)
		} else {
			s.skip(f.Path, "holds no Kubernetes objects")
		}
	}
}

// Read returns a file with its text and nothing parsed. A binary file is an error.
func Read(file releases.File) (*File, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	f := &File{Path: file.Path, Name: file.Name}
	if f.Source, f.Encoding = yamldoc.DecodeText(data); f.Encoding == yamldoc.Binary {
		return nil, fmt.Errorf("%s: a binary file, not YAML or JSON", file.Path)
	}
	return f, nil
}

// takesAnyYAML reports whether a file that was named by itself is checked although it shows no object:
// a fragment still has placeholders that a named client must expand.
func (l *Loader) takesAnyYAML(f *File) bool {
	return (hasManifestExtension(f.Name) || f.Name == releases.StdinPath) && strings.TrimSpace(f.Source) != "" &&
		slices.ContainsFunc(l.Named, Expands)
}

func (s *Set) skip(path, reason string) {
	s.Skipped = append(s.Skipped, releases.Skipped{Path: path, Reason: reason})
}

// chooseClients adds the clients that the files call for. Who names kubectl for loose files
// means to apply them without clusterctl.
func (l *Loader) chooseClients(set *Set) error {
	if len(set.Channels) > 0 || slices.ContainsFunc(set.Files, (*File).IsApplied) {
		if err := l.involve(set, Kubernetes); err != nil {
			return err
		}
	}
	if len(set.Channels) > 0 || set.Client(Kubectl) == nil && slices.ContainsFunc(set.Files, (*File).isGoTemplate) {
		if err := l.involve(set, Kops); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(set.Files, (*File).IsClusterAPI) && (l.Whole && len(set.Providers) > 0 || set.Client(Kubectl) == nil) {
		return l.involve(set, Clusterctl)
	}
	return nil
}

// prefetch reads the data of clients that most runs need, on a core that is idle while the files are read.
func (l *Loader) prefetch(names ...string) {
	for _, name := range names {
		_, _ = l.Matrix.Client(name) // involve meets the same error
	}
}

// involve gives a client a part in the run.
func (l *Loader) involve(set *Set, name string) error {
	if set.Client(name) != nil {
		return nil
	}
	client, err := l.Matrix.Client(name)
	if err == nil {
		set.Clients = append(set.Clients, client)
	}
	return err
}

// expands reports whether a file is parsed after ${…} expansion. A named client applies to every manifest.
func (l *Loader) expands(set *Set, f *File) bool {
	if f.Verbatim || f.Role != Manifest {
		return !f.Verbatim && f.Role != Metadata
	}
	return slices.ContainsFunc(l.Named, Expands) || f.clusterAPI && len(set.Expanders()) > 0
}
