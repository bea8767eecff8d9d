package tmplexec

import (
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// spanBytes is the memory that one span takes.
const spanBytes = 56

// output is what one template prints.
type output struct {
	text    []byte
	spans   []srcmap.Span
	varying []varyingText
}

// varyingText is a part of an output that differs by version.
type varyingText struct {
	start, end int
	value      Value
}

func (o *output) write(text string, s srcmap.Span) {
	s.Start, s.End = len(o.text), len(o.text)+len(text)
	o.text = append(o.text, text...)
	o.spans = append(o.spans, s)
}

func (m *Machine) print(v Value) {
	v = m.withStored(v)
	data := v.Data
	if v.varying == nil {
		data = v.concrete()
	}
	m.Weigh(data)
	text, at := sprint(data), m.place()
	m.Spend(1, len(text)+spanBytes*(1+len(v.Spans)))
	m.Host.Printing(&v, text, at)
	start := len(m.out.text)
	if v.varying != nil {
		m.out.varying = append(m.out.varying, varyingText{start, start + len(text), v})
	}
	// A word that a named template prints is easier to find at the action that uses it. Lines keep their own places.
	if v.Spans != nil && strings.Contains(strings.TrimLeft(text, " \t\r\n"), "\n") || v.Spans != nil && strings.Contains(text, ": ") {
		for _, s := range v.Spans {
			if s.File == 0 {
				s.File, s.SourceStart, s.SourceEnd = at.File, at.Start, at.End
				s.Origin = s.Origin&^srcmap.Literal | srcmap.Default
			}
			m.out.write(text[s.Start:s.End], s)
		}
		return
	}
	m.out.write(text, srcmap.Span{SourceStart: at.Start, SourceEnd: at.End, File: at.File, Origin: srcmap.Default | v.Origin, Name: v.Name})
}

// settle keeps only the versions that print the same text.
func (o *output) settle() {
	for _, part := range o.varying {
		part.value.varying.agreeOn(func(data any) any { return sprint(data) })
	}
}

// value returns the output as a string for further use. A short one may go on differing by version, since a named
// template often prints a version only for its caller to compare it.
func (o *output) value() Value {
	const short = 1024
	v := Value{Data: string(o.text), Spans: o.spans}
	for _, s := range o.spans {
		v.Origin |= s.Origin & (srcmap.Supplied | srcmap.StandIn)
		if s.Name != "" && s.Start < s.End {
			v.Name = s.Name
		}
	}
	if len(o.varying) == 0 || len(o.text) > short {
		o.settle()
		return v
	}
	parts := make([]Value, len(o.varying))
	for i, part := range o.varying {
		parts[i] = part.value
	}
	lifted, _ := lift(parts, func(data []any) (any, error) { // joining texts cannot fail
		var text []byte
		from := 0
		for i, part := range o.varying {
			text = append(append(text, o.text[from:part.start]...), sprint(data[i])...)
			from = part.end
		}
		return string(append(text, o.text[from:]...)), nil
	})
	v.varying = lifted.varying
	return v
}
