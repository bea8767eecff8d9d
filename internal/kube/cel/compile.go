package cel

import (
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

// Cause is the kind of a Problem.
type Cause uint8

// The causes.
const (
	Invalid         Cause = iota // no server compiles the expression
	UnknownFunction              // the same, unless the function is newer than the data
	Newer                        // only some servers have what the expression uses
	TooCostly
	BadDefault // a default in the schema fails a rule
)

// Problem is a reason for which a server refuses an object with CEL in it.
type Problem struct {
	At    *yamldoc.Node
	Index int // where in At's value, in bytes
	Cause Cause
	// Message may quote the expression. For Newer it is a noun, such as "the CEL function isIP".
	Message, Fix string

	// ReadBy names the capability of the servers that keep the field, and so compile it. It is empty if all do.
	ReadBy string
	// Versions, if not empty, holds the servers that accept the expression. AcceptedBy says the same by a capability.
	Versions   matrix.Set
	AcceptedBy string
	// CertainWith, if set, names the capability of the servers that surely refuse. The others probably do.
	CertainWith string
}

// keywordFields is the capability of the servers that take a reserved word as a field's name without escaping.
const keywordFields = "cel.keyword-fields"

// checksFormatStrings is the capability of the servers that compare a constant format string with its arguments.
const checksFormatStrings = "cel.checks-format-strings"

// isAboutFormatString recognises the errors of that comparison.
func isAboutFormatString(message string) bool {
	return strings.Contains(message, "string.format") || strings.Contains(message, "formatting") || strings.HasPrefix(message, "index ")
}

// compiled is the result of compiling one expression.
type compiled struct {
	ast      *celgo.Ast // nil if it does not compile
	problems []Problem  // without At and ReadBy
}

// environment returns the library with variables and object types. Building one takes as long as compiling an expression.
func environment(p provider, variables map[string]*types.Type) *celgo.Env {
	base := theLibrary().env
	p.Provider = base.CELTypeProvider()
	options := []celgo.EnvOption{celgo.CustomTypeProvider(p)}
	for name, t := range variables {
		options = append(options, celgo.Variable(name, t))
	}
	env, err := base.Extend(options...)
	if err != nil {
		panic("declaring CEL variables: " + err.Error()) // their names are fixed in this package
	}
	return env
}

// compile parses and checks an expression, whose type must be one of results unless there are none.
func compile(env *celgo.Env, table *typeTable, text string, results ...*types.Type) compiled {
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return compiled{problems: []Problem{describe(text, nil, table, issues)}}
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return compiled{problems: []Problem{describe(text, parsed, table, issues)}}
	}
	if len(results) > 0 && !slices.ContainsFunc(results, checked.OutputType().IsExactType) {
		problem := Problem{
			Message: fmt.Sprintf("its type is %s, and must be %s", plainTypes(celgo.FormatCELType(checked.OutputType())), celgo.FormatCELType(results[0])),
			Fix:     "make the expression return that type",
		}
		if checked.OutputType().Kind() == types.DynKind && len(results[0].Parameters()) == 0 && results[0].Kind() != types.StructKind {
			problem.Fix = fmt.Sprintf("convert the result with %s(…)", results[0])
		}
		return compiled{problems: []Problem{problem}}
	}
	if problem, found := badCall(env, text, checked.NativeRep()); found {
		return compiled{problems: []Problem{problem}}
	}
	return compiled{checked, versionedUses(text, checked.NativeRep(), table)}
}

// badCall finds what a server refuses after the type check: a constant argument that it cannot prepare,
// or a function that only mutations have.
func badCall(env *celgo.Env, text string, checked *ast.AST) (Problem, bool) {
	for _, e := range ast.MatchDescendants(ast.NavigateAST(checked), ast.KindMatcher(ast.CallKind)) {
		function := e.AsCall().FunctionName()
		start := checked.SourceInfo().GetStartLocation(e.ID())
		problem := Problem{Index: indexOf(text, start.Line(), start.Column()), Fix: "correct the expression"}
		switch {
		case strings.HasPrefix(function, "jsonpatch."):
			if _, isMutation := env.CELTypeProvider().FindStructType("JSONPatch"); !isMutation {
				problem.Message = "only a mutation has the function " + function
			}
		case function == "find" || function == "findAll":
			pattern, _ := e.AsCall().Args()[0].AsLiteral().(types.String)
			if _, err := syntax.Parse(string(pattern), syntax.Perl); err != nil {
				problem.Message = err.Error()
			}
		}
		if problem.Message != "" {
			return problem, true
		}
	}
	return Problem{}, false
}

var (
	objectName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(objectPrefix + `\d+`) })
	quotedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(undeclared reference to|undefined field) '([^']*)'`)
	})
)

func plainTypes(message string) string { return objectName().ReplaceAllString(message, "object") }

// describe turns the first of cel-go's errors into a problem. parsed is nil for a syntax error.
func describe(text string, parsed *celgo.Ast, table *typeTable, issues *celgo.Issues) Problem {
	first := issues.Errors()[0]
	message, _, _ := strings.Cut(first.Message, " expecting {")
	message = strings.TrimSuffix(message, " (in container '')")
	problem := Problem{
		Index: indexOf(text, first.Location.Line(), first.Location.Column()), Fix: "correct the expression",
		Message: plainTypes(strings.Replace(strings.Join(strings.Fields(message), " "), "Syntax error", "syntax error", 1)),
	}
	if strings.HasPrefix(message, "expected type") {
		problem.Fix = "give all items of a list or a map one type, or wrap each in dyn(…)"
	}
	if isAboutFormatString(message) {
		problem.CertainWith = checksFormatStrings
	}
	match := quotedName().FindStringSubmatch(message)
	if match == nil || parsed == nil {
		return problem
	}
	name := match[2]
	if match[1] == "undefined field" {
		var known []string
		for _, object := range table.objects {
			known = slices.AppendSeq(known, maps.Keys(object.fields))
		}
		slices.Sort(known)
		problem.Message = "the value has no field " + name
		problem.Fix = "correct the name" + suggest.Hint(name, slices.DeleteFunc(known, func(field string) bool { return field == name }))
		return problem
	}
	// The checker takes the "math" of an unknown math.abs(x) for a variable, so look at every error.
	for _, e := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.CallKind)) {
		function := e.AsCall().FunctionName()
		if slices.ContainsFunc(issues.Errors(), func(each *celgo.Error) bool { return each.ExprID == e.ID() && quotedName().MatchString(each.Message) }) {
			if target := e.AsCall().Target(); e.AsCall().IsMemberFunction() && target.Kind() == ast.IdentKind && target.AsIdent() == name {
				function = name + "." + function
			}
			problem.Cause = UnknownFunction
			problem.Message = "no Kubernetes has the function " + function + " with these arguments"
			problem.Fix = "use a function of Kubernetes' CEL libraries" + suggest.Hint(function, functionNames())
			return problem
		}
	}
	problem.Message = "there is no variable " + name + " here"
	return problem
}

func functionNames() []string {
	var names []string
	for _, o := range theLibrary().overloads {
		names = append(names, o.function)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// indexOf converts cel-go's position, whose line counts from 1 and whose column counts characters from 0, into bytes.
func indexOf(text string, line, column int) int {
	for index, r := range text {
		switch {
		case line > 1 && r == '\n':
			line--
		case line <= 1 && column <= 0:
			return index
		case line <= 1:
			column--
		}
	}
	return 0
}

// versionedUses returns what an expression uses that the first servers with CEL lack: one problem for each range of versions.
func versionedUses(text string, checked *ast.AST, table *typeTable) []Problem {
	l := theLibrary()
	var problems []Problem
	add := func(id int64, p Problem) {
		isRepeat := slices.ContainsFunc(problems, func(other Problem) bool { return other.Versions.Equal(p.Versions) })
		if isRepeat || p.AcceptedBy == "" && (p.Versions.IsEmpty() || p.Versions.Equal(l.baseline)) {
			return
		}
		start := checked.SourceInfo().GetStartLocation(id)
		p.Cause = Newer
		p.Index = indexOf(text, start.Line(), start.Column())
		problems = append(problems, p)
	}
	// Macros come first, since they expand into calls of functions that nobody wrote.
	macros := checked.SourceInfo().MacroCalls()
	for _, id := range slices.Sorted(maps.Keys(macros)) {
		call := macros[id].AsCall()
		message := fmt.Sprintf("the CEL macro %s with %d arguments", call.FunctionName(), len(call.Args()))
		add(id, Problem{Message: message, Versions: l.macros[fmt.Sprintf("%s/%d", call.FunctionName(), len(call.Args()))]})
	}
	ast.PostOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if operand, field := selection(e); slices.Contains(reservedWords, field) {
			if object := table.objects[withoutOptional(checked.GetType(operand.ID())).TypeName()]; object != nil && object.fields[field] == nil {
				add(e.ID(), Problem{Message: "the reserved word " + field + " as a field name", Fix: "write __" + field + "__", AcceptedBy: keywordFields})
			}
		}
		if e.Kind() == ast.CallKind {
			// With an argument of unknown type several overloads may fit, and a server needs only one of them.
			var versions matrix.Set
			for _, id := range checked.GetOverloadIDs(e.ID()) {
				versions = versions.Union(l.overloads[id].versions)
			}
			add(e.ID(), Problem{Message: functionPhrase(e.AsCall().FunctionName()), Versions: versions})
		}
	}))
	return problems
}

// selection returns the parts of x.field and of x.?field. The field is "" for any other expression.
func selection(e ast.Expr) (operand ast.Expr, field string) {
	switch {
	case e.Kind() == ast.SelectKind:
		return e.AsSelect().Operand(), e.AsSelect().FieldName()
	case e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.OptSelect:
		name, _ := e.AsCall().Args()[1].AsLiteral().(types.String)
		return e.AsCall().Args()[0], string(name)
	}
	return nil, ""
}

func withoutOptional(t *types.Type) *types.Type {
	if t.Kind() == types.OpaqueKind && len(t.Parameters()) == 1 {
		return t.Parameters()[0]
	}
	return t
}

func functionPhrase(name string) string {
	switch name {
	case operators.OptSelect, operators.OptIndex, operators.Index:
		return "CEL's optional syntax (.? and [?])"
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		return "CEL's comparison of an integer with a double or an unsigned integer"
	}
	return "the CEL function " + name
}

// placed returns the problems of an expression, as those of the node that holds it.
func (c compiled) placed(at *yamldoc.Node, readBy string) []Problem {
	problems := slices.Clone(c.problems)
	for i := range problems {
		problems[i].At = at
		problems[i].ReadBy = readBy
	}
	return problems
}

// usesVariable reports whether an expression names a variable.
func usesVariable(expression *celgo.Ast, name string) bool {
	found := false
	ast.PostOrderVisit(expression.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		found = found || e.Kind() == ast.IdentKind && e.AsIdent() == name
	}))
	return found
}
