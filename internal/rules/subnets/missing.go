package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var missing = &rule.Rule{
	ID:          "subnet-missing",
	Summary:     "A subnet that is named and is not in the VPC, or not in the spec",
	Breaks:      "The tool, or AWS, refuses the cluster or the node group.",
	Fix:         "Correct the id or the name. If the subnet is new, fetch the VPC's subnets again.",
	Limitations: "It assumes that a listing with any subnet of the VPC has all of them.",
	Evidence:    kopsSource + "upup/pkg/fi/cloudup/subnets.go",
	Check:       inPreflight(checkMissing),
}

func checkMissing(p pass) {
	p.reportFlaws(netmodel.UnknownName, "The node group cannot be created.")
	for _, v := range p.VPCs {
		for _, s := range v.Subnets {
			f := rule.Finding{At: p.At(s.At), Fix: "name a subnet of " + v.Name() + ", or fetch its subnets again if this one is new"}
			switch {
			case s.Found != nil && s.Found.VPC != v.ID:
				f.Message = fmt.Sprintf("%s is in %s, and not in %s", s.Label(), s.Found.VPC, v.Name())
			case !s.Missing:
				continue
			case s.ID != "":
				f.Message = fmt.Sprintf("%s is not in %s", s.Label(), v.Name())
			default:
				f.Message = fmt.Sprintf("%s has no id, and no subnet of %s has its cidr or zone", s.Label(), v.Name())
			}
			p.Report(f)
		}
	}
}
