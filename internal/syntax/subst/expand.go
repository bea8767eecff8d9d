package subst

import "github.com/compatctl/compatctl/internal/syntax/srcmap"

// StandIn is the text that a required variable gets when it has no value.
const StandIn = "standin"

// Lookup returns a variable's value, and whether it is set. Empty counts as set.
type Lookup func(name string) (value string, set bool)

// Values returns the Lookup for exactly the names in the map.
func Values(values map[string]string) Lookup {
	return func(name string) (string, bool) {
		value, set := values[name]
		return value, set
	}
}

// Panic is a placeholder on which the client crashes, with the origins of the values involved.
type Panic struct {
	At     *Placeholder
	Origin srcmap.Origin
}

// resolver returns the text for a name and who wrote it.
type resolver func(name string) (string, srcmap.Origin)

// Expand returns what the client makes of the template, and where it would crash instead.
//
// Where the client would refuse, Expand carries on: a missing variable becomes StandIn, a crashing
// placeholder nothing. The text is the client's own if there are no Errors, Missing names or panics.
// An optional variable without a value is empty, and has the origin srcmap.StandIn unless a default replaces it.
func (t *Template) Expand(lookup Lookup) (srcmap.Text, []Panic) {
	e := expander{dialect: t.dialect, values: func(name string) (string, srcmap.Origin) {
		if value, set := lookup(name); set {
			return value, srcmap.Supplied
		}
		if v := t.byName[name]; v != nil && v.Required {
			return StandIn, srcmap.StandIn
		}
		return "", srcmap.StandIn
	}}
	if !t.dialect.Operators {
		return t.expandPlain(e.values), nil
	}
	if len(t.Placeholders)+len(t.Escapes) == 0 {
		return t.text, nil
	}
	var b srcmap.Builder
	b.Grow(len(t.text.String) + len(t.Placeholders)*len(StandIn))
	for _, piece := range t.pieces {
		p := piece.placeholder
		if p == nil {
			b.Copy(t.text, piece.start, piece.end)
			continue
		}
		text, origin := e.evaluate(p)
		b.Write(text, srcmap.Span{SourceStart: p.Start, SourceEnd: p.End, Origin: origin, Name: p.Name})
	}
	return b.Text(), e.panics
}

type expander struct {
	dialect Dialect
	values  resolver
	panics  []Panic
}

// evaluate works out every argument first, used or not, as the client does.
func (e *expander) evaluate(p *Placeholder) (string, srcmap.Origin) {
	args := make([]string, len(p.Args))
	var argsOrigin srcmap.Origin
	for i, arg := range p.Args {
		text, origin := arg.Text, srcmap.Default
		if arg.Nested != nil {
			text, origin = e.evaluate(arg.Nested)
		}
		args[i], argsOrigin = text, argsOrigin|origin
	}
	value, origin := e.values(p.Name)
	switch {
	case !p.GivesDefault():
		origin |= argsOrigin &^ srcmap.Default
	case value == "" && len(args) > 0:
		origin = argsOrigin
	}
	text, ok := e.dialect.apply(p, value, args)
	if !ok {
		e.panics = append(e.panics, Panic{p, origin})
		origin |= srcmap.StandIn
	}
	return text, origin
}
