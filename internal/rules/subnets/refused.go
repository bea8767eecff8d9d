package subnets

import (
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var refused = &rule.Rule{
	ID:      "spec-refused",
	Summary: "Subnets or node groups that eksctl or kops refuses, whatever the VPC holds",
	Breaks: "eksctl stops at a single public or private subnet, at a subnet without an id if there is no `vpc.id`, and at a group without " +
		"`privateNetworking` in a private subnet or cluster. kops stops at an unknown subnet `type`, and at a new private subnet " +
		"whose zone does not have exactly one Utility subnet.",
	Fix:         "Follow the finding.",
	Limitations: "It replays only these checks, as they are made when a cluster is created.",
	Evidence:    "https://github.com/eksctl-io/eksctl/blob/v0.230.0/pkg/vpc/vpc.go",
	Check:       inPreflight(func(p pass) { p.reportFlaws(netmodel.Refused, "The cluster is not created.") }),
}
