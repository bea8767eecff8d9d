package network

import (
	"fmt"
	"math/bits"
	"net/netip"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/matrix"
)

// eighths is the most that kops cuts a block into, in bits.
const eighths = 3

// carve gives the subnets that have no cidr the blocks that each version of kops would.
func (k *kopsReader) carve() {
	switch {
	case !slices.ContainsFunc(k.subnets, kopsSubnet.awaitsBlock):
	case !slices.Contains([]string{"aws", "azure", "openstack"}, k.provider):
		k.plan.Skip("the subnets that have no cidr", "kops chooses their addresses on "+k.provider+" in a way that is not replayed")
	case !k.primary.IsValid():
		k.plan.Skip("the subnets that have no cidr", "the block that kops would cut them from is not known")
	default:
		fewest := k.client.With("network.carve-fewest")
		k.carveAs(fewest.Complement(), false)
		k.carveAs(fewest, true)
	}
}

func (s kopsSubnet) awaitsBlock() bool {
	ipv6Only := s.kind == privateSubnet && isWritten(s.source.get("ipv6CIDR"))
	return s.New && !isWritten(s.source.get("cidr")) && !ipv6Only
}

// carveAs replays assignCIDRsToSubnets: equal blocks in the order of the zones, less those that touch a
// written cidr, and the first one cut again for the Utility subnets. What else the VPC holds plays no part.
func (k *kopsReader) carveAs(versions matrix.Set, fewest bool) {
	var large, utility []kopsSubnet
	written := cidr.NewIndex[struct{}]()
	for _, s := range k.subnets {
		if len(s.Blocks) > 0 && s.Blocks[0].Addr().Is4() && !s.Blocks[0].Derived {
			written.Add(s.Blocks[0].Prefix, struct{}{})
			if !k.primary.Contains(s.Blocks[0].Addr()) {
				continue
			}
		}
		if s.kind == utilitySubnet {
			utility = append(utility, s)
		} else {
			large = append(large, s)
		}
	}
	cuts := eighths
	if needed := len(large) + min(len(utility), 1); fewest {
		cuts = min(eighths, bits.Len(uint(needed-1)))
	}
	blocks := slices.DeleteFunc(cidr.Split(k.primary, cuts), func(p netip.Prefix) bool {
		_, touched := written.Overlap(p)
		return touched
	})
	var small []netip.Prefix
	if len(blocks) > 0 && (len(utility) > 0 || !fewest) {
		small, blocks = cidr.Split(blocks[0], eighths), blocks[1:]
	}
	k.assign(utility, small, versions)
	k.assign(large, blocks, versions)
}

func (k *kopsReader) assign(subnets []kopsSubnet, blocks []netip.Prefix, versions matrix.Set) {
	subnets = slices.DeleteFunc(subnets, func(s kopsSubnet) bool { return !s.awaitsBlock() })
	slices.SortStableFunc(subnets, func(a, b kopsSubnet) int { return strings.Compare(a.Zone, b.Zone) })
	for i, s := range subnets {
		if i == len(blocks) {
			k.vpc.Shortages = append(k.vpc.Shortages, netmodel.Shortage{
				At: s.At, By: versions, Why: fmt.Sprintf("has no block of %s left for %s", k.primary, s.Label()),
				Fix: "write a cidr for every subnet",
			})
			return
		}
		same := slices.IndexFunc(s.Blocks, func(b netmodel.Block) bool { return b.Derived && b.Prefix == blocks[i] })
		if same >= 0 {
			s.Blocks[same].By = s.Blocks[same].By.Union(versions)
		} else {
			s.Blocks = append(s.Blocks, derived(blocks[i], "cidr", s.At, versions))
		}
	}
}
