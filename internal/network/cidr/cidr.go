// Package cidr does arithmetic on address blocks, IPv4 and IPv6 alike. Every prefix must be valid and masked.
package cidr

import (
	"math/bits"
	"net/netip"
	"slices"
)

// Contains reports whether all of inner lies in outer.
func Contains(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

// Within reports whether all of inner lies in one of the blocks.
func Within(blocks []netip.Prefix, inner netip.Prefix) bool {
	return slices.ContainsFunc(blocks, func(outer netip.Prefix) bool { return Contains(outer, inner) })
}

// SameFamily returns those of the blocks that are IPv4 if like is, and IPv6 if like is.
func SameFamily(blocks []netip.Prefix, like netip.Prefix) []netip.Prefix {
	return slices.DeleteFunc(slices.Clone(blocks), func(p netip.Prefix) bool { return p.Addr().Is4() != like.Addr().Is4() })
}

// Nth returns the block number n, from 0, of those of that length in outer. It returns false if there is none.
func Nth(outer netip.Prefix, length int, n uint64) (netip.Prefix, bool) {
	if length > outer.Addr().BitLen() || bits.Len64(n) > length-outer.Bits() {
		return netip.Prefix{}, false
	}
	address := outer.Addr().AsSlice()
	for bit := length - 1; n > 0; bit, n = bit-1, n>>1 {
		address[bit/8] |= byte(n&1) << (7 - bit%8)
	}
	first, _ := netip.AddrFromSlice(address)
	return netip.PrefixFrom(first, length), true
}

// Number is the inverse of Nth.
func Number(outer, inner netip.Prefix) uint64 {
	var n uint64
	address := inner.Addr().AsSlice()
	for bit := outer.Bits(); bit < inner.Bits(); bit++ {
		n = n<<1 | uint64(address[bit/8]>>(7-bit%8)&1)
	}
	return n
}

// Split cuts a block into 2^extraBits equal ones. It returns none if the block has too few addresses.
func Split(outer netip.Prefix, extraBits int) []netip.Prefix {
	var parts []netip.Prefix
	for n := range uint64(1) << extraBits {
		if part, fits := Nth(outer, outer.Bits()+extraBits, n); fits {
			parts = append(parts, part)
		}
	}
	return parts
}
