package subnets

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var differs = &rule.Rule{
	ID:          "subnet-differs",
	Summary:     "An existing subnet whose addresses or zone are not those in the spec",
	Breaks:      "The tool refuses the spec, or puts workers in another zone than it says. For eksctl, a zone that is only the entry's key is a warning.",
	Fix:         "Write what the subnet has, or name the subnet that was meant.",
	Limitations: "It needs the VPC's subnets.",
	Evidence:    kopsSource + "upup/pkg/fi/cloudup/subnets.go",
	Check:       eachVPC(checkDiffers),
}

func checkDiffers(p pass, v *netmodel.VPC) {
	for _, s := range v.Subnets {
		found := s.Found
		if found == nil || found.VPC != v.ID {
			continue
		}
		for _, b := range s.Blocks {
			if slices.Contains(found.Blocks, b.Prefix) || b.IsRelative() || len(found.Blocks) == 0 {
				continue
			}
			f := rule.Finding{At: p.At(b.At), Message: fmt.Sprintf("%s does not have %s", s.Label(), b.Text()), Fix: "remove " + b.Field + ", or correct the id"}
			if actual := cidr.SameFamily(found.Blocks, b.Prefix); len(actual) > 0 {
				f.Message = fmt.Sprintf("%s has %s, and not %s", s.Label(), actual[0], b.Text())
				f.Fix = fmt.Sprintf("write %s, or correct the id", actual[0])
			}
			p.Report(f)
		}
		if s.Zone != "" && found.Zone != "" && s.Zone != found.Zone {
			p.Report(rule.Finding{
				At: p.At(s.ZoneAt), Possible: s.ZoneIsHint, Message: fmt.Sprintf("%s is in %s, and not in %s", s.Label(), found.Zone, s.Zone),
				Fix: fmt.Sprintf("write %s, or correct the id", found.Zone),
			})
		}
	}
}
