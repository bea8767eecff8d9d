package network

import (
	"fmt"
	"slices"

	"github.com/compatctl/compatctl/internal/network/netmodel"
)

func (e *eksctlReader) refuse(at netmodel.Span, message, fix string) {
	e.flaw(netmodel.Refused, at, "eksctl refuses "+message, fix)
}

// checkSubnets replays what eksctl asks of vpc.subnets when it creates a cluster.
func (e *eksctlReader) checkSubnets() {
	const minSubnets = 2
	onOutpost := e.config.get("outpost", "controlPlaneOutpostARN").isSet()
	// eksctl looks up the private subnets first, and learns the VPC from any that has an id.
	knowsVPC := e.vpc.ID != ""
	for _, topology := range []string{"private", "public"} {
		subnets := e.listed[topology]
		if i := slices.IndexFunc(subnets, func(s *netmodel.Subnet) bool { return s.ID == "" }); i >= 0 && !knowsVPC {
			e.refuse(subnets[i].At, subnets[i].Label()+" without an id, since it cannot look it up without vpc.id",
				"give vpc.id or each subnet's id; or leave vpc.subnets out, and eksctl creates them")
		}
		knowsVPC = knowsVPC || len(subnets) > 0
		if len(subnets) > 0 && len(subnets) < minSubnets && !onOutpost {
			e.refuse(e.config.get("vpc", "subnets").key(topology).span(), "a single "+topology+" subnet", "list two or more, in different zones")
		}
	}
}

// checkGroup replays what eksctl asks of a node group without privateNetworking, and of the zones of any.
func (e *eksctlReader) checkGroup(g *netmodel.Group, source value, topology string) {
	if planned := e.config.get("availabilityZones").texts(); e.vpc.New && len(e.byName[topology]) == 0 && len(planned) > 0 {
		for _, zone := range source.get("availabilityZones").items() {
			if !slices.Contains(planned, zone.text()) {
				e.refuse(zone.span(), fmt.Sprintf("%s in %.60s, where the cluster gets no subnet", g.Label(), zone.text()), "name one of the cluster's availabilityZones")
			}
		}
	}
	if topology == "private" {
		return
	}
	const fix = "set privateNetworking: true for the group"
	if e.isFullyPrivate() {
		e.refuse(g.At, g.Label()+" without privateNetworking in a private cluster", fix)
		return
	}
	for _, name := range source.get("subnets").items() {
		isNamed := func(s *netmodel.Subnet) bool { return s.Name == name.text() || s.ID == name.text() }
		if slices.ContainsFunc(e.listed["private"], isNamed) && !slices.ContainsFunc(e.listed["public"], isNamed) && len(e.byName["private"]) > 0 {
			e.refuse(name.span(), fmt.Sprintf("the private subnet %.60q for %s, which lacks privateNetworking", name.text(), g.Label()), fix)
		}
	}
}
