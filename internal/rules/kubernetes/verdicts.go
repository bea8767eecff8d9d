package kubernetes

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube"
	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/kube/validation"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// verdict is what the versions of the API server do with one object. Several rules report parts of it.
type verdict struct {
	*artifact.Object
	validation.FieldReport

	faults     []validation.Fault
	served     table.Versions
	custom     bool // it is no built-in kind, so only its metadata was judged
	incomplete bool // a stand-in takes the place of whole lines
}

// verdicts returns those of a set's objects about which there is something to say.
func verdicts(set *artifact.Set) []*verdict { return artifact.Shared(set, judgeObjects) }

func judgeObjects(set *artifact.Set) []*verdict {
	j := &objectJudge{server: set.Client(kube.Client), gates: map[string]table.Versions{}, apis: map[string]*api{}}
	j.overridden = slices.Concat(j.server.Capabilities("field."), j.server.Capabilities("gated."))
	var all []*verdict
	for d := range set.Documents() {
		standIns := standInsOf(d)
		for _, o := range d.Objects {
			if v := j.judge(o, standIns); v != nil && len(v.faults)+len(v.Lost)+len(v.Unknown)+len(v.Repeated) > 0 {
				all = append(all, v)
			}
		}
	}
	return all
}

type objectJudge struct {
	server     *matrix.Client
	gates      map[string]table.Versions
	apis       map[string]*api // nil for one that cannot be judged
	overridden []string        // the capabilities of fields that a policy file gives
}

type api struct {
	kind   schema.Kind
	served table.Versions
}

func (j *objectJudge) judge(o *artifact.Object, standIns standIns) *verdict {
	if !hasOwnType(o) || !o.Document.IsApplied() {
		return nil
	}
	a := j.apiOf(o)
	if a == nil {
		return nil
	}
	object := &validation.Object{
		Node: o.Node, Kind: a.kind, Served: a.served, Gate: j.gate, Overrides: j.overrides(o), Incomplete: standIns.lines,
		IsDummy: func(n *yamldoc.Node) bool {
			// The rules on substitution report a placeholder that is left. SOPS decrypts before anything is applied.
			return standIns.any && o.Document.HasDummyValue(n) || strings.Contains(n.Value, "${") || strings.HasPrefix(n.Value, "ENC[")
		},
	}
	return &verdict{
		Object: o, FieldReport: validation.Fields(object), faults: validation.Faults(object),
		served: a.served, custom: a.kind.Type == "", incomplete: standIns.lines,
	}
}

func (j *objectJudge) apiOf(o *artifact.Object) *api {
	a, known := j.apis[apiOf(o)]
	if known {
		return a
	}
	served, builtIn := j.server.Capability("api." + apiOf(o))
	if kind, hasSchema := schema.LookupKind(o.APIVersion, o.Kind); builtIn && hasSchema {
		a = &api{kind, minorsOf(served.Versions.Intersect(j.server.Known()))}
	} else if !builtIn && strings.Contains(groupOf(o.APIVersion), ".") {
		a = &api{served: minorsOf(j.server.Known())}
	}
	j.apis[apiOf(o)] = a
	return a
}

func (j *objectJudge) gate(name string) table.Versions {
	on, known := j.gates[name]
	if !known {
		on = gateOn(j.server, name)
		j.gates[name] = on
	}
	return on
}

// gateOn returns the versions in which a feature gate is on, by default or because the policy file says so.
func gateOn(server *matrix.Client, name string) table.Versions {
	if gate, known := server.Capability("gate." + name); known {
		return minorsOf(gate.Versions)
	}
	return table.All
}

// overrides finds the fields of an object for which a policy file replaces the data.
func (j *objectJudge) overrides(o *artifact.Object) map[*yamldoc.Node]validation.Override {
	if len(j.overridden) == 0 {
		return nil
	}
	overrides := map[*yamldoc.Node]validation.Override{}
	for _, name := range j.overridden {
		family, rest, _ := strings.Cut(name, ".")
		kind, path, _ := strings.Cut(rest, ".")
		versions := minorsOf(j.server.With(name))
		if family == "gated" {
			versions = ^versions
		}
		for _, part := range partsOf(o) {
			if part.kind != kind {
				continue
			}
			for key := range entries(part.node, path) {
				override := overrides[key]
				if family == "gated" {
					override.GateOn = &versions
				} else {
					override.Known = &versions
				}
				overrides[key] = override
			}
		}
	}
	return overrides
}

// standIns says what of a document is made up.
type standIns struct {
	any   bool
	lines bool // one may stand for whole lines, which could hold any field
}

func standInsOf(d *artifact.Document) standIns {
	found := standIns{lines: d.Unsettled}
	for _, s := range d.Mapped.Spans {
		if s.Origin&srcmap.StandIn != 0 {
			found.any = true
			found.lines = found.lines || d.StartsLine(s.Start) && !strings.HasPrefix(d.Text[s.End:], ":")
		}
	}
	return found
}
