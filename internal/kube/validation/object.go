package validation

import (
	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Object is an object, with what must be known to judge it.
type Object struct {
	Node   *yamldoc.Node
	Kind   schema.Kind    // zero for a custom resource, of which only the metadata is judged
	Served table.Versions // the versions to judge it for

	// Gate returns the versions in which a feature gate is on.
	Gate func(name string) table.Versions
	// IsDummy reports whether a scalar's text is made up, and so proves nothing.
	IsDummy func(*yamldoc.Node) bool
	// Incomplete says that whole lines of the object are not known, so that any field may yet be there.
	Incomplete bool
	// Overrides replaces the data for single fields, which it names by their key.
	Overrides map[*yamldoc.Node]Override
}

// Override is what a project says about a field. Each set is nil if the data holds.
type Override struct {
	Known, GateOn *table.Versions
}

// support returns the versions that have a field or value in their schema, and those of them in which it works.
func (o *Object) support(member *schema.Member, key *yamldoc.Node) (known, works table.Versions) {
	known, gateOn := member.In, table.All
	if member.Gate != "" {
		gateOn = o.Gate(member.Gate)
	}
	override := o.Overrides[key]
	if override.Known != nil {
		// A project that says the field came earlier means that it worked then.
		known, gateOn = *override.Known, gateOn|^member.In
	}
	if override.GateOn != nil {
		gateOn = *override.GateOn
	}
	return known, known & gateOn
}
