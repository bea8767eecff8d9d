package tmplexec

import (
	"iter"
	"math/bits"
	"reflect"
)

// MostVersions is how many versions an Axis can hold.
const MostVersions = 256

// Mask is a set of versions, by their numbers. The zero value is empty.
type Mask [MostVersions / 64]uint64

// With returns the set with one more version.
func (m Mask) With(version int) Mask {
	m[version/64] |= 1 << (version % 64)
	return m
}

// Has reports whether a version is in the set.
func (m Mask) Has(version int) bool { return m[version/64]>>(version%64)&1 == 1 }

// IsEmpty reports whether the set has no version.
func (m Mask) IsEmpty() bool { return m == Mask{} }

// Intersect returns the versions that are in both sets.
func (m Mask) Intersect(other Mask) Mask {
	for i := range m {
		m[i] &= other[i]
	}
	return m
}

// Union returns the versions that are in either set.
func (m Mask) Union(other Mask) Mask {
	for i := range m {
		m[i] |= other[i]
	}
	return m
}

// Minus returns the versions that are not in the other set.
func (m Mask) Minus(other Mask) Mask {
	for i := range m {
		m[i] &^= other[i]
	}
	return m
}

// All yields the versions in rising order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Last returns the highest version, or -1.
func (m Mask) Last() int {
	for i := len(m) - 1; i >= 0; i-- {
		if m[i] != 0 {
			return i*64 + bits.Len64(m[i]) - 1
		}
	}
	return -1
}

// Axis is the versions of one program. An execution is for Current, and holds for all of Alike.
type Axis struct {
	Current int
	Alike   Mask // the versions that have so far given the same answers as Current
}

// Ask reports whether the current version is in a set, and takes the versions with the other answer out of Alike.
func (a *Axis) Ask(versions Mask) bool {
	if versions.Has(a.Current) {
		a.Alike = a.Alike.Intersect(versions)
		return true
	}
	a.Alike = a.Alike.Minus(versions)
	return false
}

// Varying returns a value that differs by version. byVersion needs entries only for the versions in Alike.
func (a *Axis) Varying(byVersion []any) Value {
	return Value{Data: byVersion[a.Current], varying: &varying{a, byVersion}}
}

type varying struct {
	axis      *Axis
	byVersion []any
}

// agreeOn returns an answer about the current version's data, and keeps only the versions that give the same.
func (v *varying) agreeOn(answer func(data any) any) any {
	current := answer(v.byVersion[v.axis.Current])
	var same Mask
	for version := range v.axis.Alike.All() {
		if version == v.axis.Current || sameData(answer(v.byVersion[version]), current) {
			same = same.With(version)
		}
	}
	v.axis.Alike = v.axis.Alike.Intersect(same)
	return current
}

func sameData(a, b any) bool {
	switch a.(type) {
	case string, bool, int, int64, nil:
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

// Settle returns the value of the current version, and keeps only the versions that have the same.
func (v Value) Settle() Value {
	if v.varying != nil {
		v.varying.agreeOn(func(data any) any { return data })
		v.varying = nil
	}
	return v
}

// lift computes a function of values that may differ by version. Versions part ways only if it fails for some,
// or if it gives a boolean, which is there to be tested.
func lift(args []Value, compute func(data []any) (any, error)) (Value, error) {
	var axis *Axis
	data := make([]any, len(args))
	for i, arg := range args {
		switch {
		case arg.varying == nil:
		case axis == nil || axis == arg.varying.axis:
			axis = arg.varying.axis
		default:
			args[i] = arg.Settle()
		}
		data[i] = arg.Data
	}
	result, err := compute(data)
	if axis == nil {
		return Value{Data: result}, err
	}
	byVersion := make([]any, axis.Alike.Last()+1)
	var same Mask
	for version := range axis.Alike.All() {
		for i, arg := range args {
			if arg.varying != nil {
				data[i] = arg.varying.byVersion[version]
			}
		}
		other, otherErr := compute(data)
		if (otherErr == nil) == (err == nil) && (err != nil || reflect.TypeOf(other) == reflect.TypeOf(result)) {
			byVersion[version] = other
			same = same.With(version)
		}
	}
	axis.Alike = axis.Alike.Intersect(same)
	if err != nil {
		return Value{}, err
	}
	v := axis.Varying(byVersion)
	if kind := reflect.ValueOf(result).Kind(); kind == reflect.Bool || kind == reflect.Invalid || isContainer(result) {
		return v.Settle(), nil
	}
	return v, nil
}

// isContainer reports whether a template could change the data in place, or take it apart.
func isContainer(data any) bool {
	switch data.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}
