package subnets

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var endpointsMissing = &rule.Rule{
	ID:      "workers-endpoints-missing",
	Summary: "Workers in a private subnet with neither a default route nor the VPC endpoints that they need",
	Breaks: "Without a route, workers need endpoints for `ec2`, `ecr.api`, `ecr.dkr` and `s3`, and for `sts` with eksctl's `iam.withOIDC`. " +
		"A gateway endpoint counts only for the route tables that it is attached to.",
	Fix: "Create the endpoints, or give the subnet a default route to a NAT gateway.",
	Limitations: "Endpoints may live in another VPC, so it is a warning if the subnet has a route to another network. " +
		"So is an endpoint with private DNS off, at which a zone of your own may point.",
	Evidence: eksGuide + "private-clusters.html",
	Check:    eachWorker(netmodel.NoRoute, checkEndpoints),
}

func checkEndpoints(p pass, w worker) {
	switch reach := w.Endpoints; {
	case w.group.PrivateAPI == netmodel.No || !reach.Known || reach.Unsure:
	case len(reach.Lacking) > 0:
		f := rule.Finding{Fix: "create those endpoints for the subnet, or give it a default route to a NAT gateway"}
		if w.Exit.Linked {
			f.Possible = true
			f.Detail = "Workers join only if the network that the subnet has a route to provides them."
		}
		p.reportWorker(w, fmt.Sprintf("%s, and no VPC endpoint for %s", withoutRoute(w.Exit), list(reach.Lacking)), f)
	case len(reach.NoDNS) > 0:
		p.reportWorker(w, fmt.Sprintf("%s, and private DNS is off at the endpoint for %s", withoutRoute(w.Exit), list(reach.NoDNS)), rule.Finding{
			Possible: true, Detail: "Workers use an endpoint only if the service's name resolves to it.", Fix: "turn on private DNS for the endpoint",
		})
	}
}
