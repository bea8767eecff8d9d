package matrix

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/strict"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

const (
	apiServer      = "kubernetes"
	schemaEvidence = "https://github.com/kubernetes/api"
	gateEvidence   = "https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/"
)

// schemaCapability answers for the capabilities of Kubernetes that are too many to list, and that package schema has:
//
//	gate.NAME          the feature gate is on
//	field.KIND.PATH    the schema has the field
//	gated.KIND.PATH    the field is dropped, because its gate is off by default
func schemaCapability(name string) (Capability, bool) {
	family, rest, _ := strings.Cut(name, ".")
	if family == "gate" {
		gate, known := schema.LookupGate(rest)
		return Capability{Versions: onByDefault(gate), Evidence: gateEvidence}, known
	}
	if family != "field" && family != "gated" {
		return Capability{}, false
	}
	field := schema.FieldAt(rest)
	switch {
	case field == nil:
		return Capability{}, false
	case family == "field":
		return Capability{Versions: setOf(field.In), Default: field.Default, Evidence: schemaEvidence}.withNote(), true
	}
	gate, known := schema.LookupGate(field.Gate)
	return Capability{Versions: setOf(field.In).Minus(onByDefault(gate)), FeatureGate: field.Gate, Evidence: gateEvidence}.withNote(), known
}

func onByDefault(gate schema.Gate) Set {
	if gate.OnEarly == "" {
		return setOf(gate.On)
	}
	early, _ := ParseSet(gate.OnEarly) // it is well formed
	return setOf(gate.On).Union(early)
}

func setOf(versions table.Versions) Set {
	if versions == 0 {
		return Set{}
	}
	set, _ := ParseSet(versions.Constraint()) // it is well formed
	return set
}

// readServerSettings reads what a project says about how its API servers are started.
func (c *Client) readServerSettings(r *strict.Reader, entry *yamldoc.Node) {
	for key, value := range r.Entries(entry.Get("featureGates")) {
		on, isBoolean := value.Bool()
		gate, known := schema.LookupGate(key.Value)
		switch {
		case !isBoolean:
			r.Fail(key, "the feature gate %s must be true or false", strict.Quote(key.Value))
		case known && gate.Settable != 0:
			c.capabilities["gate."+key.Value] = Capability{Versions: setOf(gate.With(on))}
		case !r.Full():
			// A cluster's whole list may be pasted in, with gates that are too old or too new for the data.
			names := schema.GateNames()
			if meant := suggest.Nearest(key.Value, names); meant != "" && meant != key.Value &&
				suggest.Distance(strings.ToLower(meant), strings.ToLower(key.Value)) <= 1 {
				r.Fail(key, "Kubernetes has no feature gate %s; did you mean %s?", strict.Quote(key.Value), meant)
			}
		}
	}
	for _, item := range r.Items(entry.Get("enabledAPIs")) {
		c.enableAPI(r, item)
	}
}

func (c *Client) enableAPI(r *strict.Reader, item *yamldoc.Node) {
	apiVersion := r.Word(item)
	if apiVersion == "" || r.Full() {
		return
	}
	for _, name := range c.Capabilities("optional." + apiVersion + ".") {
		c.capabilities[name] = Capability{}
	}
	if len(c.Capabilities("api."+apiVersion+".")) == 0 {
		var known []string
		for _, name := range c.Capabilities("optional.") {
			known = append(known, name[len("optional."):strings.LastIndexByte(name, '.')])
		}
		r.Fail(item, "Kubernetes has no API %s; write GROUP/VERSION%s", strict.Quote(apiVersion), suggest.Hint(apiVersion, slices.Compact(known)))
	}
}
