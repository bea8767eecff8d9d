package tmplexec

import (
	"fmt"
	"reflect"
	"text/template/parse"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Behaviour is something that only some versions of Go do when they execute a template.
type Behaviour string

// The behaviours.
const (
	ShortCircuit   Behaviour = "execute.short-circuit" // and and or stop at the operand that decides
	CompareAny     Behaviour = "compare.any-type"      // eq takes operands that are not strings, numbers or booleans
	CompareNil     Behaviour = "compare.nil"           // eq compares a string, number or boolean with nil
	CompareMapsNil Behaviour = "compare.map-with-nil"  // eq compares a map or a list with nil
	RangeInteger   Behaviour = "grammar.range-integer"
	Infix          Behaviour = "grammar.infix" // arguments after a parenthesis are ignored
)

// Host is the program that executes templates.
type Host interface {
	// Has reports whether the version that is being run has a behaviour. It is asked only where that matters.
	Has(Behaviour) bool
	// Function returns nil for a name that the host does not define. Its functions hide Go's own.
	Function(name string) *Function
	// Template returns nil for a name that is not defined.
	Template(name string) *Tree
	// Field looks a name up in the host's own data. If it declines, the name is that of a method, field or key.
	Field(receiver Value, name string) (field Value, handled bool)
	// Printing may change what is known of a value that an action is about to print as text.
	Printing(v *Value, text string, at Place)
}

// Tree is a file or a define.
type Tree struct {
	Root     *parse.ListNode
	Template *gotmpl.Template
	File     uint32 // for srcmap.Span.File; 0 for text that is in no file, whose place is that of its caller
}

// Place is a range of a file.
type Place struct {
	gotmpl.Span

	File uint32
}

// Failure is an action that cannot be executed. Message quotes no value that was supplied.
type Failure struct {
	At      Place
	Message string
	Lacks   Behaviour     // with it, the action would not have failed; may be empty
	Origin  srcmap.Origin // of the values that it is about
	Name    string        // as in Value
}

func (f *Failure) Error() string { return f.Message }

// Budget is the work that executions may still do.
type Budget struct{ Steps, Bytes int }

// The errors for a Budget that is used up.
const (
	ErrSteps = limits.Error("the templates run for longer than the limit")
	ErrBytes = limits.Error("the templates make more data than the limit")
)

// deepest is how far templates may call each other. Helm lets one name nest 1,000 times.
const deepest = 5000

// Machine executes templates. It is not safe for concurrent use.
type Machine struct {
	Host   Host
	Budget *Budget
	// Stored holds the origins of values that were put into a map which already existed. Any map or list may now lead to them.
	Stored srcmap.Origin

	frame
	text  Value // that the innermost IncludeText is running
	depth int
	eager bool // an operand of and or or is being evaluated that newer versions of Go pass over
}

// frame is the state of one template that is being executed.
type frame struct {
	tree      *Tree
	node      parse.Node // that is being evaluated
	caller    Place
	variables []variable
	out       *output
}

type variable struct {
	name  string
	value Value
}

// Execute runs a template. The error is a *Failure, a limits.Error, or what a function gave to Abort.
// With discard the text is not wanted, so versions that print different text stay alike.
func (m *Machine) Execute(tree *Tree, dot Value, discard bool) (text srcmap.Text, err error) {
	*m = Machine{Host: m.Host, Budget: m.Budget, Stored: m.Stored}
	out := &output{}
	if err := Catch(func() { m.run(tree, dot, out) }); err != nil {
		return srcmap.Text{}, err
	}
	if !discard {
		out.settle()
	}
	return srcmap.Text{String: string(out.text), Spans: out.spans}, nil
}

// Include runs a template for a function, and returns what it prints.
func (m *Machine) Include(tree *Tree, dot Value) Value {
	out := &output{}
	m.run(tree, dot, out)
	return out.value()
}

// IncludeText is Include for a template that was parsed from a value. If the user supplied that, so is all in it.
func (m *Machine) IncludeText(tree *Tree, dot, text Value) Value {
	outer := m.text
	m.text = text
	m.text.Origin |= outer.Origin
	printed := m.Include(tree, dot)
	m.text = outer
	return printed
}

func (m *Machine) run(tree *Tree, dot Value, out *output) {
	if m.depth == deepest {
		m.Fail("templates call each other without end")
	}
	outer := m.frame
	m.frame = frame{tree: tree, out: out, variables: append(make([]variable, 0, 4), variable{"$", dot})}
	if tree.File == 0 {
		m.caller = outer.place()
	}
	m.depth++
	m.list(tree.Root, dot)
	m.depth--
	m.frame = outer
}

// Place returns where the execution is: a function's name, a chain of fields, or else the whole action.
func (m *Machine) Place() Place { return m.place() }

func (f *frame) place() Place {
	if f.tree == nil || f.tree.File == 0 || f.node == nil {
		return f.caller
	}
	return Place{f.tree.Template.SpanOf(f.node), f.tree.File}
}

// stop is the panic that ends an execution.
type stop struct{ err error }

// Catch runs a function that spends from the budget outside Execute, and returns the error that ends it.
func Catch(run func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stop:
			err = r.err
		default:
			panic(r)
		}
	}()
	run()
	return nil
}

// Abort ends the execution with an error that is no fault of the template.
func (m *Machine) Abort(err error) { panic(stop{err}) }

// Fail ends the execution with a Failure at the current place, which is about some values.
func (m *Machine) Fail(message string, about ...Value) { m.FailWithout("", message, about...) }

// FailWithout is Fail for an action that works with some behaviour.
func (m *Machine) FailWithout(lacks Behaviour, message string, about ...Value) {
	if m.eager {
		lacks = ShortCircuit
	}
	from := derive(about)
	if m.tree != nil && m.tree.File == 0 {
		from = derive([]Value{from, m.text})
		if m.text.Origin&srcmap.Supplied != 0 { // the message may quote the text
			message = "the text for tpl cannot be executed"
		}
	}
	m.Abort(&Failure{At: m.place(), Message: message, Lacks: lacks, Origin: from.Origin, Name: from.Name})
}

func (m *Machine) failf(about Value, format string, args ...any) {
	m.Fail(fmt.Sprintf(format, args...), about)
}

// Spend takes steps and bytes from the budget, and ends the execution if they are not there.
func (m *Machine) Spend(steps, bytes int) {
	m.Budget.Steps -= steps
	m.Budget.Bytes -= bytes
	switch {
	case m.Budget.Steps < 0 || steps < 0:
		m.Abort(ErrSteps)
	case m.Budget.Bytes < 0 || bytes < 0:
		m.Abort(ErrBytes)
	}
}

// withStored returns a value that is about to be used as a whole.
func (m *Machine) withStored(v Value) Value {
	if kind := reflect.ValueOf(v.Data).Kind(); m.Stored != 0 && (kind == reflect.Map || kind == reflect.Slice || kind == reflect.Pointer) {
		v.Origin |= m.Stored
	}
	return v
}

// derive returns what is known of a value that is computed from others. It is named after the last that has a name,
// which is the one that a pipeline passes on.
func derive(from []Value) Value {
	var v Value
	for _, other := range from {
		v.Origin |= other.Origin
		if other.Name != "" {
			v.Name = other.Name
		}
	}
	return v
}
