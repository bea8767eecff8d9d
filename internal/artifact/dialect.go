package artifact

import (
	"slices"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/matrix"
)

// The capabilities that say how a client expands ${…}.
const (
	SubstVariables        = "subst.variables"
	SubstLiteralValues    = "subst.literal-values"
	SubstDollarNames      = "subst.dollar-names"
	SubstBareNames        = "subst.bare-names"
	SubstDefaults         = "subst.defaults"
	SubstKeepsBackslashes = "subst.keeps-backslashes"
	SubstClampsSubstrings = "subst.clamps-substrings"
)

// Expands reports whether some version of a client expands ${…}.
func Expands(c *matrix.Client) bool { return !c.With(SubstVariables).IsEmpty() }

// TakesBareNames reports whether a client is like GNU envsubst: it also expands $NAME, and leaves all other syntax as text.
func TakesBareNames(c *matrix.Client) bool { return !c.With(SubstBareNames).IsEmpty() }

// Expanders returns the clients of this run that expand ${…}.
func (s *Set) Expanders() []*matrix.Client {
	return slices.DeleteFunc(slices.Clone(s.Clients), func(c *matrix.Client) bool { return !Expands(c) })
}

// ExpandsBareNames reports whether the run has expanders, and all of them are like GNU envsubst.
func (s *Set) ExpandsBareNames() bool {
	expanders := s.Expanders()
	return len(expanders) > 0 && !slices.ContainsFunc(expanders, func(c *matrix.Client) bool { return !TakesBareNames(c) })
}

// DialectOf returns how one version of a client expands.
func DialectOf(c *matrix.Client, v matrix.Version) subst.Dialect {
	return subst.Dialect{
		Operators:        c.Has(v, SubstDefaults),
		BareNames:        c.Has(v, SubstBareNames),
		LiteralValues:    c.Has(v, SubstLiteralValues),
		DollarInNames:    c.Has(v, SubstDollarNames),
		KeepsBackslashes: c.Has(v, SubstKeepsBackslashes),
		ClampsSubstrings: c.Has(v, SubstClampsSubstrings),
	}
}

// DialectRange is the versions of a client that share a dialect.
type DialectRange struct {
	Dialect  subst.Dialect
	Versions matrix.Set
}

// Dialects divides a client's versions by how they expand.
func Dialects(c *matrix.Client) []DialectRange {
	parts := []matrix.Set{c.Known().Intersect(c.With(SubstVariables))}
	for _, capability := range []string{SubstDefaults, SubstBareNames, SubstLiteralValues, SubstDollarNames, SubstKeepsBackslashes, SubstClampsSubstrings} {
		var divided []matrix.Set
		for _, part := range parts {
			divided = append(divided, part.Intersect(c.With(capability)), part.Minus(c.With(capability)))
		}
		parts = slices.DeleteFunc(divided, matrix.Set.IsEmpty)
	}
	var all []DialectRange
	for _, part := range parts {
		if members := c.Select(part); len(members) > 0 {
			all = append(all, DialectRange{DialectOf(c, members[0]), part})
		}
	}
	return all
}

// expandBareNames expands as GNU envsubst does, with a stand-in for each variable that the environment may have.
func expandBareNames(source string, values subst.Lookup) (srcmap.Text, error) {
	template, _ := subst.Parse(source, subst.GNU) // nothing nests, so it cannot fail
	text, _, err := template.ExpandWith(func(name string) (string, srcmap.Origin) {
		if value, set := values(name); set {
			return value, srcmap.Supplied
		}
		return subst.StandIn, srcmap.StandIn
	})
	return text, err
}
