package netmodel

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/compatctl/compatctl/internal/network/cidr"
)

// space is a VPC's addresses as one set of kops versions would lay them out.
type space struct {
	// all holds every block. staying leaves out those that have to move, and is tried when all has no room.
	all, staying *cidr.Index[struct{}]
	offered      map[*Block]netip.Prefix
}

// Suggest returns a free block of b's size in the VPC. No two blocks get the same suggestion, and asking again gives the same answer.
func (v *VPC) Suggest(b *Block) (netip.Prefix, bool) {
	s := v.spaceFor(b)
	if offer, made := s.offered[b]; made {
		return offer, true
	}
	offer, found := s.all.Free(v.pools(b), b.Bits())
	if !found {
		offer, found = s.staying.Free(v.pools(b), b.Bits())
	}
	if found {
		s.offered[b] = offer
		s.take(offer)
	}
	return offer, found
}

func (s *space) take(block netip.Prefix) {
	s.all.Add(block, struct{}{})
	s.staying.Add(block, struct{}{})
}

// pools returns the ranges in which both the tool and the cloud would accept a block like b.
func (v *VPC) pools(b *Block) []netip.Prefix {
	if b.Base.IsValid() {
		return []netip.Prefix{b.Base}
	}
	if v.usable == nil {
		v.usable = map[bool][]netip.Prefix{true: v.usableFor(netip.PrefixFrom(netip.IPv4Unspecified(), 0)), false: v.usableFor(Placeholder(0))}
	}
	return v.usable[b.Addr().Is4()]
}

func (v *VPC) usableFor(like netip.Prefix) []netip.Prefix {
	actual, declared := cidr.SameFamily(v.Blocks, like), cidr.SameFamily(Prefixes(v.Declared), like)
	switch {
	case len(declared) == 0 || !v.EnforcesDeclared && len(actual) > 0:
		return actual
	case v.HasUnknownBlocks(like):
		return declared
	}
	return slices.Concat(
		slices.DeleteFunc(slices.Clone(declared), func(p netip.Prefix) bool { return !cidr.Within(actual, p) }),
		slices.DeleteFunc(slices.Clone(actual), func(p netip.Prefix) bool { return !cidr.Within(declared, p) }))
}

func (v *VPC) spaceFor(like *Block) *space {
	// kops carves around what is written, so only a carved block has to avoid the other carved ones.
	key := ""
	if like.Derived {
		key = like.By.String()
	}
	if s := v.spaces[key]; s != nil {
		return s
	}
	s := &space{cidr.NewIndex[struct{}](), cidr.NewIndex[struct{}](), map[*Block]netip.Prefix{}}
	for _, block := range v.Avoid {
		s.take(block)
	}
	for _, existing := range v.Existing {
		for _, block := range existing.Blocks {
			s.take(block)
		}
	}
	for _, subnet := range v.Subnets {
		for _, b := range subnet.Blocks {
			if b.Derived && (!like.Derived || b.By.Intersect(like.By).IsEmpty()) {
				continue
			}
			if _, moves := s.staying.Overlap(b.Prefix); !moves && cidr.Within(v.pools(&b), b.Prefix) {
				s.staying.Add(b.Prefix, struct{}{})
			}
			s.all.Add(b.Prefix, struct{}{})
		}
	}
	if v.spaces == nil {
		v.spaces = map[string]*space{}
	}
	v.spaces[key] = s
	return s
}

// Prefixes returns the ranges of blocks.
func Prefixes(blocks []Block) []netip.Prefix {
	prefixes := make([]netip.Prefix, len(blocks))
	for i, b := range blocks {
		prefixes[i] = b.Prefix
	}
	return prefixes
}

// Format returns a range in the notation that the block was written in.
func (b *Block) Format(p netip.Prefix) string {
	if b.Base.IsValid() {
		return fmt.Sprintf("/%d#%x", p.Bits(), cidr.Number(b.Base, p))
	}
	return p.String()
}

// Text returns the block for a message.
func (b *Block) Text() string {
	if b.Base.IsValid() && !b.IsRelative() {
		return fmt.Sprintf("%s (%s)", b.Format(b.Prefix), b.Prefix)
	}
	return b.Format(b.Prefix)
}

// IsRelative reports whether only the block's place within its VPC is known, and not its addresses.
func (b *Block) IsRelative() bool { return b.Base.IsValid() && b.Base == Placeholder(b.Base.Bits()) }
