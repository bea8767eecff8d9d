package artifact

import (
	"github.com/compatctl/compatctl/matrix"
	"github.com/compatctl/compatctl/releases"
)

// Chart is a Helm chart.
type Chart struct{}

// readCharts adds the charts of a source to the set, and returns the source without their files.
func (l *Loader) readCharts(_ *Set, source *releases.Release, _ matrix.Version) (*releases.Release, error) {
	return source, nil
}
