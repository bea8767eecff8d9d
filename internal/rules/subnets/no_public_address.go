package subnets

import (
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var noPublicAddress = &rule.Rule{
	ID:      "workers-no-public-address",
	Summary: "Workers without a public address in a subnet that goes out through an internet gateway",
	Breaks: "An internet gateway carries only the traffic of instances that have a public address, so the workers never join. " +
		"The group's launch settings decide, and without any, the subnet's `MapPublicIpOnLaunch`.",
	Fix:         "Give the workers public addresses, or use a private subnet behind a NAT gateway.",
	Limitations: "A launch template that the spec only refers to is listed as not checked. An Elastic IP that is attached later is not seen.",
	Evidence:    eksGuide + "network-reqs.html",
	Check:       eachWorker(netmodel.Internet, checkPublicAddress),
}

func checkPublicAddress(p pass, w worker) {
	switch {
	case !w.LacksAddress():
	case w.group.PublicIP == netmodel.No:
		p.reportWorker(w, "which is public, while the workers are launched without a public address", rule.Finding{
			Fix: "launch them with public addresses, or use a private subnet behind a NAT gateway",
		})
	default:
		p.reportWorker(w, "which is public and gives no public address", rule.Finding{
			Fix: "turn on MapPublicIpOnLaunch for the subnet, or use a private subnet behind a NAT gateway",
		})
	}
}
