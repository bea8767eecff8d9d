package kops

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/releases"
)

// manifestFinder ties the entries of channels to their manifests.
type manifestFinder struct {
	load   *artifact.Load
	read   map[string]*artifact.File // by clean path
	listed map[string]releases.File  // every file of the sources, by clean path
}

func newManifestFinder(load *artifact.Load, loose []*artifact.File) manifestFinder {
	m := manifestFinder{load: load, read: map[string]*artifact.File{}, listed: map[string]releases.File{}}
	for _, f := range slices.Concat(load.Set.Files, loose) {
		m.read[filepath.Clean(f.Path)] = f
	}
	for _, source := range load.Rest {
		for _, file := range source.Files {
			m.listed[filepath.Clean(file.Path)] = file
		}
	}
	return m
}

// find gives an entry its manifest, which is checked whatever its name and content.
func (m manifestFinder) find(ctx context.Context, a *Addon) error {
	if a.Manifest == "" {
		return nil
	}
	if strings.Contains(a.Manifest, "://") || path.IsAbs(a.Manifest) {
		a.Elsewhere = true
		return nil
	}
	channel := a.Channel.File
	name := path.Join(path.Dir(channel.Name), a.Manifest)
	outside := !filepath.IsLocal(name) || channel.Path == releases.StdinPath
	for _, suffix := range []string{"", artifact.TemplateSuffix} {
		at := filepath.Join(filepath.Dir(channel.Path), a.Manifest+suffix)
		if m.read[at] == nil && !outside {
			if err := m.readFile(ctx, at, name+suffix, a.Channel.NamedAlone()); err != nil {
				return err
			}
		}
		if f := m.read[at]; f != nil {
			a.File = f
			m.claim(channel.Unit, f)
			return nil
		}
	}
	a.Elsewhere = outside
	return nil
}

// readFile reads a file if it exists. A channel that was named alone brings the files beside it.
func (m manifestFinder) readFile(ctx context.Context, at, name string, namedAlone bool) error {
	file, found := m.listed[at]
	if !found && namedAlone {
		beside, err := m.load.Open(ctx, at)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err == nil && beside.Single {
			file, found = beside.Files[0], true
		}
	}
	if !found {
		return nil
	}
	f, err := artifact.Read(file)
	if err != nil {
		return err
	}
	f.Name = name
	m.read[at] = f
	return nil
}

// claim gives a manifest to the first channel that lists it.
func (m manifestFinder) claim(channel *artifact.Unit, f *artifact.File) {
	switch {
	case f.Unit != nil:
	case hasTemplateSuffix(f) || isGoTemplate(m.load, f):
		channel.Parts = append(channel.Parts, claimTemplate(m.load, f, true))
	default:
		f.Installer = Client
		m.load.Add(channel, f)
	}
}
