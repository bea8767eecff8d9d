package subnets

import (
	"cmp"
	"fmt"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

const neverJoins = "Workers launched there start, and never join the cluster."

// worker is one subnet of one node group.
type worker struct {
	*netmodel.Member

	group *netmodel.Group
}

// eachWorker checks those whose default route goes that way.
func eachWorker(way netmodel.Way, check func(pass, worker)) func(*rule.Pass) {
	return inPreflight(func(p pass) {
		for _, g := range p.Groups {
			for _, m := range g.Members {
				if m.Exit.Way == way {
					check(p, worker{m, g})
				}
			}
		}
	})
}

// reportWorker reports what is wrong with a worker's subnet, as a clause that follows its name.
func (p pass) reportWorker(w worker, clause string, f rule.Finding) {
	f.At, f.Message = p.At(w.At), fmt.Sprintf("%s uses %s, %s", w.group.Label(), w.Subnet.Label(), clause)
	if f.Detail == "" && w.JoinsThroughEndpoints {
		f.Detail = "Workers launched there reach nothing but the VPC's endpoints."
	}
	f.Detail = cmp.Or(f.Detail, neverJoins)
	if w.group.Assumed {
		f.Possible, f.Message = true, fmt.Sprintf("workers may be put in %s, %s", w.Subnet.Label(), clause)
	}
	p.Report(f)
}
