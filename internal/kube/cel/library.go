// Package cel compiles and evaluates CEL expressions as an API server does, in CRDs and in admission configuration.
//
// It links cel-go and none of Kubernetes' own CEL packages, whose initialisation would slow down every run.
// What those packages declare is in library.txt, with the versions that have each declaration. An expression is
// compiled once, with every declaration, and the ones that it uses say which versions accept it.
package cel

//go:generate go -C gen run . ../library.txt

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"

	"github.com/compatctl/compatctl/matrix"
)

//go:embed library.txt
var libraryText string

// library is every function and macro that some Kubernetes version has.
type library struct {
	env       *celgo.Env
	overloads map[string]overload   // by id
	macros    map[string]matrix.Set // by NAME/ARGUMENTS
	types     map[string]*types.Type
	// unimplemented holds the functions with an overload that can be compiled and not evaluated.
	unimplemented map[string]bool
	// baseline holds the versions that have CEL at all.
	baseline matrix.Set
}

type overload struct {
	function  string
	isMember  bool
	result    *types.Type
	arguments []*types.Type
	versions  matrix.Set
}

// theLibrary is built when a run meets its first expression. A test loads it, so a fault in the data cannot ship.
var theLibrary = sync.OnceValue(func() *library {
	l, err := loadLibrary()
	if err != nil {
		panic("the built-in CEL library: " + err.Error())
	}
	return l
})

func loadLibrary() (*library, error) {
	l := &library{overloads: map[string]overload{}, macros: map[string]matrix.Set{}, types: map[string]*types.Type{}}
	if err := l.read(libraryText); err != nil {
		return nil, err
	}
	// These come with implementations, so rules that use only them can be evaluated too.
	base, err := celgo.NewEnv(
		celgo.HomogeneousAggregateLiterals(), celgo.DefaultUTCTimeZone(true), celgo.CrossTypeNumericComparisons(true),
		celgo.EnableMacroCallTracking(), celgo.CostEstimatorOptions(checker.PresenceTestHasCost(false)),
		celgo.ASTValidators(celgo.ValidateDurationLiterals(), celgo.ValidateTimestampLiterals(), celgo.ValidateRegexLiterals()),
		celgo.OptionalTypes(), ext.Strings(ext.StringsVersion(2)), ext.Sets(), ext.TwoVarComprehensions(), ext.Lists(ext.ListsVersion(3)),
	)
	if err != nil {
		return nil, err
	}
	l.unimplemented = map[string]bool{}
	declared := map[string]bool{}
	for _, function := range base.Functions() {
		for _, o := range function.OverloadDecls() {
			declared[o.ID()] = true
		}
	}
	code := implementations()
	options := []celgo.EnvOption{celgo.EagerlyValidateDeclarations(true)}
	for _, id := range slices.Sorted(maps.Keys(l.overloads)) {
		if o := l.overloads[id]; !declared[id] {
			options = append(options, o.declaration(id, code[o.function]))
			l.unimplemented[o.function] = code[o.function] == nil
		}
	}
	l.env, err = base.Extend(options...)
	return l, err
}

func (o overload) declaration(id string, code function) celgo.EnvOption {
	declare := celgo.Overload
	if o.isMember {
		declare = celgo.MemberOverload
	}
	var binding []celgo.OverloadOpt
	if code != nil {
		binding = append(binding, celgo.FunctionBinding(code.bind(o.result)))
	}
	return celgo.Function(o.function, declare(id, o.arguments, o.result, binding...))
}

func (l *library) read(text string) error {
	ranges := map[string]matrix.Set{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), "\t")
		versions, known := ranges[fields[0]]
		if !known {
			if err := versions.UnmarshalText([]byte(fields[0])); err != nil {
				return err
			}
			ranges[fields[0]] = versions
			l.baseline = l.baseline.Union(versions)
		}
		switch {
		case len(fields) == 3 && fields[1] == "macro":
			l.macros[fields[2]] = versions
		case len(fields) >= 5:
			// An overload whose signature changed has a line for each form.
			o := overload{function: fields[2], isMember: fields[1] == "member", versions: versions.Union(l.overloads[fields[3]].versions)}
			o.result, _ = l.readType(strings.Fields(fields[4]))
			for _, argument := range fields[5:] {
				t, _ := l.readType(strings.Fields(argument))
				o.arguments = append(o.arguments, t)
			}
			l.overloads[fields[3]] = o
		default:
			return fmt.Errorf("malformed line %q", line)
		}
	}
	return nil
}

var simpleTypes = map[string]*types.Type{
	"bool": types.BoolType, "bytes": types.BytesType, "double": types.DoubleType, "int": types.IntType, "uint": types.UintType,
	"string": types.StringType, "dyn": types.DynType, "null_type": types.NullType, "type": types.TypeType,
	"google.protobuf.Any": types.AnyType, "google.protobuf.Duration": types.DurationType, "google.protobuf.Timestamp": types.TimestampType,
}

// readType reads one type in the generator's prefix notation, such as "map/2 string param:V", and returns the other words.
func (l *library) readType(words []string) (*types.Type, []string) {
	name, count, _ := strings.Cut(words[0], "/")
	rest := words[1:]
	number, _ := strconv.Atoi(count) // none if it is absent
	parameters := make([]*types.Type, number)
	for i := range parameters {
		parameters[i], rest = l.readType(rest)
	}
	kind, own, _ := strings.Cut(name, ":")
	switch {
	case kind == "param":
		return types.NewTypeParamType(own), rest
	case kind == "opaque" && number > 0:
		return types.NewOpaqueType(own, parameters...), rest
	case kind == "opaque":
		l.types[own] = types.NewOpaqueType(own)
		return l.types[own], rest
	case kind == "struct":
		l.types[own] = types.NewObjectType(own)
		return l.types[own], rest
	case name == "list":
		return types.NewListType(parameters[0]), rest
	case name == "map":
		return types.NewMapType(parameters[0], parameters[1]), rest
	case name == "type" && number > 0:
		return types.NewTypeTypeWithParam(parameters[0]), rest
	}
	return simpleTypes[name], rest
}
