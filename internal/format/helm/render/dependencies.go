package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
)

// instance is one use of a chart. With aliases there may be several.
type instance struct {
	chart     *Chart
	metadata  Metadata // with the alias as its name, and only the dependencies that are switched on
	defaults  map[string]any
	subcharts []*instance
}

func (r *run) instantiate(chart *Chart) *instance {
	r.machine.Spend(1000, 0) // aliases of aliases multiply
	c := &instance{chart: chart, metadata: chart.Metadata, defaults: r.read(chart.Values)}
	if r.inPlace {
		if r.shared[chart] == nil {
			r.shared[chart] = chartvalues.Clone(c.defaults)
		}
		c.defaults = r.shared[chart]
	}
	if hasNumber(c.defaults) && r.has("values.json-numbers") {
		c.defaults = withJSONNumbers(chartvalues.Clone(c.defaults)).(map[string]any)
	}
	for _, subchart := range chart.Subcharts {
		c.subcharts = append(c.subcharts, r.instantiate(subchart))
	}
	return c
}

// read returns the values of a layer as the current version reads its files.
func (r *run) read(layer Layer) map[string]any {
	if layer.All != nil && !r.has("load.first-values-only") {
		return layer.All
	}
	return layer.First
}

func hasNumber(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		for _, item := range v {
			if hasNumber(item) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, hasNumber)
	case float64:
		return true
	}
	return false
}

// withJSONNumbers changes maps and lists in place.
func withJSONNumbers(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = withJSONNumbers(item)
		}
	case []any:
		for i, item := range v {
			v[i] = withJSONNumbers(item)
		}
	case float64:
		text, _ := json.Marshal(v) // it came from JSON
		return json.Number(text)
	}
	return value
}

func (c *instance) subchart(name string) *instance {
	for _, subchart := range c.subcharts {
		if subchart.metadata.Name == name {
			return subchart
		}
	}
	return nil
}

// Matches reports whether a chart is the one that a dependency asks for.
func (d *Dependency) Matches(chart *Metadata) bool {
	if d.Name != chart.Name {
		return false
	}
	constraint, err := semver.NewConstraint(d.Version)
	if err != nil {
		return false
	}
	version, err := semver.NewVersion(chart.Version)
	return err == nil && constraint.Check(version)
}

// applyAliases makes one instance for each dependency. A subchart that no dependency matches stays under its own name.
func (r *run) applyAliases(c *instance) {
	declared := c.metadata.Dependencies
	subcharts := slices.DeleteFunc(slices.Clone(c.subcharts), func(subchart *instance) bool {
		return slices.ContainsFunc(declared, func(d *Dependency) bool { return d.Matches(&subchart.metadata) })
	})
	c.metadata.Dependencies = nil
	for _, d := range declared {
		named := *d
		named.Name = cmp.Or(d.Alias, d.Name)
		named.Enabled = true
		c.metadata.Dependencies = append(c.metadata.Dependencies, &named)
		if i := slices.IndexFunc(c.subcharts, func(subchart *instance) bool { return d.Matches(&subchart.metadata) }); i >= 0 {
			subchart := r.instantiate(c.subcharts[i].chart)
			subchart.metadata.Name = named.Name
			subcharts = append(subcharts, subchart)
		}
	}
	c.subcharts = subcharts
}

// switchSubcharts takes out the subcharts that conditions and tags switch off. prefix leads to the chart's own values.
func (r *run) switchSubcharts(c *instance, values map[string]any, prefix string) error {
	if c.metadata.Dependencies == nil {
		return nil
	}
	r.applyAliases(c)
	if !c.hasSwitches() && !r.inPlace {
		values = nil // nobody will look, so spare the merge
	} else {
		r.machine.Weigh(values)
		values = chartvalues.Clone(values)
		if err := r.coalesce(c, values, false); err != nil {
			return err
		}
	}
	for _, d := range slices.Clone(c.metadata.Dependencies) {
		if why := r.whyOff(d, values, prefix); why != "" {
			if subchart := c.subchart(d.Name); subchart != nil {
				r.offBy[subchart.chart] = why
			}
			c.subcharts = slices.DeleteFunc(c.subcharts, func(subchart *instance) bool { return subchart.metadata.Name == d.Name })
			c.metadata.Dependencies = slices.DeleteFunc(c.metadata.Dependencies, func(other *Dependency) bool { return other.Name == d.Name })
		}
	}
	for _, subchart := range c.subcharts {
		if err := r.switchSubcharts(subchart, values, prefix+subchart.metadata.Name+"."); err != nil {
			return err
		}
	}
	return nil
}

func (c *instance) hasSwitches() bool {
	return slices.ContainsFunc(c.subcharts, (*instance).hasSwitches) ||
		slices.ContainsFunc(c.metadata.Dependencies, func(d *Dependency) bool { return d.Condition != "" || len(d.Tags) > 0 })
}

// whyOff returns the value that switches a dependency off, or "". The first condition that is a boolean decides.
// Without one, any tag that is true wins over those that are false.
func (r *run) whyOff(d *Dependency, values map[string]any, prefix string) string {
	for condition := range strings.SplitSeq(strings.TrimSpace(d.Condition), ",") {
		if condition == "" {
			continue
		}
		on, isBoolean := lookUp(values, prefix+condition).(bool)
		r.paths.below(strings.Split(prefix+condition, ".")...).noteRead(lookUp(values, prefix+condition))
		if on {
			return ""
		} else if isBoolean {
			return condition
		}
	}
	why := ""
	for _, tag := range d.Tags {
		on, isBoolean := tableOf(values["tags"])[tag].(bool)
		r.paths.below("tags", tag).noteRead(tableOf(values["tags"])[tag])
		if on {
			return ""
		} else if isBoolean {
			why = "tags." + tag
		}
	}
	return why
}

// importValues gives each chart with dependencies the defaults of its subcharts, and what import-values takes from them.
func (r *run) importValues(c *instance) error {
	for _, subchart := range c.subcharts {
		if err := r.importValues(subchart); err != nil {
			return err
		}
	}
	if len(c.metadata.Dependencies) == 0 {
		return nil
	}
	keep := r.has(keepsNulls)
	own := map[string]any{}
	if err := r.coalesce(c, own, keep); err != nil {
		return err
	}
	imported := map[string]any{}
	mergedIntoOwn := false
	for _, d := range c.metadata.Dependencies {
		for _, entry := range d.ImportValues {
			table, isMapping := importedBy(entry, d.Name, own)
			r.machine.Weigh(table)
			if table != nil && isMapping && !keep { // old versions merge such an import straight into the chart's own values
				r.fillIn(own, table, false)
				imported, mergedIntoOwn = map[string]any{}, true
			} else {
				r.fillIn(imported, table, keep)
			}
		}
	}
	if mergedIntoOwn && r.has(nestedNullDeletes) {
		dropNulls(own) // those versions then merge the values with themselves, so each null removes itself
	}
	if len(imported) > 0 && r.has("values.imports-win") {
		own, imported = imported, own
	}
	r.fillIn(own, imported, keep)
	c.defaults = own
	return nil
}

// importedBy returns a copy of what an entry of import-values takes, at its new path. It is nil if that is no map.
func importedBy(entry any, subchart string, values map[string]any) (table map[string]any, isMapping bool) {
	child, parent := fmt.Sprint("exports.", entry), "."
	if mapping := tableOf(entry); mapping != nil {
		child, parent = fmt.Sprint(mapping["child"]), fmt.Sprint(mapping["parent"])
		isMapping = true
	}
	table = tableOf(lookUp(values, subchart+"."+child))
	if table == nil {
		return nil, isMapping
	}
	table = chartvalues.Clone(table)
	if parent != "." {
		for _, key := range slices.Backward(strings.Split(parent, ".")) {
			table = map[string]any{key: table}
		}
	}
	return table, isMapping
}
