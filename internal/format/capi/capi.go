// Package capi is the format of Cluster API: provider releases, and other files that clusterctl expands.
package capi

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/matrix"
)

// Clusterctl is the client's name in the matrix.
const Clusterctl = "clusterctl"

// Format makes one unit, with a *Provider as its model, of each folder that holds a provider's files. All other files
// with Cluster API objects form one more unit, without a model. An *Install among the input's settings describes
// the clusterctl command that is being checked.
type Format struct{}

// About implements artifact.Format.
func (Format) About() artifact.About {
	return artifact.About{Name: "provider", Installer: Clusterctl, Precedence: 3}
}

// Providers returns the providers of a set.
func Providers(set *artifact.Set) []*Provider { return artifact.Models[*Provider](set) }

// ProviderOf returns the provider that a file belongs to, or nil.
func ProviderOf(f *artifact.File) *Provider {
	provider, _ := f.Unit.Model.(*Provider)
	return provider
}

// Claim implements artifact.Format.
func (Format) Claim(_ context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	load.Prefetch(Clusterctl)
	files, err := load.Unclaimed()
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, manifest.IsGeneratorInput)
	if load.AsGiven { // metadata.yaml is then sent to the cluster like any manifest
		files = slices.DeleteFunc(files, func(f *artifact.File) bool { return f.Stem() == "metadata" || f.HasTopLevelKey("releaseSeries") })
	}
	c := claim{load: load, byFolder: map[string]*artifact.Unit{}}
	mentions := map[*artifact.File]bool{}
	for _, f := range files {
		mentions[f] = mentionsClusterAPI(f)
		f.Role = roleOf(f, mentions[f])
		if f.Role != artifact.Manifest {
			c.add(c.providerFor(f), f, mentions[f])
		}
	}
	// All providers are known by now, so the order of the sources does not matter.
	others := &artifact.Unit{Path: load.Set.Source}
	for _, f := range files {
		if f.Unit != nil {
			continue
		}
		provider := c.byFolder[filepath.Dir(f.Path)]
		if provider != nil {
			f.Role = roleBesideProvider(f)
		}
		isTaken := f.Role != artifact.Manifest || manifest.Takes(load, f)
		if isTaken && (provider != nil || mentions[f]) {
			c.add(cmp.Or(provider, others), f, mentions[f])
		}
	}
	if len(others.Files) > 0 {
		c.units = append(c.units, others)
	}
	c.nameClients()
	return c.units, nil
}

// claim collects the units of one load.
type claim struct {
	load     *artifact.Load
	units    []*artifact.Unit
	byFolder map[string]*artifact.Unit // the providers
}

// providerFor returns the unit of the provider in a file's folder, which may be new.
func (c *claim) providerFor(f *artifact.File) *artifact.Unit {
	folder := filepath.Dir(f.Path)
	source := f.Release()
	unit := c.byFolder[folder]
	if unit == nil {
		version := cmp.Or(c.load.Version, source.Version)
		if c.load.Version.IsZero() && filepath.Dir(f.Name) != "." {
			version = cmp.Or(sourcename.FolderVersion(folder), source.Version)
		}
		// The version's series decides the contract.
		unit = &artifact.Unit{Path: folder, Version: version, NeedsVersion: true, Model: &Provider{Folder: folder, Version: version}}
		c.byFolder[folder] = unit
		c.units = append(c.units, unit)
	}
	if !source.Single {
		unit.Model.(*Provider).Whole = true
	}
	return unit
}

func (c *claim) add(unit *artifact.Unit, f *artifact.File, mentions bool) {
	c.load.Add(unit, f)
	if mentions || f.Role != artifact.Manifest {
		f.Installer = Clusterctl
	}
	if provider := ProviderOf(f); provider != nil {
		provider.add(f)
	}
}

// nameClients sets the clients of each unit. With --client kubectl the files are applied directly, so clusterctl
// is not involved, unless they are a provider's whole release.
func (c *claim) nameClients() {
	usesClusterctl := !c.load.IsNamed(manifest.Kubectl) || c.load.Whole && len(c.byFolder) > 0
	for _, u := range c.units {
		if slices.ContainsFunc(u.Files, (*artifact.File).IsApplied) {
			u.Clients = append(u.Clients, kube.Client)
		}
		if usesClusterctl {
			u.Clients = append(u.Clients, Clusterctl)
		}
	}
}

// Expand implements artifact.Format. Each cluster template is a variant, and the other files are one more.
func (Format) Expand(ctx context.Context, load *artifact.Load, units []*artifact.Unit) error {
	set := load.Set
	var files []*artifact.File
	for _, u := range units {
		files = append(files, u.Files...)
	}
	err := load.ParseFiles(ctx, files, func(f *artifact.File) bool {
		if f.Role != artifact.Manifest {
			return f.Role != Metadata
		}
		return load.NamesExpander() || IsClusterAPI(f) && len(set.Expanders()) > 0
	})
	if err != nil {
		return err
	}
	install := InstallOf(set)
	if err := install.identify(Providers(set)); err != nil {
		return err
	}
	for _, u := range units {
		addVariants(u, set.Client(Clusterctl) != nil)
		if provider, is := u.Model.(*Provider); is {
			provider.describe(set.Client(Clusterctl))
			u.Name = provider.Label
			u.Audience = provider.audience(set.Client(Clusterctl))
		}
	}
	providers := Providers(set)
	switch {
	case install != nil: // the providers have a version each, and the set has none
		set.Version = matrix.Version{}
	case len(providers) == 1: // its version folder may lie inside the source, as in an archive
		set.Version = cmp.Or(set.Version, providers[0].Version)
	}
	return nil
}

// addVariants makes the templates optional if clusterctl init can install the provider without them.
// The default template still sets bounds, since nearly every user generates a cluster from it.
func addVariants(u *artifact.Unit, usesClusterctl bool) {
	var installed, templates []*artifact.File
	for _, f := range u.Files {
		if f.Role == ClusterTemplate {
			templates = append(templates, f)
		} else if f.IsApplied() {
			installed = append(installed, f)
		}
	}
	u.AddVariant(&artifact.Variant{}, installed...)
	use := artifact.Required
	if usesClusterctl && slices.ContainsFunc(installed, func(f *artifact.File) bool { return f.Role == Components }) {
		use = artifact.Optional
	}
	for _, f := range templates {
		u.AddVariant(&artifact.Variant{Label: f.Name, Use: use, SetsBounds: f.Stem() == "cluster-template"}, f)
	}
}
