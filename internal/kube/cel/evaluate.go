package cel

import (
	"maps"
	"slices"
	"strings"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"

	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Violation is a rule of a CRD that a value fails.
type Violation struct {
	Node    *yamldoc.Node // in the new object: the value, or the nearest one that is written if it is a default
	Path    *crds.Path    // of the value
	Rule    *yamldoc.Node // in the CRD
	Message *yamldoc.Node // in the CRD; nil if the rule has none
}

// Unknown reports whether a scalar is made up in place of a value that is not known. A rule whose result may
// depend on such a value is passed over.
type Unknown func(*yamldoc.Node) bool

// Transitions returns the rules with oldSelf that refuse the update of a custom resource from old to updated.
// It applies the schema's defaults to both, and ignores their status. unknown is asked about nodes of both objects.
func Transitions(root *crds.Schema, old, updated *yamldoc.Node, unknown Unknown) []Violation {
	e := evaluation{unknown: unknown, onlyTransitions: true, appliesDefaults: true, ignoresStatus: true}
	e.visit(value{root, updated, false}, value{root, old, false}, updated, nil)
	return e.violations
}

// Validate returns the rules that refuse the creation of a custom resource. It also counts the rules that it could not
// evaluate because they call one of the functions of which this package has only the declaration.
func Validate(version *crds.SchemaVersion, resource *yamldoc.Node, unknown Unknown) (violations []Violation, skipped int) {
	e := evaluation{unknown: unknown, appliesDefaults: true, ignoresStatus: version.HasStatus}
	e.visit(value{version.Root, resource, false}, value{}, resource, nil)
	return e.violations, e.skipped
}

// evaluation runs the rules of a schema on one value.
type evaluation struct {
	unknown         Unknown
	onlyTransitions bool
	appliesDefaults bool
	ignoresStatus   bool

	isUnsure   bool // the rule that is running has read something unknown
	violations []Violation
	skipped    int
}

// visit runs the rules at and below a value. old has no node if there is nothing to compare with.
func (e *evaluation) visit(v, old value, written *yamldoc.Node, path *crds.Path) {
	if v.schema == nil || !v.schema.HasRules || v.node.Type() == yamldoc.Null {
		return
	}
	if !v.isDefault {
		written = v.node
	}
	for _, entry := range v.schema.Rules() {
		if e.fails(entry, v, old) {
			e.violations = append(e.violations, Violation{written, path, entry.Get("rule"), entry.Get("message")})
		}
	}
	if v.node.Kind == yamldoc.Sequence {
		e.visitItems(v, old, written, path)
		return
	}
	oldFields := e.fields(old)
	fields := e.fields(v)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if path != nil || name != "status" || !e.ignoresStatus {
			key, _ := v.node.Entry(name)
			if key == nil {
				key = fields[name].schema.Key
			}
			e.visit(fields[name], oldFields[name], written, path.Field(key))
		}
	}
}

func (e *evaluation) visitItems(v, old value, written *yamldoc.Node, path *crds.Path) {
	identity := func(item value) string {
		text, keys := v.schema.Identity(item.node)
		if v.schema.ListType() != "map" || slices.ContainsFunc(keys, e.unknown) {
			return ""
		}
		return text
	}
	oldItems := map[string]value{}
	for _, item := range old.items() {
		oldItems[identity(item)] = item
	}
	delete(oldItems, "")
	for i, item := range v.items() {
		if e.onlyTransitions && identity(item) == "" && v.schema.ListType() == "map" {
			continue // it may or may not be one of the old items
		}
		e.visit(item, oldItems[identity(item)], written, path.Item(i))
	}
}

// fails reports whether a rule is certain to be false.
func (e *evaluation) fails(entry *yamldoc.Node, v, old value) bool {
	text := entry.Text("rule")
	if e.onlyTransitions && !strings.Contains(text, oldSelf) {
		return false
	}
	p := programFor(text)
	optionalOld, _ := entry.Get("optionalOldSelf").Bool()
	hasOld := old.node.Type() != yamldoc.Null
	if p.Program == nil || e.onlyTransitions && !p.usesOldSelf || p.usesOldSelf && !hasOld && !optionalOld {
		return false
	}
	e.isUnsure = false
	variables := map[string]any{self: e.NativeToValue(v)}
	switch {
	case !p.usesOldSelf:
	case !optionalOld:
		variables[oldSelf] = e.NativeToValue(old)
	case hasOld:
		variables[oldSelf] = types.OptionalOf(e.NativeToValue(old))
	default:
		variables[oldSelf] = types.OptionalNone
	}
	result, _, err := p.Eval(variables)
	if err != nil && p.callsUnimplemented && !e.isUnsure {
		e.skipped++
	}
	return err == nil && result == types.False && !e.isUnsure
}

// program is a rule that is ready to run. Program is nil if the rule does not parse.
type program struct {
	celgo.Program

	usesOldSelf        bool
	callsUnimplemented bool
}

// programs holds each rule that was run, by its text. A rule runs without its types, so the text is all that matters.
var programs sync.Map

func programFor(text string) program {
	// evaluationBudget is a server's limit for one run of one rule.
	const evaluationBudget = 1_000_000
	if known, found := programs.Load(text); found {
		return known.(program)
	}
	var p program
	l := theLibrary()
	if parsed, issues := l.env.Parse(text); issues.Err() == nil {
		p.Program, _ = l.env.Program(parsed, celgo.CostLimit(evaluationBudget)) // CheckCRD reports what does not compile
		p.usesOldSelf = usesVariable(parsed, oldSelf)
		calls := ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.CallKind))
		p.callsUnimplemented = slices.ContainsFunc(calls, func(call ast.NavigableExpr) bool { return l.unimplemented[call.AsCall().FunctionName()] })
	}
	programs.Store(text, p)
	return p
}
