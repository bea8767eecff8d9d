package subnets

import (
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var noRoute = &rule.Rule{
	ID:      "workers-no-route",
	Summary: "Workers in a subnet that has no default route",
	Breaks: "They cannot reach the cluster's public endpoint or pull an image, so they never join. " +
		"A subnet with no route table of its own uses the VPC's main table, which often has no way out.",
	Fix:         "Associate a table that has a default route to a NAT gateway, or take the subnet out of the group.",
	Limitations: "A default route to a transit gateway or an appliance is listed as not checked. Security groups, network ACLs and a proxy set in user data are not read.",
	Evidence:    eksGuide + "network-reqs.html",
	Check:       eachWorker(netmodel.NoRoute, checkNoRoute),
}

func checkNoRoute(p pass, w worker) {
	if w.group.PrivateAPI == netmodel.No {
		p.reportWorker(w, withoutRoute(w.Exit), rule.Finding{
			Detail: "The cluster has no private endpoint. " + neverJoins,
			Fix:    "give the subnet a default route to a NAT gateway, or take it out of the group",
		})
	}
}

func withoutRoute(exit netmodel.Exit) string {
	switch {
	case exit.Table == "":
		return "which will have no NAT gateway"
	case exit.IPv6:
		return "which has no IPv6 default route in " + exit.TableLabel()
	}
	return "which has no default route in " + exit.TableLabel()
}
