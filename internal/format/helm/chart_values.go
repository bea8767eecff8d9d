package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// UserValues is what a command line adds to a chart's own values. The zero value is nothing.
type UserValues struct {
	Layers []*yamldoc.Node // the one that wins comes first
	// Incomplete says that there are more, which could not be read.
	Incomplete bool
	SkipsCRDs  bool // the command may not apply crds/
}

// configure works out which subcharts Helm leaves out under these values.
func (c *Chart) configure(user UserValues) {
	for chart := range c.All() {
		chart.Off = "The subchart " + chart.Name() + " lies in one that is switched off."
	}
	c.Overridden = user.Incomplete || len(user.Layers) > 0
	s := switcher{user: user}
	s.switchOn([]instance{{chart: c}})
}

// DefaultValue returns the chart's own default at a path below .Values, or nil.
func (c *Chart) DefaultValue(path ...string) *yamldoc.Node {
	if len(c.Values) == 0 {
		return nil
	}
	return c.Values[0].Root.Get(path...)
}

// instance is one use of a chart: with aliases there may be several.
type instance struct {
	chart *Chart
	key   string // where its values are in those of its parent
}

// instances returns the uses of the chart's subcharts. One that no dependency matches is used under its own name.
func (c *Chart) instances() []instance {
	named := map[string][]Dependency{}
	for _, d := range c.Dependencies() {
		named[d.Name] = append(named[d.Name], d)
	}
	var all []instance
	for _, subchart := range c.Subcharts {
		before := len(all)
		for _, d := range named[subchart.Name()] {
			if inRange(ChartField(d.Node, "version").Text(), subchart.Field("version").Text()) {
				all = append(all, instance{subchart, d.Key})
			}
		}
		if len(all) == before {
			all = append(all, instance{subchart, subchart.Name()})
		}
	}
	return all
}

func inRange(constraint, version string) bool {
	c, err := semver.NewConstraint(constraint)
	if err != nil {
		return false
	}
	v, err := semver.NewVersion(version)
	return err == nil && c.Check(v)
}

type switcher struct {
	user   UserValues
	visits int // aliases of aliases multiply
	uses   map[*Chart]map[string]*Chart
}

// switchOn marks the last chart of a path from the top chart as used, and goes on to its subcharts.
func (s *switcher) switchOn(line []instance) {
	chart := line[len(line)-1].chart
	chart.Off = ""
	declared := map[string]Dependency{}
	for _, d := range chart.Dependencies() {
		declared[d.Key] = d
	}
	for _, use := range chart.instances() {
		switch why := s.whyOff(line, declared[use.key]); {
		case why != "" && use.chart.Off != "":
			use.chart.Off = fmt.Sprintf("The subchart %s counts only if %s switches it on.", use.chart.Name(), why)
		case why == "" && (use.chart.Off != "" || s.visits < limits.ArchiveEntries):
			s.visits++
			s.switchOn(append(slices.Clip(line), use))
		}
	}
}

// whyOff returns the value that switches a dependency off, or "". The first condition that is a boolean
// decides; without one, any tag that is true, and then any that is false.
func (s *switcher) whyOff(line []instance, d Dependency) string {
	var switches [][]string
	for condition := range strings.SplitSeq(strings.TrimSpace(ChartField(d.Node, "condition").Text()), ",") {
		if condition != "" {
			switches = append(switches, strings.Split(condition, "."))
		}
	}
	conditions, why := len(switches), ""
	for _, tag := range ChartField(d.Node, "tags").Items() {
		switches = append(switches, []string{"tags", tag.Value})
	}
	for i, path := range switches {
		switch on, isBoolean := s.value(line, path).Bool(); {
		case s.user.Incomplete, isBoolean && !on && i < conditions:
			return artifact.Shorten(strings.Join(path, "."))
		case on:
			return ""
		case isBoolean:
			why = artifact.Shorten(strings.Join(path, "."))
		}
	}
	return why
}

// value looks a path up as the last chart of the line sees it. The user wins over a chart, and a chart over its subcharts.
func (s *switcher) value(line []instance, path []string) *yamldoc.Node {
	var keys []string
	for _, use := range line[1:] {
		keys = append(keys, use.key)
	}
	inherited := path[0] == "global" || path[0] == "tags"
	var found []*yamldoc.Node
	look := func(root *yamldoc.Node, down []string) {
		if inherited {
			found = append(found, root.Get(path...))
		}
		found = append(found, root.Get(down...).Get(path...))
	}
	for _, layer := range s.user.Layers {
		look(layer, keys)
	}
	for i, use := range line {
		look(use.chart.DefaultValue(), keys[i:])
	}
	for chart, rest := line[len(line)-1].chart, path; len(rest) > 1; rest = rest[1:] {
		if chart = s.subchartAt(chart, rest[0]); chart == nil {
			break
		}
		found = append(found, chart.DefaultValue(rest[1:]...))
	}
	if i := slices.IndexFunc(found, func(n *yamldoc.Node) bool { return n.Type() != yamldoc.Null }); i >= 0 {
		return found[i]
	}
	return nil
}

func (s *switcher) subchartAt(chart *Chart, key string) *Chart {
	if s.uses == nil {
		s.uses = map[*Chart]map[string]*Chart{}
	}
	if s.uses[chart] == nil {
		s.uses[chart] = map[string]*Chart{}
		for _, use := range chart.instances() {
			s.uses[chart][use.key] = use.chart
		}
	}
	return s.uses[chart][key]
}
