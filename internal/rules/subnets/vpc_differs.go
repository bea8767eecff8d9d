package subnets

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var vpcDiffers = &rule.Rule{
	ID:          "vpc-differs",
	Summary:     "An existing VPC whose block is not the one in the spec",
	Breaks:      "kops stops when `networkCIDR` is not the VPC's primary block, and eksctl when `vpc.cidr` is none of its blocks.",
	Fix:         "Write the VPC's own block, or leave the field out. To keep a cluster in a part of the VPC, write each subnet's `cidr`.",
	Limitations: "It needs the VPC's description.",
	Evidence:    kopsSource + "upup/pkg/fi/cloudup/awstasks/vpc.go",
	Check:       eachVPC(checkVPCDiffers),
}

func checkVPCDiffers(p pass, v *netmodel.VPC) {
	if v.New || v.OtherCloud || v.UnknownIPv4 || len(v.Declared) == 0 {
		return
	}
	b := v.Declared[0]
	if b.Prefix != v.Blocks[0] && (v.EnforcesDeclared || !slices.Contains(v.Blocks, b.Prefix)) {
		p.Report(rule.Finding{
			At: p.At(b.At), Message: fmt.Sprintf("%s is %s, and the primary block of %s is %s", b.Field, b.Prefix, v.Name(), v.Blocks[0]),
			Detail: "The tool stops, since it cannot change the VPC.", Fix: fmt.Sprintf("write %s, or leave %s out", v.Blocks[0], b.Field),
		})
	}
}
