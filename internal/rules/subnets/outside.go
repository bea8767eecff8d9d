package subnets

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var outside = &rule.Rule{
	ID:      "subnet-outside-vpc",
	Summary: "A subnet that lies outside the VPC's blocks",
	Breaks: "AWS refuses a new subnet there. kops refuses any subnet outside `networkCIDR` and `additionalNetworkCIDRs`, " +
		"even an existing one in a block that the VPC does have.",
	Fix:         "Write the free block that the finding suggests, or declare the VPC's other block.",
	Limitations: "The IPv6 block of a VPC that is yet to be created is not known.",
	Evidence:    kopsSource + "pkg/apis/kops/validation/validation.go",
	Check:       eachVPC(checkOutside),
}

func checkOutside(p pass, v *netmodel.VPC) {
	declared, unplaced := netmodel.Prefixes(v.Declared), false
	for _, s := range v.Subnets {
		blocks := blocksOf(v, s)
		for i := range blocks {
			switch b := &blocks[i]; {
			case v.EnforcesDeclared && len(declared) > 0 && b.Addr().Is4() && !cidr.Within(declared, b.Prefix):
				p.reportBlock(s, b, "lies outside the spec's network, "+listBlocks(declared), rule.Finding{Detail: "kops refuses the Cluster.", Fix: declareOrMove(v, s, b)})
			case s.New && !v.HasUnknownBlocks(b.Prefix) && !cidr.Within(v.Blocks, b.Prefix):
				reportOutsideVPC(p, v, s, b)
			case v.EnforcesDeclared && len(declared) > 0 && b.Addr().Is4() && !b.Derived && !cidr.Contains(declared[0], b.Prefix):
				p.reportKops(p.kops("network.additional-cidrs").Complement(), rule.Finding{
					At: p.At(b.At), Message: "refuses " + s.Label() + " outside networkCIDR", Fix: "use a kops that knows additionalNetworkCIDRs",
				})
			case s.New && v.HasUnknownBlocks(b.Prefix) && (v.New && !b.IsRelative() || !v.New && !v.EnforcesDeclared):
				unplaced = true
			}
		}
	}
	if unplaced && !v.OtherCloud {
		p.NotChecked("", "that every new subnet lies inside "+v.Name(), "not all of its blocks are known")
	}
}

func reportOutsideVPC(p pass, v *netmodel.VPC, s *netmodel.Subnet, b *netmodel.Block) {
	f := rule.Finding{Detail: "AWS refuses to create the subnet.", Fix: "associate an IPv6 block with the VPC"}
	fault := fmt.Sprintf("lies outside %s, which has no such addresses", v.Name())
	if blocks := cidr.SameFamily(v.Blocks, b.Prefix); len(blocks) > 0 {
		fault, f.Fix = fmt.Sprintf("lies outside %s (%s)", v.Name(), listBlocks(blocks)), move(v, b)
	}
	p.reportBlock(s, b, fault, f)
}

// blocksOf returns the blocks that a subnet will have. For one that exists, kops takes them from the cloud.
func blocksOf(v *netmodel.VPC, s *netmodel.Subnet) []netmodel.Block {
	if s.Found == nil || s.Found.VPC != v.ID {
		return s.Blocks
	}
	var blocks []netmodel.Block
	for _, prefix := range s.Found.Blocks {
		blocks = append(blocks, netmodel.Block{Prefix: prefix, At: s.At, Field: "cidr", By: matrix.All()})
		if i := slices.IndexFunc(s.Blocks, func(b netmodel.Block) bool { return b.Prefix == prefix }); i >= 0 {
			blocks[len(blocks)-1] = s.Blocks[i]
		}
	}
	return blocks
}

func declareOrMove(v *netmodel.VPC, s *netmodel.Subnet, b *netmodel.Block) string {
	if i := slices.IndexFunc(v.Blocks, func(block netip.Prefix) bool { return cidr.Contains(block, b.Prefix) }); i > 0 {
		return fmt.Sprintf("add %s, which the VPC has, to additionalNetworkCIDRs", v.Blocks[i])
	}
	if !s.New {
		return "declare the VPC's block that holds it in networkCIDR or additionalNetworkCIDRs"
	}
	return move(v, b)
}
