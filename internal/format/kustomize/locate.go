package kustomize

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
	channels := channelFolders(tree, found, listing.Files)
	var sites []artifact.Site
	for _, r := range roots(skipUnfinished(listing, found)) {
		// Only the file, since the folder may hold other units. The build opens what it refers to.
		own := tree.files[filepath.Clean(r.At.Path)]
		own.Name = filepath.Base(own.Path)
		site := artifact.Site{Path: r.Folder, Files: []releases.File{own}}
		for _, f := range r.Inputs {
			site.Uses = append(site.Uses, f.Path)
		}
		site.Uses = append(site.Uses, r.ChartFolders()...)
		for _, f := range listing.Files {
			if path := filepath.Clean(f.Path); len(sites) == 0 && tree.read[path] == nil && whyUnused(tree, found, channels, path) != "" {
				site.Uses = append(site.Uses, f.Path) // a patch that is switched off is no loose manifest
			}
		}
		sites = append(sites, site)
	}
	return sites, tree.Err()
}

// skipUnfinished returns the kustomizations that can be built as they are, and lists the files of the others as skipped.
// The bases of those are then built by themselves.
func skipUnfinished(listing *artifact.Listing, found []root) []root {
	skipped := map[string]bool{}
	finished := slices.DeleteFunc(slices.Clone(found), func(r root) bool {
		reason := whyUnfinished(listing, r.Build)
		if reason == "" {
			return false
		}
		for _, f := range r.Inputs {
			if path := filepath.Clean(f.Path); !skipped[path] {
				skipped[path] = true
				listing.Skip(f.Path, reason)
			}
		}
		return true
	})
	listing.Files = slices.DeleteFunc(slices.Clone(listing.Files), func(f releases.File) bool { return skipped[filepath.Clean(f.Path)] })
	return finished
}

// templatedName matches a namespace, prefix or suffix that another tool fills in. Flux's ${…} is not among them.
var templatedName = regexp.MustCompile(`(?m)^name(?:space|Prefix|Suffix): +["']?[\w.-]*(?:\{\{|\(\(|<[\w%])`)

// whyUnfinished says why a kustomization is only a step in some script's work, or returns "".
func whyUnfinished(listing *artifact.Listing, b *Build) string {
	folder, _ := filepath.Rel(listing.Root, b.Folder) // without a relative path, no folder's name counts
	switch {
	case listing.IsIgnored != nil && slices.ContainsFunc(b.missing, listing.IsIgnored):
		return "its kustomization needs a file that Git ignores, and that has not been generated"
	case len(b.missing) > 0 && strings.Contains(filepath.ToSlash(folder)+"/", "templates/"),
		slices.ContainsFunc(b.Inputs, func(f *artifact.File) bool {
			return IsFileName(filepath.Base(f.Path)) && templatedName.MatchString(f.Source)
		}):
		return "its kustomization is a template of another tool"
	}
	return ""
}

// TreeOfListing returns a tree in which builds can be planned, to find what they read.
func TreeOfListing(ctx context.Context, listing *artifact.Listing) *Tree {
	sources := []*releases.Release{{Source: listing.Root, Files: listing.Files}}
	loader := &artifact.Loader{Matrix: matrix.Builtin(), Opener: listing.Opener}
	return NewTree(ctx, &artifact.Load{Loader: loader, Set: &artifact.Set{}, Sources: sources, Rest: slices.Clone(sources)})
}
