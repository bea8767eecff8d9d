package subnets

import (
	"cmp"
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var mixed = &rule.Rule{
	ID:      "workers-mixed-subnets",
	Summary: "A node group that spans public and private subnets",
	Breaks: "Its workers differ by where they happen to be launched: some are exposed to the internet, or some cannot reach the API server. " +
		"EKS allows it, so this is a warning.",
	Fix: "Keep the subnets that the finding names: the private ones, if they have a way out.",
	Limitations: "A subnet counts as public by its default route to an internet gateway, whatever its name or tags say. " +
		"kops itself refuses a group whose subnets differ in `type`.",
	Evidence: "https://github.com/pulumi/pulumi-eks/commit/fe964131",
	Check:    inPreflight(checkMixed),
}

func checkMixed(p pass) {
	for _, g := range p.Groups {
		var public, private, workingPublic, workingPrivate []string
		for _, m := range g.Members {
			name := cmp.Or(m.Subnet.Name, m.Subnet.ID)
			switch way := m.Exit.Way; {
			case way == netmodel.Internet && m.LacksAddress():
				public = append(public, name)
			case way == netmodel.Internet:
				public = append(public, name)
				workingPublic = append(workingPublic, name)
			case way == netmodel.UnknownWay || m.Subnet.New && way == netmodel.Elsewhere:
			case way == netmodel.Outbound || way == netmodel.Elsewhere || m.JoinsThroughEndpoints:
				private = append(private, name)
				workingPrivate = append(workingPrivate, name)
			default:
				private = append(private, name)
			}
		}
		if len(public) == 0 || len(private) == 0 {
			continue
		}
		fix := "give the private subnets a way out, and keep only those: " + list(private)
		if len(workingPrivate) > 0 {
			fix = "keep only the private subnets: " + list(workingPrivate)
		} else if len(workingPublic) > 0 {
			fix = "keep only the public subnets: " + list(workingPublic)
		}
		p.Report(rule.Finding{
			At: p.At(g.At), Possible: true, Message: fmt.Sprintf("%s spans public subnets (%s) and private ones (%s)", g.Label(), list(public), list(private)),
			Detail: "Its workers reach the network in different ways, and some may never reach the API server.", Fix: fix,
		})
	}
}
