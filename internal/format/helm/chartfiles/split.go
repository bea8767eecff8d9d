package chartfiles

import (
	"slices"

	"github.com/compatctl/compatctl/internal/source/sourcename"
	"github.com/compatctl/compatctl/releases"
)

// Split divides a source into one for each chart, and the rest, without reading a file. An archive that is
// named like a chart counts as one.
func Split(source *releases.Release) (charts []*releases.Release, rest *releases.Release) {
	part := func(path string, files ...releases.File) *releases.Release {
		return &releases.Release{Source: path, Files: files, Outside: source.Outside}
	}
	trees, loose := divide(source.Files, nil)
	if len(trees) == 1 && len(loose) == 0 {
		return []*releases.Release{source}, part(source.Source)
	}
	others := *source
	others.Files, others.Skipped = nil, nil
	for _, tree := range trees {
		charts = append(charts, part(tree.Path, tree.Files...))
	}
	for _, skipped := range source.Skipped {
		owner := &others
		if i := slices.IndexFunc(charts, func(c *releases.Release) bool { return sourcename.Contains(c.Source, skipped.Path) }); i >= 0 {
			owner = charts[i]
		}
		owner.Skipped = append(owner.Skipped, skipped)
	}
	for _, file := range loose {
		if mayBePackagedChart(file.Name) {
			charts = append(charts, part(file.Path, file))
		} else {
			others.Files = append(others.Files, file)
		}
	}
	return charts, &others
}
