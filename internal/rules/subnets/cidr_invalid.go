package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var cidrInvalid = &rule.Rule{
	ID:      "cidr-invalid",
	Summary: "An address range that is malformed, or of a size that AWS refuses",
	Breaks: "The tool refuses the spec, or AWS refuses the VPC or subnet after other resources were made. " +
		"kops also refuses a range with bits set after its prefix. An IPv4 VPC or subnet on AWS must be between /16 and /28.",
	Fix:         "Write the first address of the range and its prefix length.",
	Limitations: "The size of an IPv6 block is not checked.",
	Evidence:    vpcGuide + "subnet-sizing.html",
	Check:       inPreflight(checkCIDRs),
}

func checkCIDRs(p pass) {
	p.reportFlaws(netmodel.BadBlock, "The spec is refused.")
	for _, flaw := range p.Flaws {
		if flaw.Kind == netmodel.HostBits {
			p.reportKops(p.kops("network.host-bits").Complement(), rule.Finding{At: p.At(flaw.At), Message: "refuses " + flaw.Message, Fix: flaw.Fix})
		}
	}
	for _, v := range p.VPCs {
		if v.New && !v.OtherCloud {
			checkSizes(p, v.Declared)
		}
		for _, s := range v.Subnets {
			if s.New && !v.OtherCloud {
				checkSizes(p, s.Blocks)
			}
		}
	}
}

func checkSizes(p pass, blocks []netmodel.Block) {
	for _, b := range blocks {
		if b.Addr().Is4() && !b.Derived && (b.Bits() < netmodel.LargestBlock || b.Bits() > netmodel.SmallestBlock) {
			p.Report(rule.Finding{
				At: p.At(b.At), Message: fmt.Sprintf("%s %s has a size that AWS does not allow", b.Field, b.Prefix),
				Fix: fmt.Sprintf("write a range between /%d and /%d", netmodel.LargestBlock, netmodel.SmallestBlock),
			})
		}
	}
}
