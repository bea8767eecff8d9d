package cel

import (
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/types"

	"github.com/compatctl/compatctl/internal/kube/crds"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// checksMatchConditions is the capability of the servers that keep a webhook's matchConditions.
const checksMatchConditions = "cel.checks-webhook-conditions"

// IsAdmission reports whether an API version is one of those that CheckAdmission is for.
func IsAdmission(apiVersion string) bool {
	return strings.HasPrefix(apiVersion, "admissionregistration.k8s.io/")
}

// CheckAdmission returns the problems of the expressions in an admission policy or a webhook configuration, and
// the expressions that a stand-in value has a part in. It returns nothing for an object of another kind.
func CheckAdmission(object *yamldoc.Node, source crds.Source) (problems []Problem, unchecked []*yamldoc.Node) {
	a := &admission{source: source, table: newTypeTable()}
	switch object.Text("kind") {
	case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration":
		a.readBy = checksMatchConditions
		for _, webhook := range object.Get("webhooks").Items() {
			a.matchConditions(webhook)
		}
	case "ValidatingAdmissionPolicy", "MutatingAdmissionPolicy":
		a.policy(object.Get("spec"))
	}
	return a.problems, a.unchecked
}

// admission checks the expressions of one object.
type admission struct {
	source    crds.Source
	table     *typeTable
	readBy    string
	hasParams bool
	variables *valueType // those that are defined so far; nil where there can be none

	request, namespace *types.Type // made on first use

	problems  []Problem
	unchecked []*yamldoc.Node
}

// scope says what an expression can use besides the request and the objects.
type scope struct{ authorizer, patches bool }

func (a *admission) matchConditions(parent *yamldoc.Node) {
	for _, condition := range parent.Get("matchConditions").Items() {
		a.check(condition.Get("expression"), scope{authorizer: true}, types.BoolType)
	}
}

func (a *admission) policy(spec *yamldoc.Node) {
	a.hasParams = spec.Get("paramKind").Type() != yamldoc.Null
	a.matchConditions(spec) // they run before the variables exist
	if list := spec.Get("variables"); list.Len() > 0 {
		a.variables = a.table.object(map[string]*valueType{})
	}
	for _, variable := range spec.Get("variables").Items() {
		t := a.check(variable.Get("expression"), scope{authorizer: true})
		a.variables.fields[variable.Text("name")] = &valueType{cel: asVariable(t)}
	}
	for _, validation := range spec.Get("validations").Items() {
		a.check(validation.Get("expression"), scope{authorizer: true}, types.BoolType)
		a.check(validation.Get("messageExpression"), scope{}, types.StringType)
	}
	for _, annotation := range spec.Get("auditAnnotations").Items() {
		a.check(annotation.Get("valueExpression"), scope{authorizer: true}, types.StringType, types.NullType)
	}
	mutating := scope{authorizer: true, patches: true}
	for _, mutation := range spec.Get("mutations").Items() {
		a.check(mutation.Get("applyConfiguration", "expression"), mutating, types.NewObjectType("Object"))
		a.check(mutation.Get("jsonPatch", "expression"), mutating, types.NewListType(types.NewObjectType("JSONPatch")))
	}
}

// asVariable returns the type that a server gives a variable whose expression has the type t, which may be nil.
func asVariable(t *types.Type) *types.Type {
	switch t.Kind() {
	case types.ListKind:
		return types.NewListType(asVariable(t.Parameters()[0]))
	case types.MapKind:
		return types.NewMapType(asVariable(t.Parameters()[0]), asVariable(t.Parameters()[1]))
	case types.UnspecifiedKind, types.StructKind, types.OpaqueKind, types.TypeKind, types.TypeParamKind:
		return types.DynType
	default:
		return t
	}
}

// check compiles an expression, and returns its type. That is nil if it is absent or does not compile.
func (a *admission) check(n *yamldoc.Node, in scope, results ...*types.Type) *types.Type {
	if n.Type() != yamldoc.String || strings.TrimSpace(n.Value) == "" {
		return nil
	}
	if a.source.HasDummyValue(n) {
		a.unchecked = append(a.unchecked, n)
		return nil
	}
	result := compile(environment(provider{table: a.table, patches: in.patches}, a.declared(in)), a.table, n.Value, results...)
	if result.ast == nil && len(a.unchecked) > 0 && strings.Contains(n.Value, "variables.") {
		a.unchecked = append(a.unchecked, n) // the type of a variable may be unknown
		return nil
	}
	a.problems = append(a.problems, result.placed(n, a.readBy)...)
	if result.ast == nil {
		return nil
	}
	return result.ast.OutputType()
}

func (a *admission) declared(in scope) map[string]*types.Type {
	if a.request == nil {
		a.request = a.table.fromFields(requestFields).cel
		a.namespace = a.table.fromFields(namespaceFields).cel
	}
	declared := map[string]*types.Type{"object": types.DynType, "oldObject": types.DynType, "request": a.request, "namespaceObject": a.namespace}
	if a.hasParams {
		declared["params"] = types.DynType
	}
	if a.variables != nil {
		declared["variables"] = a.variables.cel
	}
	if in.authorizer {
		declared["authorizer"] = theLibrary().types["kubernetes.authorization.Authorizer"]
		declared["authorizer.requestResource"] = theLibrary().types["kubernetes.authorization.ResourceCheck"]
	}
	return declared
}

// The fields of the variables request and namespaceObject. Objects with the same fields have the same type.
var (
	groupVersionKind     = fields{"group": str, "version": str, "kind": str}
	groupVersionResource = fields{"group": str, "version": str, "resource": str}

	requestFields = fields{
		"kind": groupVersionKind, "resource": groupVersionResource, "subResource": str,
		"requestKind": groupVersionKind, "requestResource": groupVersionResource, "requestSubResource": str,
		"name": str, "namespace": str, "operation": str, "dryRun": types.BoolType, "options": types.DynType,
		"userInfo": fields{"username": str, "uid": str, "groups": stringList, "extra": types.NewMapType(str, stringList)},
	}
	namespaceFields = fields{
		"metadata": fields{
			"name": str, "generateName": str, "namespace": str, "UID": str, "resourceVersion": str, "finalizers": stringList,
			"labels": types.NewMapType(str, str), "annotations": types.NewMapType(str, str),
			"creationTimestamp": types.TimestampType, "deletionTimestamp": types.TimestampType,
			"deletionGracePeriodSeconds": types.IntType, "generation": types.IntType,
		},
		"spec": fields{"finalizers": stringList},
		"status": fields{
			"phase":      str,
			"conditions": listOf{"type": str, "status": str, "reason": str, "message": str, "lastTransitionTime": types.TimestampType},
		},
	}

	str        = types.StringType
	stringList = types.NewListType(str)
)

// fields describes an object, and listOf a list of objects. Each value is one of the two, or a *types.Type.
type (
	fields map[string]any
	listOf map[string]any
)

func (table *typeTable) fromFields(described fields) *valueType {
	own := map[string]*valueType{}
	for name, description := range described {
		switch d := description.(type) {
		case fields:
			own[name] = table.fromFields(d)
		case listOf:
			own[name] = &valueType{cel: types.NewListType(table.fromFields(fields(d)).cel)}
		case *types.Type:
			own[name] = &valueType{cel: d}
		}
	}
	name := objectPrefix + strconv.FormatUint(maphash.String(digestSeed, strings.Join(slices.Sorted(maps.Keys(own)), " ")), 10)
	table.objects[name] = &valueType{cel: types.NewObjectType(name), fields: own}
	return table.objects[name]
}
