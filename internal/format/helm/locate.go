package helm

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm/chartfiles"
	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Locate implements artifact.Locator. A unit is a folder with a Chart.yaml that lies in no other chart.
func (Format) Locate(ctx context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	folders := map[string]bool{}
	var charts []releases.File
	for _, f := range listing.Files {
		if path.Base(f.Name) == chartfiles.Metadata {
			folders[path.Dir(f.Name)] = true
			charts = append(charts, f)
		}
	}
	l := locator{opener: listing.Opener, local: map[string][]string{}}
	var sites []artifact.Site
	for _, f := range charts {
		if isInChart(path.Dir(f.Name), folders) {
			continue
		}
		folder := filepath.Dir(f.Path)
		metadata := parseLeniently(f)
		site := artifact.Site{Path: folder, Name: ChartField(metadata, "name").Text()}
		if strings.ContainsAny(site.Name, "{<$") { // a scaffold for new charts
			listing.SkipFolder(folder, "a template of another tool")
			continue
		}
		site.Version, _ = matrix.ParseVersion(ChartField(metadata, "version").Text()) // a rule reports it
		l.remember(ctx, folder, metadata)
		site.Uses = l.uses(ctx, folder)
		sites = append(sites, site)
	}
	return sites, nil
}

func isInChart(folder string, charts map[string]bool) bool {
	for folder != "." {
		if folder = path.Dir(folder); charts[folder] {
			return true
		}
	}
	return false
}

// parseLeniently returns the first document of a file, or nil if it has a fault, which a rule reports.
func parseLeniently(f releases.File) *yamldoc.Node {
	data, err := f.Read()
	if err != nil {
		return nil
	}
	text, _ := yamldoc.DecodeText(data)
	document, err := yamldoc.Parse(text)
	if err != nil {
		return nil
	}
	return document.Root
}

// locator follows the dependencies that are folders.
type locator struct {
	opener *releases.Opener
	local  map[string][]string // by a chart's folder, those of its own file:// dependencies
}

func (l locator) read(ctx context.Context, path string) *yamldoc.Node {
	opened, err := l.opener.Open(ctx, path)
	if err != nil || !opened.Single {
		return nil
	}
	return parseLeniently(opened.Files[0])
}

func (l locator) remember(ctx context.Context, folder string, metadata *yamldoc.Node) {
	declared := ChartField(metadata, "dependencies")
	if declared == nil {
		declared = ChartField(l.read(ctx, filepath.Join(folder, "requirements.yaml")), "dependencies")
	}
	l.local[folder] = []string{}
	for _, d := range declared.Items() {
		if relative, isLocal := strings.CutPrefix(ChartField(d, "repository").Text(), "file://"); isLocal {
			l.local[folder] = append(l.local[folder], sourcename.Join(folder, relative))
		}
	}
}

// uses returns the folders of the charts that one depends on, directly or not.
func (l locator) uses(ctx context.Context, folder string) []string {
	found := []string{folder}
	for i := 0; i < len(found); i++ {
		if l.local[found[i]] == nil {
			l.remember(ctx, found[i], l.read(ctx, filepath.Join(found[i], chartfiles.Metadata)))
		}
		for _, used := range l.local[found[i]] {
			if !slices.Contains(found, used) && len(found) < mostDependencies {
				found = append(found, used)
			}
		}
	}
	return found[1:]
}

// mostDependencies bounds the charts that are followed from one, since links can make endless paths.
const mostDependencies = 500
