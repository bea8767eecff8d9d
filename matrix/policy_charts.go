package matrix

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// ChartValues is what a policy file says about rendering charts.
type ChartValues struct {
	Name    string   // of the chart; empty for every chart
	Values  []string // paths of values files
	Set     []string // arguments of Helm's --set
	Explore bool
}

// Charts returns the entries of charts, in the order of the file. A later one wins over an earlier.
func (p *Policy) Charts() []ChartValues { return slices.Clone(p.orEmpty().charts) }

func (p *Policy) readCharts(r *strict.Reader, list *yamldoc.Node) {
	for _, entry := range r.Items(list) {
		r.Keys(entry, "name", "values", "set", "explore")
		chart := ChartValues{Name: r.Word(entry.Get("name"))}
		for _, item := range r.Items(entry.Get("values")) {
			chart.Values = append(chart.Values, strict.Parse(r, item, p.locateValues))
		}
		for _, item := range r.Items(entry.Get("set")) {
			if item.Kind != yamldoc.Scalar || !strings.Contains(item.Value, "=") {
				r.Fail(item, "write KEY=VALUE, as for helm --set")
			}
			chart.Set = append(chart.Set, item.Value)
		}
		if n := entry.Get("explore"); n.Type() != yamldoc.Null {
			var isBoolean bool
			if chart.Explore, isBoolean = n.Bool(); !isBoolean {
				r.Fail(n, "write true or false")
			}
		}
		p.charts = append(p.charts, chart)
	}
}

// locateValues takes only what lies beside or below the policy file, since a pull request may have written that.
func (p *Policy) locateValues(path string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(path)) || strings.Contains(path, ":") || path == "-" {
		return "", errors.New("write the path of a file in or below the folder of this one")
	}
	return filepath.Join(filepath.Dir(p.path), filepath.FromSlash(path)), nil
}
