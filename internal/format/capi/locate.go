package capi

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// Locate implements artifact.Locator. A provider is the files of a folder that holds its components. A provider's
// repository also has a metadata.yaml and templates, which are a release only once they are built.
func (Format) Locate(_ context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	byFolder := map[string][]releases.File{}
	for _, file := range listing.Files {
		byFolder[filepath.Dir(file.Path)] = append(byFolder[filepath.Dir(file.Path)], file)
	}
	var sites []artifact.Site
	for _, file := range listing.Files {
		folder := filepath.Dir(file.Path)
		if byFolder[folder] == nil || !strings.Contains(path.Base(file.Name), "components") || !artifact.HasManifestExtension(file.Name) {
			continue
		}
		if f, err := artifact.Read(file); err == nil && roleOf(f, mentionsClusterAPI(f)) == Components && mentionsClusterAPI(f) {
			sites = append(sites, artifact.Site{Path: folder, Files: byFolder[folder], Version: sourcename.FolderVersion(folder), NeedsVersion: true})
			delete(byFolder, folder)
		}
	}
	return sites, nil
}
