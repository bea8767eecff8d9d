package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var deadNAT = &rule.Rule{
	ID:          "workers-nat-no-route",
	Summary:     "Workers behind a NAT gateway that itself has no way out",
	Breaks:      "A NAT gateway works only if it is available, public, and in a subnet that routes to an internet gateway. Otherwise the workers never join.",
	Fix:         "Create a public NAT gateway in a public subnet, and point the route at it.",
	Limitations: "A NAT gateway that sends traffic on to a transit gateway or a firewall is listed as not checked.",
	Evidence:    vpcGuide + "nat-gateway-troubleshooting.html",
	Check:       eachWorker(netmodel.DeadNAT, checkNAT),
}

func checkNAT(p pass, w worker) {
	p.reportWorker(w, fmt.Sprintf("whose NAT gateway %s %s", w.Exit.Target, w.Exit.Why), rule.Finding{
		Fix: "use an available, public NAT gateway in a subnet that routes to an internet gateway",
	})
}
