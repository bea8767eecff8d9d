package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var blackhole = &rule.Rule{
	ID:          "workers-blackhole",
	Summary:     "Workers in a subnet whose default route is a blackhole",
	Breaks:      "The route's target was deleted or detached, and AWS drops the traffic. The workers never join.",
	Fix:         "Point the route at a gateway that exists.",
	Limitations: "It is a warning where VPC endpoints and a private API endpoint let workers join anyway.",
	Evidence:    "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_Route.html",
	Check:       eachWorker(netmodel.Blackhole, checkBlackhole),
}

func checkBlackhole(p pass, w worker) {
	p.reportWorker(w, fmt.Sprintf("whose default route in %s is a blackhole: %s is gone", w.Exit.TableLabel(), w.Exit.Target), rule.Finding{
		Possible: w.JoinsThroughEndpoints, Fix: "point the route at a gateway that exists, or take the subnet out of the group",
	})
}
