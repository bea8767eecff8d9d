package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// compareValues reports how the values of each chart, which are its interface, have changed.
func (c *comparison) compareValues() {
	for _, chart := range artifact.Models[*helm.Chart](c.after.Set) {
		if chart.Upgrade == nil {
			continue
		}
		old := chart.Upgrade.Previous
		for _, f := range chart.Upgrade.NewlyRequired {
			c.add(Change{Kind: ValueRequired, Subject: valueName(f), At: f.At})
		}
		for _, f := range chart.Upgrade.FailsWithReuse {
			c.add(Change{Kind: ValueBreaksReuse, Subject: newParent(old, chart, valueName(f)), At: f.At})
		}
		if len(chart.Renderings[0].Variants) > 0 { // a chart that Helm cannot parse reads nothing
			c.compareReads(chart, old.Interface(), chart.Interface())
		}
		if len(chart.Values) > 0 {
			c.compareGateValues(chart.Values[0], old.DefaultValue(), chart.DefaultValue(), false)
		}
	}
}

// valueName returns the dotted path that a failure is about, or "".
func valueName(f *helm.Failure) string {
	if _, path, found := strings.Cut(f.Name, "Values."); found || f.Kind != helm.Schema {
		return path
	}
	return f.Name
}

// newParent returns the shortest start of a path that the previous chart's defaults lack.
func newParent(old, chart *helm.Chart, path string) string {
	keys := strings.Split(path, ".")
	for i := range keys {
		if old.DefaultValue(keys[:i+1]...) == nil && chart.DefaultValue(keys[:i+1]...) != nil {
			return strings.Join(keys[:i+1], ".")
		}
	}
	return path
}

// compareReads reports the values that are no longer read. Several that went with their parent are reported as that.
func (c *comparison) compareReads(chart *helm.Chart, before, after *helm.Interface) {
	// A successor may lie in a mapping that is printed as a whole, and so show only among the defaults.
	fresh := slices.Concat(after.Paths(true), pathsIn(chart.DefaultValue(), ""))
	slices.Sort(fresh)
	fresh = slices.DeleteFunc(slices.Compact(fresh), func(path string) bool { return before.Names(path) || before.Default(path) != nil })
	var gone List
	for _, path := range before.Paths(false) {
		if !before.Documents(path) || after.MayRead(path) {
			continue
		}
		top := path
		for parent := helm.ParentPath(top); parent != "" && !after.Names(parent) && after.Default(parent) == nil; parent = helm.ParentPath(top) {
			top = parent
		}
		gone = append(gone, Change{Kind: ValueRemoved, Subject: path, From: top})
	}
	for _, group := range gone.GroupBy(func(c Change) string { return c.From }) {
		change := Change{Kind: ValueRemoved, Subject: group[0].Subject, At: artifact.AtPath(chart.Path)}
		if len(group) > 1 {
			change.Subject = group[0].From
		}
		change.To = successorOf(change.Subject, fresh, before, after)
		if len(chart.Values) > 0 {
			change.At = nearestKey(chart.Values[0], change.To+when(change.To == "", change.Subject))
		}
		c.add(change)
	}
}

// pathsIn returns the dotted paths of all keys in some values.
func pathsIn(values *yamldoc.Node, prefix string) []string {
	var paths []string
	for key, value := range values.Entries() {
		paths = append(append(paths, prefix+key.Value), pathsIn(value, prefix+key.Value+".")...)
	}
	return paths
}

// nearestKey points at the last key of a path that a values file has, or at the file.
func nearestKey(values *artifact.Document, path string) artifact.Location {
	at, n := artifact.AtPath(values.File.Path), values.Root
	for name := range strings.SplitSeq(path, ".") {
		var key *yamldoc.Node
		if key, n = n.Entry(name); key != nil {
			at = values.At(key)
		}
	}
	return at
}

// genericKeys say nothing about a value by themselves.
var genericKeys = []string{"enabled", "create", "name", "type", "annotations", "labels", "image", "tag", "port", "path", "resources", "config", "key", "value"}

// successorOf returns the new path that most likely takes the place of one that is gone, or "" if none stands out.
func successorOf(path string, fresh []string, before, after *helm.Interface) string {
	best, bestScore, isTie := "", 0, false
	for _, candidate := range fresh {
		score := likeness(path, candidate)
		from, to := before.Default(path), after.Default(candidate)
		if score > 0 && from != nil && to != nil && from.Kind == to.Kind && from.Value == to.Value {
			score++
		}
		if score >= bestScore {
			isTie = score == bestScore
			best, bestScore = candidate, score
		}
	}
	return when(!isTie && bestScore > 0, best)
}

// likeness scores two paths: higher for a move that keeps more keys, lower for a new spelling in the same place.
func likeness(path, candidate string) int {
	plain := strings.NewReplacer("_", "", "-", "")
	a, b := strings.Split(plain.Replace(strings.ToLower(path)), "."), strings.Split(plain.Replace(strings.ToLower(candidate)), ".")
	if strings.Join(a, "") == strings.Join(b, "") {
		return 100 // serviceType became service.type
	}
	kept := 0
	for kept < min(len(a), len(b)) && a[len(a)-1-kept] == b[len(b)-1-kept] {
		kept++
	}
	from, to := a[len(a)-1], b[len(b)-1]
	// Without a plural's s, replicas is part of replicaCount.
	fromStem, toStem := strings.TrimSuffix(from, "s"), strings.TrimSuffix(to, "s")
	isSibling := slices.Equal(a[:len(a)-1], b[:len(b)-1])
	switch {
	case kept > 1, kept == 1 && (!slices.Contains(genericKeys, from) || len(a) == 1):
		return 2 + 2*kept
	case isSibling && min(len(from), len(to)) > 3 && (strings.Contains(from, toStem) || strings.Contains(to, fromStem) || suggest.Distance(from, to) <= 2):
		return 2
	}
	return 0
}

// compareGateValues reports the switches under a key such as featureGates whose default has turned.
func (c *comparison) compareGateValues(d *artifact.Document, old, current *yamldoc.Node, inGates bool) {
	for key, value := range current.Entries() {
		was, wasBool := old.Get(key.Value).Bool()
		if on, isBool := value.Bool(); inGates && isBool && wasBool && on != was {
			c.add(Change{Kind: GateNewDefault, Subject: d.Show(key), From: strconv.FormatBool(was), To: strconv.FormatBool(on), At: d.At(key)})
		}
		name := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key.Value))
		c.compareGateValues(d, old.Get(key.Value), value, name == "featuregates" || name == "featureflags")
	}
}
