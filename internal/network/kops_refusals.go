package network

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

// checkTypes replays what kops asks of the subnets' types.
func (k *kopsReader) checkTypes() {
	types := []string{publicSubnet, privateSubnet, utilitySubnet, dualStackSubnet}
	utilities := map[string]int{} // by zone
	valid := true
	for _, s := range k.subnets {
		if s.kind == utilitySubnet {
			utilities[s.Zone]++
		}
		if s.kind == "" || slices.Contains(types, s.kind) {
			continue
		}
		valid = false
		fix := "write Public, Private, Utility or DualStack"
		if meant := suggest.Nearest(s.kind, types); meant != "" {
			fix = "write " + meant
		}
		k.flaw(netmodel.Refused, s.source.get("type").span(), fmt.Sprintf("kops refuses the type %.60q of %s", s.kind, s.Label()), fix)
	}
	if valid && k.provider == "aws" {
		k.checkUtilities(utilities)
	}
}

// checkUtilities asks for one Utility subnet in each zone where kops routes a private one, whatever its egress.
func (k *kopsReader) checkUtilities(utilities map[string]int) {
	reported := map[string]bool{}
	for _, s := range k.subnets {
		isRouted := s.New && (s.kind == privateSubnet || s.kind == dualStackSubnet) && s.source.text("egress") != "External"
		if !isRouted || utilities[s.Zone] == 1 || reported[s.Zone] {
			continue
		}
		reported[s.Zone] = true
		count, fix := "no Utility subnet", "add a Utility subnet in that zone, or set egress: External and route it yourself"
		if utilities[s.Zone] > 1 {
			count, fix = "several Utility subnets", "keep one Utility subnet in that zone"
		}
		k.flaw(netmodel.Refused, s.At, fmt.Sprintf("kops refuses the private %s, whose zone %.60q has %s", s.Label(), s.Zone, count), fix)
	}
}
