package subst

import (
	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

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

// Panic records a placeholder that makes the client crash, and where the values involved came from.
type Panic struct {
	At     *Placeholder
	Origin srcmap.Origin
}

// resolver returns a variable's text and where that text came from.
type resolver func(name string) (string, srcmap.Origin)

// Expand returns the expanded text, and the placeholders on which the client would crash.
//
// Expand continues where the client would stop: a missing variable becomes StandIn, and a crashing
// placeholder becomes empty. Without Errors, Missing names and panics, the text equals the client's output.
// An optional variable without a value is empty, and has the origin srcmap.StandIn unless a default replaces it.
// The only error is limits.ErrExpansion.
func (t *Template) Expand(lookup Lookup) (srcmap.Text, []Panic, error) {
	return t.ExpandWith(func(name string) (string, srcmap.Origin) {
		if value, set := lookup(name); set {
			return value, srcmap.Supplied
		}
		if v := t.byName[name]; v != nil && v.Required {
			return StandIn, srcmap.StandIn
		}
		return "", srcmap.StandIn
	})
}

// ExpandWith is Expand for a caller that decides itself what each variable becomes.
func (t *Template) ExpandWith(values func(name string) (string, srcmap.Origin)) (srcmap.Text, []Panic, error) {
	e := expander{dialect: t.dialect, values: values}
	if !t.dialect.Operators && !t.dialect.BareNames {
		text := t.expandPlain(&e)
		return text, nil, e.err()
	}
	if len(t.Placeholders)+len(t.Escapes) == 0 {
		return t.text, nil, nil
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
	return b.Text(), e.panics, e.err()
}

type expander struct {
	dialect Dialect
	values  resolver
	panics  []Panic
	made    int64 // the bytes that placeholders have given
}

// allows counts bytes before they are made, and reports whether the limit has room for them.
func (e *expander) allows(bytes int64) bool {
	if e.made <= limits.FileBytes {
		e.made += bytes
	}
	return e.made <= limits.FileBytes
}

func (e *expander) err() error {
	if e.made > limits.FileBytes {
		return limits.ErrExpansion
	}
	return nil
}

// evaluate returns the text of one placeholder. Like the client, it evaluates every argument, even an unused one.
func (e *expander) evaluate(p *Placeholder) (string, srcmap.Origin) {
	args := make([]string, len(p.Args))
	var argsOrigin srcmap.Origin
	for i, arg := range p.Args {
		text, origin := arg.Text, srcmap.Default
		if arg.Nested != nil {
			text, origin = e.evaluate(arg.Nested)
		}
		args[i] = text
		argsOrigin |= origin
	}
	value, origin := e.values(p.Name)
	switch {
	case !p.GivesDefault():
		origin |= argsOrigin &^ srcmap.Default
	case value == "" && len(args) > 0:
		origin = argsOrigin
	}
	if !e.allows(cost(p, value, args)) {
		return "", srcmap.StandIn
	}
	text, ok := e.dialect.apply(p, value, args)
	if !ok {
		e.panics = append(e.panics, Panic{p, origin})
		origin |= srcmap.StandIn
	}
	return text, origin
}
