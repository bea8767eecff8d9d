package artifact

import (
	"reflect"
	"sync"
)

// Shared returns what compute makes of a set, and calls it only once for each type T. It is for work that
// several rules need, such as reading the CRDs. Give the result a type of its own, and do not change it.
func Shared[T any](s *Set, compute func(*Set) T) T {
	if s.shared == nil { // the set is still being loaded
		return compute(s)
	}
	once, _ := s.shared.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() T { return compute(s) }))
	return once.(func() T)()
}
