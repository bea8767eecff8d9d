package tmplexec

import (
	"cmp"
	"fmt"
	"reflect"
)

// class is a group of types that can be compared with each other.
type class uint8

const (
	otherClass class = iota
	boolClass
	integerClass
	floatClass
	complexClass
	stringClass
)

func classOf(r reflect.Value) class {
	switch {
	case r.Kind() == reflect.String:
		return stringClass
	case r.Kind() == reflect.Bool:
		return boolClass
	case r.CanInt() || r.CanUint():
		return integerClass
	case r.CanFloat():
		return floatClass
	case r.CanComplex():
		return complexClass
	}
	return otherClass
}

// mismatch is a pair of operands that cannot be compared.
type mismatch struct {
	a, b  any
	lacks Behaviour
}

func (e *mismatch) Error() string {
	if e.a == nil {
		return fmt.Sprintf("cannot compare a value that is not set with %s", typeName(e.b))
	}
	return fmt.Sprintf("cannot compare %s with %s", typeName(e.a), typeName(e.b))
}

func comparison(name string) func(*Machine, []Value) Value {
	return func(m *Machine, args []Value) Value {
		if len(args) < 2 {
			m.Fail("eq takes at least two arguments")
		}
		var failed *mismatch
		v, err := lift(args, func(data []any) (any, error) {
			result, why := m.compare(name, data)
			if why != nil {
				failed = cmp.Or(failed, why)
				return nil, why
			}
			return result, nil
		})
		if err != nil {
			m.FailWithout(failed.lacks, name+" "+failed.Error(), args...)
		}
		v.Name = derive(args).Name
		return v
	}
}

func (m *Machine) compare(name string, data []any) (bool, *mismatch) {
	if name == "eq" || name == "ne" {
		for _, other := range data[1:] {
			if equal, why := m.equal(data[0], other); equal || why != nil {
				return name == "eq", why
			}
		}
		return name == "ne", nil
	}
	a, b := reflect.ValueOf(data[0]), reflect.ValueOf(data[1])
	var less, equal bool
	switch class := classOf(a); {
	case class != classOf(b), class == otherClass, class == boolClass, class == complexClass:
		return false, &mismatch{a: data[0], b: data[1]}
	case class == floatClass:
		less, equal = a.Float() < b.Float(), a.Float() == b.Float()
	case class == stringClass:
		less, equal = a.String() < b.String(), a.String() == b.String()
	default:
		order := compareIntegers(a, b)
		less, equal = order < 0, order == 0
	}
	switch name {
	case "lt":
		return less, nil
	case "le":
		return less || equal, nil
	case "gt":
		return !less && !equal, nil
	}
	return !less, nil
}

func compareIntegers(a, b reflect.Value) int {
	switch {
	case a.CanInt() && b.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanInt():
		return -compareIntegers(b, a)
	case b.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case b.Int() < 0:
		return 1
	}
	return cmp.Compare(a.Uint(), uint64(b.Int()))
}

func (m *Machine) equal(first, second any) (bool, *mismatch) {
	a, b := reflect.ValueOf(first), reflect.ValueOf(second)
	class := classOf(a)
	if class == otherClass || classOf(b) == otherClass {
		return m.equalOthers(first, second)
	}
	switch {
	case class != classOf(b):
		return false, &mismatch{a: first, b: second}
	case class == stringClass:
		return a.String() == b.String(), nil
	case class == boolClass:
		return a.Bool() == b.Bool(), nil
	case class == floatClass:
		return a.Float() == b.Float(), nil
	case class == complexClass:
		return a.Complex() == b.Complex(), nil
	}
	return compareIntegers(a, b) == 0, nil
}

// equalOthers compares operands of which one at least is nil, a map, a list or an object.
func (m *Machine) equalOthers(first, second any) (bool, *mismatch) {
	a, b := reflect.ValueOf(first), reflect.ValueOf(second)
	isNil := func(r reflect.Value) bool {
		return !r.IsValid() || (r.Kind() == reflect.Map || r.Kind() == reflect.Slice || r.Kind() == reflect.Pointer) && r.IsNil()
	}
	var needs Behaviour
	switch bothSet := a.IsValid() && b.IsValid(); {
	case bothSet && a.Kind() != b.Kind(), bothSet && !isNil(a) && !isNil(b) && !b.Type().Comparable():
		return false, &mismatch{a: first, b: second}
	case a.IsValid() && !a.Type().Comparable():
		needs = CompareMapsNil
	case classOf(a) != classOf(b), b.IsValid() && !b.Type().Comparable():
		needs = CompareNil
	default:
		needs = CompareAny
	}
	switch {
	case !m.Host.Has(needs):
		return false, &mismatch{first, second, needs}
	case isNil(a) || isNil(b):
		return isNil(a) == isNil(b), nil
	case !a.Comparable() || !b.Comparable():
		return false, &mismatch{a: first, b: second}
	}
	return first == second, nil
}
