package cidr

import "net/netip"

// Index holds blocks with their owners. Two blocks overlap only if one holds the other,
// so a look-up costs one step for each bit, however many blocks there are.
type Index[T any] struct {
	exact  map[netip.Prefix]T
	around map[netip.Prefix]T // every block that holds one of exact
	full   map[search]bool    // searches that have failed, and so always will
}

type search struct {
	pool   netip.Prefix
	length int
}

// NewIndex returns an empty index.
func NewIndex[T any]() *Index[T] {
	return &Index[T]{map[netip.Prefix]T{}, map[netip.Prefix]T{}, map[search]bool{}}
}

// Add records a block. Of equal blocks the first keeps its place.
func (x *Index[T]) Add(block netip.Prefix, owner T) {
	if _, known := x.exact[block]; !known {
		x.exact[block] = owner
	}
	for length := block.Bits(); length >= 0; length-- {
		if _, known := x.around[widen(block, length)]; known {
			return
		}
		x.around[widen(block, length)] = owner
	}
}

// Overlap returns the owner of a block that overlaps this one.
func (x *Index[T]) Overlap(block netip.Prefix) (owner T, found bool) {
	owner, found = x.around[block]
	for length := block.Bits() - 1; length >= 0 && !found; length-- {
		owner, found = x.exact[widen(block, length)]
	}
	return owner, found
}

// Free returns the lowest block of that length, in the first pool that has one, which overlaps nothing.
func (x *Index[T]) Free(pools []netip.Prefix, length int) (netip.Prefix, bool) {
	for _, pool := range pools {
		if length < pool.Bits() || length > pool.Addr().BitLen() || x.full[search{pool, length}] {
			continue
		}
		if !x.covers(pool) {
			if _, holdsSome := x.around[pool]; !holdsSome {
				return netip.PrefixFrom(pool.Addr(), length), true
			}
			if free, found := x.Free(Split(pool, 1), length); found {
				return free, true
			}
		}
		x.full[search{pool, length}] = true
	}
	return netip.Prefix{}, false
}

// covers reports whether one block of the index holds all of this one.
func (x *Index[T]) covers(block netip.Prefix) bool {
	for length := block.Bits(); length >= 0; length-- {
		if _, found := x.exact[widen(block, length)]; found {
			return true
		}
	}
	return false
}

func widen(block netip.Prefix, length int) netip.Prefix {
	return netip.PrefixFrom(block.Addr(), length).Masked()
}
