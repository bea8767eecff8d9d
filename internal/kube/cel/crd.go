package cel

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// The variables of a CRD's rule.
const (
	self    = "self"
	oldSelf = "oldSelf"
)

// Compiler checks the rules of CRDs. It compiles a rule once for each distinct type, however many CRDs repeat it.
// The zero value is ready, and it is safe for concurrent use.
type Compiler struct {
	known sync.Map // from ruleKey to func() compiledRule
}

type ruleKey struct {
	text        string
	self        uint64 // the digest of its type
	optionalOld bool
	result      *types.Type
}

type compiledRule struct {
	compiled

	usesOldSelf bool
	cost        costs // of one evaluation
}

// CheckCRD returns the problems of a CRD's rules, and the expressions that it could not judge because a stand-in
// value has a part in them or in their types.
func (c *Compiler) CheckCRD(crd *crds.CRD, source crds.Source) (problems []Problem, unchecked []*yamldoc.Node) {
	seen := map[*crds.Schema]bool{nil: true}
	for _, version := range crd.Versions {
		if seen[version.Root] || !version.Root.HasRules {
			continue
		}
		seen[version.Root] = true
		w := schemaWalk{compiler: c, source: source, table: newTypeTable()}
		w.visit(version.Root, place{copies: 1, isBounded: true})
		if !w.overBudget {
			w.checkBudget(w.costliest, "the rules of this schema together are", w.total, schemaBudget)
		}
		problems = append(problems, w.problems...)
		unchecked = append(unchecked, w.unchecked...)
	}
	return problems, unchecked
}

// schemaWalk checks the rules of one version's schema.
type schemaWalk struct {
	compiler *Compiler
	source   crds.Source
	table    *typeTable

	total       costs
	costliest   *yamldoc.Node
	highestCost uint64
	overBudget  bool // one expression is so by itself, on every server

	problems  []Problem
	unchecked []*yamldoc.Node
}

// place is what the rules of a schema need to know about the lists and maps above it.
type place struct {
	copies    uint64 // how many values of the schema an object can hold, if isBounded
	isBounded bool
	// unpaired is set below a list or a map whose old and new items the server cannot pair up.
	unpaired bool
	inMap    bool // below additionalProperties, where the server does not look at defaults
}

func (w *schemaWalk) visit(s *crds.Schema, at place) {
	for _, entry := range s.Rules() {
		w.rule(s, entry, at)
	}
	below := at
	if keyword := countKeyword(s); keyword != "" {
		most, found := s.Limit(keyword)
		below.copies = costs{at.copies}.times(uint64(max(most, 0)))[0]
		below.isBounded = at.isBounded && found
	}
	below.unpaired = at.unpaired || s.Type == "array" && s.ListType() != "map"
	for child := range s.Children() {
		if child.HasRules {
			below.inMap = at.inMap || child == s.Values
			w.visit(child, below)
		}
	}
	if s.Default() != nil && !at.inMap {
		w.checkDefault(s)
	}
}

// checkDefault runs the rules on a default. The server takes it as both the old and the new value,
// and does not fill in the defaults of its fields.
func (w *schemaWalk) checkDefault(s *crds.Schema) {
	e := evaluation{unknown: w.source.HasDummyValue}
	v := value{schema: s, node: s.Default()}
	e.visit(v, v, v.node, nil)
	for _, violation := range e.violations {
		if !w.source.HasDummyValue(violation.Rule) {
			w.problems = append(w.problems, Problem{
				At: violation.Node, Cause: BadDefault, ReadBy: crds.ChecksRules, Fix: "correct the default, or the rule",
				Message: "the default fails the rule " + w.source.Show(violation.Rule),
			})
		}
	}
}

// countKeyword returns the keyword that bounds the number of a list's or a map's elements, and "" for other schemas.
func countKeyword(s *crds.Schema) string {
	switch {
	case s.Type == "array":
		return "maxItems"
	case s.Type == "object" && s.Node.Get("additionalProperties") != nil:
		return "maxProperties"
	}
	return ""
}

func (w *schemaWalk) report(at *yamldoc.Node, readBy, message, fix string) {
	w.problems = append(w.problems, Problem{At: at, ReadBy: readBy, Message: message, Fix: fix})
}

func (w *schemaWalk) rule(s *crds.Schema, entry *yamldoc.Node, at place) {
	rule := entry.Get("rule")
	if rule.Type() != yamldoc.String || strings.TrimSpace(rule.Value) == "" {
		return // other checks report it
	}
	t := w.table.of(s)
	if w.source.HasDummyValue(rule) {
		w.unchecked = append(w.unchecked, rule)
		return
	}
	if t == nil {
		if s.Type == "" && s.KeepsUnknown {
			w.report(rule, crds.ChecksRules, "the field has no type, so CEL cannot see its value", "give the field a type, or remove the rule")
		}
		return
	}
	flag := entry.Get("optionalOldSelf")
	optionalOld, _ := flag.Bool()
	result := w.expression(s, rule, ruleKey{rule.Value, t.digest, optionalOld, types.BoolType}, crds.ChecksRules)
	if result.ast == nil {
		return
	}
	copies := at.copies
	if !at.isBounded {
		copies = uint64(requestSize / (t.minJSON + 1))
	}
	w.charge(rule, result.cost.times(copies), crds.ChecksRules)
	switch {
	case result.usesOldSelf && at.unpaired:
		w.report(rule, crds.ChecksRules, "oldSelf cannot be used inside a list whose old and new items cannot be paired",
			"give the list x-kubernetes-list-type: map and its keys, or move the rule up to the list")
	case !result.usesOldSelf && flag.Type() == yamldoc.Boolean:
		w.report(flag, crds.ChecksOptionalOldSelf, "optionalOldSelf is set, and the rule does not use oldSelf", "remove optionalOldSelf")
	case optionalOld:
		w.withoutOptionalOld(t, rule)
	}
	if message := entry.Get("messageExpression"); strings.TrimSpace(message.Text()) != "" && !w.source.HasDummyValue(message) {
		result := w.expression(s, message, ruleKey{message.Value, t.digest, optionalOld, types.StringType}, crds.ChecksMessageExpressions)
		w.charge(message, result.cost, crds.ChecksMessageExpressions)
	}
}

// withoutOptionalOld compiles a rule as the servers do that drop optionalOldSelf.
func (w *schemaWalk) withoutOptionalOld(t *valueType, rule *yamldoc.Node) {
	if w.compiler.compile(w.table, t, ruleKey{rule.Value, t.digest, false, types.BoolType}).ast == nil {
		w.problems = append(w.problems, Problem{
			At: rule, Cause: Newer, Message: "optionalOldSelf", ReadBy: crds.ChecksRules, AcceptedBy: crds.ChecksOptionalOldSelf,
			Fix: "move the rule up to the parent, and test for the field with has(oldSelf.NAME)",
		})
	}
}

func (w *schemaWalk) expression(s *crds.Schema, n *yamldoc.Node, key ruleKey, readBy string) compiledRule {
	result := w.compiler.compile(w.table, w.table.of(s), key)
	if result.ast == nil && crds.HoldsDummy(w.source, s.Node) {
		w.unchecked = append(w.unchecked, n)
		return result
	}
	w.problems = append(w.problems, result.placed(n, readBy)...)
	return result
}

func (c *Compiler) compile(table *typeTable, t *valueType, key ruleKey) compiledRule {
	once, _ := c.known.LoadOrStore(key, sync.OnceValue(func() compiledRule {
		variables := map[string]*types.Type{self: t.cel, oldSelf: t.cel}
		if key.optionalOld {
			variables[oldSelf] = types.NewOptionalType(t.cel)
		}
		env := environment(provider{table: table}, variables)
		result := compiledRule{compiled: compile(env, table, key.text, key.result)}
		if result.ast != nil {
			result.usesOldSelf = usesVariable(result.ast, oldSelf)
			result.cost = estimate(env, result.ast, t)
		}
		return result
	}))
	return once.(func() compiledRule)()
}

func estimate(env *celgo.Env, expression *celgo.Ast, self *valueType) (all costs) {
	for model := range modelCount {
		// The only error is a bad option, and there are none.
		cost, _ := env.EstimateCost(expression, estimator{self, model})
		all[model] = cost.Max
	}
	return all
}

func (w *schemaWalk) charge(n *yamldoc.Node, cost costs, readBy string) {
	w.total = w.total.plus(cost)
	if w.costliest == nil || cost[withoutEnumLength] > w.highestCost {
		w.costliest = n
		w.highestCost = cost[withoutEnumLength]
	}
	before := len(w.problems)
	w.checkBudget(n, "the expression is", cost, expressionBudget)
	if len(w.problems) > before {
		w.problems[before].ReadBy = readBy
		w.overBudget = w.overBudget || cost[newestModel] > expressionBudget
	}
}

func (w *schemaWalk) checkBudget(at *yamldoc.Node, subject string, cost costs, budget uint64) {
	problem := Problem{
		At: at, Cause: TooCostly, ReadBy: crds.ChecksRules,
		Fix: "add or lower maxItems, maxProperties and maxLength on what the rule reads, and on the lists and maps above it",
	}
	var worst uint64
	switch {
	case cost[newestModel] > budget:
		worst = cost[newestModel]
	case cost[withoutIntOrStringLength] > budget:
		worst = cost[withoutIntOrStringLength]
		problem.AcceptedBy = boundsIntOrString
		problem.Fix = "simplify the rule: these versions ignore the maxLength of an int-or-string when they estimate its cost"
	case cost[withoutCheapEquality] > budget:
		worst = cost[withoutCheapEquality]
		problem.AcceptedBy = cheapEquality
		problem.Fix = "compare with compareTo or containsIP: these versions take == on a quantity, an address or a URL to have no bound"
	case cost[withoutEnumLength] > budget:
		worst = cost[withoutEnumLength]
		problem.AcceptedBy = boundsByEnum
		problem.Fix = "add maxLength to the enum strings that the rule reads"
	default:
		return
	}
	// Older servers count a little differently, so near the budget only the current ones are certain.
	lowest := worst
	if problem.AcceptedBy == "" {
		lowest = cost[withFreeCalls]
	}
	if lowest <= 2*budget {
		problem.CertainWith = currentCallCosts
	}
	factor := "more than 100"
	if worst/budget < 100 {
		factor = strconv.FormatFloat(math.Ceil(float64(worst)/float64(budget)*10)/10, 'f', -1, 64)
	}
	problem.Message = fmt.Sprintf("%s estimated at %s times the cost budget", subject, factor)
	w.problems = append(w.problems, problem)
}
