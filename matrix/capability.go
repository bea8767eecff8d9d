package matrix

import (
	"cmp"
	"strings"
)

// Capability is something that some versions of a client can do.
type Capability struct {
	Versions Set
	// Note is optional text for people. If the data has none, it repeats whichever of the last four fields is set.
	Note     string
	Evidence string // where the fact can be checked

	Replacement string // the API, field or label to use instead
	Default     string // the value of a field that means the same as leaving the field out
	FeatureGate string `yaml:"featureGate"` // the gate that a field needs
	Contract    string // the Cluster API contract that clusterctl assumes for a provider's series
}

// withNote returns the capability with Note filled in from its typed fields.
func (c Capability) withNote() Capability {
	c.Note = cmp.Or(c.Note, c.Replacement, c.Default, c.FeatureGate, c.Contract)
	return c
}

// withTypedNote returns the capability with Note copied to the field that it stands for in a policy file,
// which depends on the first word of the capability's name.
func (c Capability) withTypedNote(name string) Capability {
	family, _, _ := strings.Cut(name, ".")
	switch family {
	case "api", "annotation", "hint", "label", "installer-label":
		c.Replacement = c.Note
	case "field":
		c.Default = c.Note
	case "gated":
		c.FeatureGate = c.Note
	case "builtin":
		c.Contract = c.Note
	}
	return c
}
