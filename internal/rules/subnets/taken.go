package subnets

import (
	"fmt"
	"net/netip"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var taken = &rule.Rule{
	ID:      "subnet-taken",
	Summary: "A new subnet that overlaps one which is already in the VPC",
	Breaks: "AWS refuses the subnet, and the cluster is left half made. kops never looks at the VPC's other subnets, " +
		"whether the `cidr` is written or carved.",
	Fix: "Write the free block that the finding suggests.",
	Limitations: "It needs the VPC's subnets. One tagged `kubernetes.io/cluster/NAME=owned` or `KubernetesCluster=NAME` " +
		"is taken for the cluster's own, and is no conflict.",
	Evidence: kopsSource + "upup/pkg/fi/cloudup/subnets.go",
	Check:    eachVPC(checkTaken),
}

func checkTaken(p pass, v *netmodel.VPC) {
	var occupied *cidr.Index[occupant]
	for _, s := range v.Subnets {
		for i := 0; s.New && i < len(s.Blocks); i++ {
			if occupied == nil {
				occupied = occupants(v)
			}
			b := &s.Blocks[i]
			if other, found := occupied.Overlap(b.Prefix); found {
				p.reportBlock(s, b, fmt.Sprintf("overlaps %s of the existing %s in %s", other.block, other.id, v.Name()), rule.Finding{
					Detail: "AWS refuses to create the subnet.", Fix: move(v, b),
				})
			}
		}
	}
}

type occupant struct {
	id    string
	block netip.Prefix
}

func occupants(v *netmodel.VPC) *cidr.Index[occupant] {
	index := cidr.NewIndex[occupant]()
	for _, existing := range v.Existing {
		for _, block := range existing.Blocks {
			if !existing.Ours {
				index.Add(block, occupant{existing.ID, block})
			}
		}
	}
	return index
}
