package gotmpl

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// symbol names a value by how it is computed, so that .A.B and, inside "with .A", .B are the same.
// It is an FNV-1a hash, and the same in every run.
type symbol uint64

const (
	rootSymbol symbol = 14695981039346656037
	fnvPrime   symbol = 1099511628211
)

func (s symbol) named(name string) symbol {
	for i := range len(name) {
		s = (s ^ symbol(name[i])) * fnvPrime
	}
	return s * fnvPrime
}

func (s symbol) with(other symbol) symbol { return s.named(strconv.FormatUint(uint64(other), 32)) }

// value is what is known of a pipeline's result.
type value struct {
	symbol   symbol
	truth    *condition
	constant bool
	text     string // of a constant; for a field, a dot and its name
	pass     int    // for what comes from a loop's variables: 1 or 2
	counts   bool   // it comes from a loop's index
	shape    Shape
	indent   string // white space that is printed first
}

func unknown(s symbol) value {
	return value{symbol: s, truth: &condition{operator: opTruthy, value: s}}
}

func constant(text string, truth bool) value {
	return value{symbol: rootSymbol.named("=" + text), truth: known(truth), constant: true, text: text}
}

func (v value) field(names []string) value {
	for _, name := range names {
		pass := v.pass
		v = unknown(v.symbol.named(name))
		v.pass = pass
		v.text = "." + name
	}
	return v
}

// pipeline evaluates a pipeline and binds the variables that it declares.
func (e *execution) pipeline(pipe *parse.PipeNode, dot value) value {
	v := e.commands(pipe, dot)
	for _, variable := range pipe.Decl {
		e.bind(variable.Ident[0], v, pipe.IsAssign)
	}
	return v
}

func (e *execution) commands(pipe *parse.PipeNode, dot value) value {
	var piped []value
	for _, command := range pipe.Cmds {
		var arguments []value
		for _, argument := range command.Args[1:] {
			arguments = append(arguments, e.operand(argument, dot))
		}
		arguments = append(arguments, piped...)
		switch function, named := command.Args[0].(*parse.IdentifierNode); {
		case named:
			piped = []value{e.call(function.Ident, arguments)}
		case len(arguments) > 0:
			piped = []value{result(e.operand(command.Args[0], dot).symbol, arguments)}
		default:
			piped = []value{e.operand(command.Args[0], dot)}
		}
	}
	return piped[0]
}

func (e *execution) operand(node parse.Node, dot value) value {
	e.work++
	switch n := node.(type) {
	case *parse.FieldNode:
		return dot.field(n.Ident)
	case *parse.VariableNode:
		return e.variable(n.Ident[0]).field(n.Ident[1:])
	case *parse.ChainNode:
		return e.operand(n.Node, dot).field(n.Field)
	case *parse.PipeNode:
		return e.pipeline(n, dot)
	case *parse.IdentifierNode:
		return e.call(n.Ident, nil)
	case *parse.StringNode:
		return constant(n.Text, n.Text != "")
	case *parse.BoolNode:
		return constant(n.String(), n.True)
	case *parse.NumberNode:
		return constant(n.Text, n.Float64 != 0)
	case *parse.NilNode:
		return constant("", false)
	}
	return dot
}

// result is the unknown result of a call.
func result(function symbol, arguments []value) value {
	for _, argument := range arguments {
		function = function.with(argument.symbol)
	}
	v := unknown(function)
	for _, argument := range arguments {
		v.pass = max(v.pass, argument.pass)
		v.counts = v.counts || argument.counts
		if argument.shape == Block {
			v.shape = Block
		}
	}
	return v
}

// Bounds on what is worked out about a value.
const (
	largestCondition = 200
	deepestIndent    = 256
)

func (e *execution) call(name string, arguments []value) value {
	v := result(rootSymbol.named("()"+name), arguments)
	if truth := e.truthOf(name, arguments); truth != nil && truth.size <= largestCondition {
		v.truth = truth
	}
	switch lower := strings.ToLower(name); {
	case name == "indent" || name == "nindent":
		v.shape = Block
		if len(arguments) > 0 {
			width, _ := strconv.Atoi(arguments[0].text)
			v.indent = strings.Repeat("\n", len(name)-len("indent")) + strings.Repeat(" ", min(max(width, 0), deepestIndent))
		}
	case name == "include" || strings.Contains(lower, "yaml"):
		v.shape = Block
	case v.shape == Block:
	case name == "quote" || name == "squote",
		(name == "or" || name == "default") && slices.ContainsFunc(arguments, func(a value) bool { return a.constant && a.text != "" }):
		v.shape = Word
	}
	return v
}

// truthOf returns when a call's result is true, or nil if that does not follow from its arguments.
func (e *execution) truthOf(name string, arguments []value) *condition {
	if len(arguments) == 0 {
		return nil
	}
	truth := arguments[0].truth
	switch name {
	case "len":
		return truth
	case "not", "empty":
		return negate(truth)
	case "and", "or":
		for _, argument := range arguments[1:] {
			truth = join(map[string]operator{"and": opAnd, "or": opOr}[name], truth, argument.truth)
		}
		return truth
	case "eq", "ne", "lt", "le", "gt", "ge":
		return compare(name, arguments)
	}
	var texts []string
	for _, argument := range arguments {
		texts = append(texts, argument.text)
	}
	if versionMask, isTest := e.options.VersionTest(name, texts); isTest {
		return &condition{operator: opVersion, versionMask: versionMask}
	}
	return nil
}

func compare(name string, arguments []value) *condition {
	if len(arguments) < 2 {
		return nil
	}
	a, b := arguments[0], arguments[1]
	switch {
	case a.counts:
		return comparePass(name, a, b, name == "lt" || name == "le")
	case b.counts:
		return comparePass(name, b, a, name == "gt" || name == "ge")
	case name == "ne":
		return negate(equal(a, b))
	case name == "lt":
		return less(a, b)
	case name == "gt":
		return less(b, a)
	case name == "le":
		return negate(less(b, a))
	case name == "ge":
		return negate(less(a, b))
	}
	truth := equal(a, b)
	for _, other := range arguments[2:] {
		truth = join(opOr, truth, equal(a, other))
	}
	return truth
}

// comparePass decides a test of a loop's index. One against a constant asks for the first pass and any other
// for the last, as a template does that puts commas between items.
func comparePass(name string, index, other value, below bool) *condition {
	first := index.pass == 1
	switch name {
	case "eq":
		return known(first == other.constant)
	case "ne":
		return known(first != other.constant)
	}
	return known(first == below)
}

func less(a, b value) *condition {
	if a.constant && a.text == "0" {
		return b.truth
	}
	return unknown(a.symbol.named("<").with(b.symbol)).truth
}

func equal(a, b value) *condition {
	if a.constant {
		a, b = b, a
	}
	switch {
	case a.constant:
		return known(a.text == b.text)
	case !b.constant:
		return unknown(min(a.symbol, b.symbol).with(max(a.symbol, b.symbol))).truth
	case b.truth != always:
		return negate(a.truth)
	case b.text == "true":
		return a.truth
	case a.pass > 1:
		return known(false) // a loop's items differ, so only one of them is the constant
	}
	return &condition{operator: opEquals, value: a.symbol, constant: b.symbol}
}
