package subnets

import (
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var listInvalid = &rule.Rule{
	ID:          "subnet-list-invalid",
	Summary:     "A kops Cluster with two subnets of one name, or with both existing and new subnets",
	Breaks:      "kops refuses the Cluster.",
	Fix:         "Give each subnet a name of its own, and an `id` to all of them or to none.",
	Limitations: "The rest of kops' validation of a subnet is not replayed.",
	Evidence:    kopsSource + "pkg/apis/kops/validation/validation.go",
	Check:       inPreflight(func(p pass) { p.reportFlaws(netmodel.BadList, "kops refuses the Cluster.") }),
}
