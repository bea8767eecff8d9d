package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var tooSmall = &rule.Rule{
	ID:      "vpc-too-small",
	Summary: "A VPC from which the tool cannot cut the subnets",
	Breaks: "kops cuts the network into at most eight equal blocks, drops those that touch a written `cidr`, and cuts one again for " +
		"the Utility subnets. It stops when it runs out, and AWS refuses a block smaller than /28. eksctl needs a /24 or more.",
	Fix:         "Write a `cidr` for every subnet, or use a larger network.",
	Limitations: "It does not count the addresses that nodes and pods will need. Written subnets that do not fit are reported as overlapping or outside.",
	Evidence:    kopsSource + "upup/pkg/fi/cloudup/subnets.go",
	Check:       eachVPC(checkRoom),
}

func checkRoom(p pass, v *netmodel.VPC) {
	for _, shortage := range v.Shortages {
		if f := (rule.Finding{At: p.At(shortage.At), Message: shortage.Why, Fix: shortage.Fix}); shortage.By.IsEmpty() {
			p.Report(f)
		} else {
			p.reportKops(shortage.By, f)
		}
	}
	for _, s := range v.Subnets {
		for i := range s.Blocks {
			if b := &s.Blocks[i]; b.Derived && !v.OtherCloud && b.Bits() > netmodel.SmallestBlock {
				p.reportBlock(s, b, fmt.Sprintf("is smaller than the /%d that AWS allows", netmodel.SmallestBlock), rule.Finding{
					Fix: "write a cidr for every subnet, or use a larger network",
				})
			}
		}
	}
}
