package kops

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/source/sourcename"
)

// Locate implements artifact.Locator. A unit is a folder that holds a channel.
func (Format) Locate(_ context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	var sites []artifact.Site
	for _, file := range listing.Files {
		folder := filepath.Dir(file.Path)
		if !artifact.HasManifestExtension(file.Name) || slices.ContainsFunc(sites, func(s artifact.Site) bool { return s.Path == folder }) {
			continue
		}
		if f, err := artifact.Read(file); err == nil && IsChannel(f) {
			sites = append(sites, artifact.Site{Path: folder, Version: sourcename.FolderVersion(folder)})
		}
	}
	return sites, nil
}
