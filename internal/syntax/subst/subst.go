// Package subst expands ${…} as each generation of clusterctl does, and keeps positions.
//
// The first clients replace plain upper-case names with a regular expression. Later ones use
// drone/envsubst, which has operators and escapes and rejects what it cannot parse. A Dialect
// selects one of these behaviours. Package matrix holds the data on which version has which.
package subst

import (
	"slices"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// Dialect is the set of behaviours with which a client version expands ${…}.
// The zero value describes the oldest clusterctl.
type Dialect struct {
	Operators        bool // the envsubst grammar: operators, $$, and names in any case
	LiteralValues    bool // without Operators: a $ in a value is not read as a group reference
	DollarInNames    bool // without Operators: a name may hold $
	KeepsBackslashes bool // with Operators: \\ and \/ in ordinary text stay as they are
	RejectsPadding   bool // with Operators: ${ NAME } is a syntax error
	BareNames        bool // without Operators: GNU envsubst, which expands $NAME and ${NAME} in any case, and demands no value
	ClampsSubstrings bool // with Operators: an offset past the end gives nothing instead of a panic
}

// Current is the dialect of today's clusterctl.
var Current = Dialect{Operators: true, LiteralValues: true, KeepsBackslashes: true, ClampsSubstrings: true}

// Placeholder is one ${…}. Start and End are source offsets.
type Placeholder struct {
	Start, End int
	Name       string
	Operator   string // as written, such as ":=" or "##"; empty for ${NAME}
	Args       []Arg
}

// Arg is one piece of what follows an operator: text, or a nested placeholder.
type Arg struct {
	Text   string
	Nested *Placeholder
}

// GivesDefault reports whether the arguments are a default for an unset or empty variable.
// Unlike a shell, the client also treats :+ and :? as defaults.
func (p *Placeholder) GivesDefault() bool {
	return slices.Contains([]string{"=", ":=", ":-", ":+", ":?"}, p.Operator)
}

// SyntaxError is a ${ that the dialect cannot parse. One of them fails the whole file.
type SyntaxError struct {
	Start, End int
	Reason     string
}

// Variable is a name that the client lists as an input of the template. Its first use decides whether it is required.
type Variable struct {
	Name     string
	Required bool
	Uses     []*Placeholder
}

// Template is a parsed source.
type Template struct {
	Placeholders []*Placeholder // the outermost ones, in order
	Variables    []*Variable    // in order of first use; a name used only inside an argument is not among them
	Escapes      []int          // source offsets of each $ or \ that is dropped from ordinary text
	Errors       []SyntaxError  // parsing goes on after each, taking the ${ as text
	CutAt        int            // source offset of a NUL byte at which the client stops reading, or -1

	dialect Dialect
	text    srcmap.Text // the source after the client's first pass
	pieces  []piece
	byName  map[string]*Variable
}

// piece is one part of a template: a placeholder, or a range of Template.text that is copied unchanged.
type piece struct {
	start, end  int
	placeholder *Placeholder
}

// Parse reads source. The only error is limits.ErrNesting; faults in the syntax are in Template.Errors.
func Parse(source string, dialect Dialect) (*Template, error) {
	t := &Template{dialect: dialect, CutAt: -1, byName: map[string]*Variable{}}
	if dialect.BareNames {
		t.parseBare(source)
		return t, nil
	}
	if !dialect.Operators {
		t.parsePlain(source)
		return t, nil
	}
	if err := t.parseOperators(source); err != nil {
		return nil, err
	}
	return t, nil
}

// Variable returns the listed variable of that name, or nil.
func (t *Template) Variable(name string) *Variable { return t.byName[name] }

// Missing returns the sorted names of the required variables that lookup does not know.
func (t *Template) Missing(lookup Lookup) []string {
	var missing []string
	for _, v := range t.Variables {
		if _, set := lookup(v.Name); v.Required && !set {
			missing = append(missing, v.Name)
		}
	}
	slices.Sort(missing)
	return missing
}

func (t *Template) addText(start, end int) {
	if start < end {
		t.pieces = append(t.pieces, piece{start: start, end: end})
	}
}

func (t *Template) addPlaceholder(p *Placeholder) {
	t.pieces = append(t.pieces, piece{placeholder: p})
	t.Placeholders = append(t.Placeholders, p)
	v := t.byName[p.Name]
	if v == nil {
		v = &Variable{Name: p.Name, Required: len(p.Args) == 0}
		t.byName[p.Name] = v
		t.Variables = append(t.Variables, v)
	}
	v.Uses = append(v.Uses, p)
}
