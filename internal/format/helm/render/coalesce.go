package render

import (
	"maps"

	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
)

// The ways in which versions of Helm differ about null.
const (
	nestedNullDeletes = "values.nested-null-deletes"  // a null below the top level removes the default, as one at the top does
	keepsNulls        = "values.keeps-nulls"          // nulls survive the merges before the last
	nullsReachCharts  = "values.nulls-reach-subchart" // a null for a subchart is left for the subchart's own merge
	strayNullDeletes  = "values.stray-null-deletes"   // a null is removed although there is no default under it
	nullOverNullStays = "values.null-over-null-stays" // a null stays if the default is null too
	dropsNullDefaults = "values.drops-null-defaults"  // a default that is null is left out
)

const globalKey = "global"

// notATable is the key of a subchart whose values are not a map, which Helm refuses.
type notATable string

func (n notATable) Error() string {
	return "the values for the subchart " + string(n) + " are not a map"
}

// coalesce fills values in with the defaults of a chart and of its subcharts. A null removes a default, unless keep is set.
func (r *run) coalesce(c *instance, values map[string]any, keep bool) error {
	r.machine.Weigh(c.defaults)
	defaults := c.defaults
	if !r.inPlace {
		defaults = chartvalues.Clone(defaults)
	}
	for key, fallback := range defaults {
		value, given := values[key]
		table, fallbackTable := tableOf(value), tableOf(fallback)
		switch {
		case !given && !keep && (fallback == nil || hasNull(fallbackTable)) && r.has(dropsNullDefaults):
			dropNulls(fallbackTable)
			if fallback != nil {
				values[key] = fallback
			}
		case !given:
			values[key] = fallback
		case value == nil && !keep:
			delete(values, key)
		case table != nil && fallbackTable != nil:
			keepHere := keep || c.subchart(key) != nil && (hasNull(table) || hasNull(fallbackTable)) && r.has(nullsReachCharts)
			if !keepHere && hasNull(fallbackTable) && r.has(dropsNullDefaults) {
				dropNulls(fallbackTable)
			}
			r.fillIn(table, fallbackTable, keepHere)
		}
	}
	for _, subchart := range c.subcharts {
		name := subchart.metadata.Name
		if _, present := values[name]; !present {
			values[name] = map[string]any{}
		}
		table := tableOf(values[name])
		if table == nil {
			return notATable(name)
		}
		r.passGlobals(values, table)
		if err := r.coalesce(subchart, table, keep); err != nil {
			return err
		}
	}
	return nil
}

// fillIn adds to a map what only its fallback has, at any depth.
func (r *run) fillIn(table, fallback map[string]any, keep bool) {
	var removed []string
	for key, value := range table {
		under, hasFallback := fallback[key]
		if value == nil && !keep && r.nullDeletes(under, hasFallback) {
			removed = append(removed, key)
		}
	}
	for key, under := range fallback {
		value, given := table[key]
		if !given {
			table[key] = under
		} else if inner, innerFallback := tableOf(value), tableOf(under); inner != nil && innerFallback != nil {
			r.fillIn(inner, innerFallback, keep)
		}
	}
	for _, key := range removed {
		delete(table, key)
	}
}

func (r *run) nullDeletes(fallback any, hasFallback bool) bool {
	switch {
	case !hasFallback:
		return r.has(strayNullDeletes)
	case fallback == nil:
		return r.has(nestedNullDeletes) && !r.has(nullOverNullStays)
	}
	return r.has(nestedNullDeletes)
}

// passGlobals gives a subchart the globals of its parent, which win over its own.
func (r *run) passGlobals(parent, child map[string]any) {
	var tables [2]map[string]any
	for i, values := range []map[string]any{parent, child} {
		value, present := values[globalKey]
		tables[i] = tableOf(value)
		switch {
		case !present:
			tables[i] = map[string]any{}
		case tables[i] == nil:
			return
		}
	}
	inherited, own := tables[0], tables[1]
	for key, value := range inherited {
		old, present := own[key]
		switch table, oldTable := tableOf(value), tableOf(old); {
		case table == nil && oldTable == nil:
			own[key] = value
		case table != nil && !present:
			own[key] = maps.Clone(table)
		case table != nil && oldTable != nil:
			merged := maps.Clone(table)
			r.fillIn(merged, chartvalues.Clone(oldTable), !hasNull(merged) || r.has(keepsNulls))
			own[key] = merged
		}
	}
	child[globalKey] = own
}

// hasNull reports whether a map, or one inside it, has a null. Lists do not count.
func hasNull(table map[string]any) bool {
	for _, value := range table {
		if value == nil || hasNull(tableOf(value)) {
			return true
		}
	}
	return false
}

func dropNulls(table map[string]any) {
	for key, value := range table {
		if value == nil {
			delete(table, key)
		}
		dropNulls(tableOf(value))
	}
}
