package kustomize

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Locate implements artifact.Locator. Each kustomization that no other takes in is a site, which uses its bases.
func (Format) Locate(ctx context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	if !slices.ContainsFunc(listing.Files, func(f releases.File) bool { return IsFileName(f.Name) }) {
		return nil, nil
	}
	tree := TreeOfListing(ctx, listing)
	found := find(tree, Everywhere)
	for i := range found {
		found[i].isTop = false
	}
	var sites []artifact.Site
	for _, r := range roots(found) {
		// Only the file, since the folder may hold other units. The build opens what it refers to.
		own := tree.files[filepath.Clean(r.At.Path)]
		own.Name = filepath.Base(own.Path)
		site := artifact.Site{Path: r.Folder, Files: []releases.File{own}}
		for _, f := range r.Inputs {
			site.Uses = append(site.Uses, f.Path)
		}
		site.Uses = append(site.Uses, r.ChartFolders()...)
		for _, f := range listing.Files {
			if path := filepath.Clean(f.Path); len(sites) == 0 && tree.read[path] == nil && whyUnused(tree, found, path) != "" {
				site.Uses = append(site.Uses, f.Path) // a patch that is switched off is no loose manifest
			}
		}
		sites = append(sites, site)
	}
	return sites, tree.Err()
}

// TreeOfListing returns a tree in which builds can be planned, to find what they read.
func TreeOfListing(ctx context.Context, listing *artifact.Listing) *Tree {
	sources := []*releases.Release{{Source: listing.Root, Files: listing.Files}}
	loader := &artifact.Loader{Matrix: matrix.Builtin(), Opener: listing.Opener}
	return NewTree(ctx, &artifact.Load{Loader: loader, Set: &artifact.Set{}, Sources: sources, Rest: slices.Clone(sources)})
}
