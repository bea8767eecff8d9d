package tmplexec

import (
	"errors"
	"slices"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
)

// logic is and or or. It returns the first operand whose truth is decisive, or else the last.
func (m *Machine) logic(decisive bool, given operands, dot Value) Value {
	if given.count() == 0 {
		m.Fail("and and or take at least one argument")
	}
	var v Value
	for i, node := range given.written {
		v = m.evaluate(node, operands{}, dot)
		if v.IsTrue() == decisive {
			m.passOver(given.written[i+1:], dot)
			return v
		}
	}
	if given.piped != nil {
		return *given.piped
	}
	return v
}

// passOver deals with the operands after the decisive one, which old versions of Go evaluate too. Most do no harm.
// Trying them first keeps old and new versions alike in that case.
func (m *Machine) passOver(rest []parse.Node, dot Value) {
	if len(rest) == 0 {
		return
	}
	evaluate := func() {
		for _, node := range rest {
			m.evaluate(node, operands{}, dot)
		}
	}
	before := *m
	if !slices.ContainsFunc(rest, m.hasEffects) {
		err := Catch(evaluate)
		*m = before
		if err == nil {
			return
		}
		if _, failed := errors.AsType[*Failure](err); !failed && m.Budget.Steps < 0 {
			m.Abort(err)
		}
	}
	if !m.Host.Has(ShortCircuit) {
		m.eager = true
		evaluate()
		m.eager = before.eager
	}
}

// IsEager reports whether the execution is in an operand that versions with ShortCircuit pass over.
func (m *Machine) IsEager() bool { return m.eager }

func (m *Machine) hasEffects(operand parse.Node) bool {
	found := false
	gotmpl.Walk(operand, func(node parse.Node) bool {
		switch n := node.(type) {
		case *parse.IdentifierNode:
			f := m.Host.Function(n.Ident)
			found = found || f != nil && f.Effects
		case *parse.PipeNode:
			found = found || len(n.Decl) > 0
		}
		return !found
	})
	return found
}
