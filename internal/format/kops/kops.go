// Package kops is the format of kops: addon channels, and the Go templates that kops expands.
package kops

import (
	"context"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/kube"
)

// Client is the name of kops in the matrix.
const Client = "kops"

// Format claims each channel with the manifests that it lists, as a unit whose model is a *Channel. Each Go template
// is a unit whose model is a *Template: a part of its channel, if it has one.
type Format struct{}

// About implements artifact.Format.
func (Format) About() artifact.About {
	return artifact.About{
		Name: "addons", Installer: Client, Precedence: 2,
		WhyNotPlainApply: "These addons are for kops, which picks a variant and fills in its templates. Plain `kubectl apply` does neither.",
	}
}

// Claim implements artifact.Format.
func (Format) Claim(ctx context.Context, load *artifact.Load) ([]*artifact.Unit, error) {
	files, err := load.Unclaimed()
	if err != nil {
		return nil, err
	}
	units, err := claimChannels(ctx, load, files)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.Unit != nil || !isGoTemplate(load, f) || manifest.IsGeneratorInput(f) {
			continue
		}
		namedAlone := f.Release().Single && strings.TrimSpace(f.Source) != ""
		if namedAlone || strings.Contains(f.Source, "apiVersion") || manifest.HoldsObjects(f) {
			units = append(units, claimTemplate(load, f, false))
		}
	}
	return units, nil
}

func claimChannels(ctx context.Context, load *artifact.Load, files []*artifact.File) ([]*artifact.Unit, error) {
	var units []*artifact.Unit
	for _, f := range files {
		if !IsChannel(f) {
			continue
		}
		channel := &Channel{File: f, fingerprints: map[*artifact.File]string{}}
		if err := channel.parse(&load.Nodes); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		unit := &artifact.Unit{
			Name: channel.Document.Root.Text("metadata", "name"), Version: load.Set.Version, Path: f.Path,
			Model: channel, Clients: []string{kube.Client, Client},
		}
		f.Role, f.Installer = artifact.Other, Client
		load.Add(unit, f)
		units = append(units, unit)
	}
	if len(units) == 0 {
		return nil, nil
	}
	finder := newManifestFinder(load, files)
	for _, u := range units {
		for _, a := range u.Model.(*Channel).Addons {
			if err := finder.find(ctx, a); err != nil {
				return nil, err
			}
			u.MeantFor = u.MeantFor.Union(a.Kubernetes)
		}
	}
	return units, nil
}

// claimTemplate makes a unit of a Go template. With --client kubectl it is applied directly, so kops is not involved.
func claimTemplate(load *artifact.Load, f *artifact.File, listed bool) *artifact.Unit {
	template := &Template{File: f, listed: listed}
	unit := &artifact.Unit{Name: f.Name, Version: load.Set.Version, Path: f.Path, Model: template, Branches: template, Clients: []string{kube.Client}}
	if !load.IsNamed(manifest.Kubectl) {
		unit.Clients = append(unit.Clients, Client)
	}
	f.Installer = Client
	load.Add(unit, f)
	return unit
}

// Expand implements artifact.Format.
func (Format) Expand(ctx context.Context, load *artifact.Load, units []*artifact.Unit) error {
	for _, t := range Templates(load.Set) {
		if err := t.render(ctx, load); err != nil {
			return err
		}
	}
	var manifests []*artifact.File
	for _, u := range units {
		for _, f := range u.Files {
			if f.IsApplied() && !f.HasBranches() {
				manifests = append(manifests, f)
			}
		}
	}
	if err := manifest.Parse(ctx, load, manifests); err != nil {
		return err
	}
	for _, c := range Channels(load.Set) {
		c.addVariants(load.Set.Client(Client))
	}
	return nil
}
