package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var overlap = &rule.Rule{
	ID:          "subnet-overlap",
	Summary:     "Two subnets of the spec that overlap",
	Breaks:      "AWS refuses the second, and the cluster is left half made. kops does not compare them.",
	Fix:         "Write the free block that the finding suggests.",
	Limitations: "Without the VPC's IPv6 block, a range written as `/64#1` is compared only with others of that form.",
	Evidence:    vpcGuide + "subnet-sizing.html",
	Check:       eachVPC(checkOverlap),
}

func checkOverlap(p pass, v *netmodel.VPC) {
	type claim struct {
		subnet *netmodel.Subnet
		block  *netmodel.Block
	}
	claims := cidr.NewIndex[claim]()
	for _, s := range v.Subnets {
		// One that was found is judged against the cloud, and kops carves around what is written.
		for i := 0; s.Found == nil && i < len(s.Blocks); i++ {
			b := &s.Blocks[i]
			if b.Derived {
				continue
			}
			if first, found := claims.Overlap(b.Prefix); found && (s.ID == "" || s.ID != first.subnet.ID) {
				p.reportBlock(s, b, fmt.Sprintf("overlaps %s of %s", first.block.Text(), first.subnet.Label()), rule.Finding{
					Detail: "No two subnets of a VPC can overlap.", Fix: move(v, b),
				})
			}
			claims.Add(b.Prefix, claim{s, b})
		}
	}
}
