package render

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/limits"
)

// state is the data that the templates of a release share, and that set and merge can change.
type state struct {
	setup    *setup
	contexts []map[string]any // the dot of each chart's templates, as in setup.instances
	maps     map[uintptr]knownMap
	moved    bool   // a template has stored a value that the user gave, so it may now be anywhere
	digest   uint64 // equal for states that hold the same
	// hashed has the addresses of the maps that the last digest covers. It is nil if that may have missed some.
	hashed map[uintptr]uint64
}

// holds reports whether a change to a map may change the digest. Most that templates change are their own, and soon garbage.
func (s *state) holds(table map[string]any) bool {
	_, isHashed := s.hashed[addressOf(table)]
	return isHashed || s.hashed == nil
}

func (r *run) newState() *state {
	s := &state{setup: r.setup, maps: map[uintptr]knownMap{}, contexts: make([]map[string]any, len(r.setup.instances))}
	r.machine.Weigh(r.setup.values)
	values := chartvalues.Clone(r.setup.values)
	s.register(values, r.paths, r.globalsGiven)
	given := r.request.Release
	release := map[string]any{
		"Name": given.Name, "Namespace": given.Namespace, "Revision": given.Revision, "Service": "Helm",
		"IsInstall": !given.IsUpgrade, "IsUpgrade": given.IsUpgrade,
	}
	s.maps[addressOf(release)] = knownMap{table: release}
	shared := map[string]any{"Release": release, "Capabilities": r.capabilities}
	r.addContext(s, r.setup.instances[0], values, shared)
	s.digest = r.digestOf(s)
	return s
}

func (r *run) addContext(s *state, c *instance, values, shared map[string]any) map[string]any {
	number := slices.Index(r.setup.instances, c)
	below := &subcharts{run: r, contexts: map[string]any{}}
	for _, subchart := range c.subcharts {
		name := subchart.metadata.Name
		below.contexts[name] = r.addContext(s, subchart, tableOf(values[name]), shared)
	}
	context := map[string]any{
		"Values": Values(values), "Files": c.chart.Files, "Subcharts": below,
		"Chart": &chartObject{run: r, metadata: c.metadata, isRoot: number == 0},
	}
	maps.Copy(context, shared)
	s.contexts[number] = context
	return context
}

// digester hashes data that may share parts or contain itself.
type digester struct {
	seed   maphash.Seed
	known  map[uintptr]uint64
	left   int  // nodes that may still be visited
	opaque bool // it has met data of another type, which may hold maps
}

// digestOf returns a number that no other state has if the state is too large to hash.
func (r *run) digestOf(s *state) uint64 {
	const most = 1 << 20
	d := digester{seed: r.seed, known: map[uintptr]uint64{}, left: most}
	sum := maphash.String(r.seed, s.setup.layout) + maphash.Comparable(r.seed, s.moved)
	for _, context := range s.contexts {
		delete(context, "Template") // each file gets its own
	}
	for _, context := range s.contexts {
		sum = d.mix(sum, d.of(context, 0))
	}
	r.machine.Spend((most-d.left)/4, 0)
	s.hashed = d.known
	if d.left <= 0 || d.opaque {
		s.hashed = nil
	}
	if d.left <= 0 {
		r.unique++
		return r.unique
	}
	return sum
}

func (d *digester) mix(a, b uint64) uint64 { return maphash.Comparable(d.seed, [2]uint64{a, b}) }

func (d *digester) of(value any, depth int) uint64 {
	if depth > limits.Nesting {
		d.left = 0
	}
	if d.left <= 0 {
		return 0
	}
	d.left--
	switch v := value.(type) {
	case string:
		return maphash.String(d.seed, v)
	case float64:
		return d.mix(1, math.Float64bits(v))
	case Values:
		return d.of(map[string]any(v), depth)
	case map[string]any:
		sum, met := d.known[addressOf(v)]
		if met {
			return sum
		}
		d.known[addressOf(v)] = 2
		for key, item := range v {
			sum += d.mix(maphash.String(d.seed, key), d.of(item, depth+1))
		}
		d.known[addressOf(v)] = sum
		return sum
	case []any:
		sum := uint64(3)
		for _, item := range v {
			sum = d.mix(sum, d.of(item, depth+1))
		}
		return sum
	case *chartObject, *subcharts, *capabilities, Files:
		return 4
	case nil, bool, int, int64, json.Number, []string:
	default:
		d.opaque = true
	}
	return d.mix(5, maphash.String(d.seed, describe(value)))
}
