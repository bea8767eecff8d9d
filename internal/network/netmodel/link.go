package netmodel

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// Link finds in the cloud what the plan names, and follows the routes of each node group.
// Whatever it cannot settle becomes a Gap.
func (p *Plan) Link(cloud *Cloud) {
	l := linker{p, cloud, map[*Subnet]*VPC{}, map[*CloudSubnet]Exit{}, map[place][]*CloudSubnet{}}
	for _, id := range slices.Sorted(maps.Keys(cloud.Subnets)) {
		l.add(cloud.Subnets[id])
	}
	for _, v := range p.VPCs {
		for _, s := range v.Subnets {
			l.vpcOf[s] = v
		}
		if !v.New && !v.OtherCloud {
			l.linkVPC(v)
		}
	}
	allStranded := p.NeedsOneGroup
	for _, g := range p.Groups {
		l.keepZones(g)
		for _, m := range g.Members {
			l.linkMember(g, m)
			allStranded = allStranded && m.isStranded()
		}
	}
	// If no subnet will do, it does not matter which of them the workers use.
	for _, g := range p.Groups {
		g.Assumed = g.Assumed && !allStranded
	}
}

type linker struct {
	plan    *Plan
	cloud   *Cloud
	vpcOf   map[*Subnet]*VPC
	exits   map[*CloudSubnet]Exit
	located map[place][]*CloudSubnet
}

// place is a VPC, narrowed by a zone or by a block, or by neither.
type place struct {
	vpc, zone string
	block     netip.Prefix
}

func (l *linker) add(s *CloudSubnet) {
	places := []place{{vpc: s.VPC}}
	if s.Zone != "" {
		places = append(places, place{vpc: s.VPC, zone: s.Zone})
	}
	for _, block := range s.Blocks {
		places = append(places, place{vpc: s.VPC, block: block})
	}
	for _, at := range places {
		l.located[at] = append(l.located[at], s)
	}
}

func (l *linker) linkVPC(v *VPC) {
	for _, s := range v.Subnets {
		s.Found = l.cloud.Subnets[s.ID]
		if s.Found != nil && v.ID == "" {
			v.ID = s.Found.VPC
		}
	}
	v.Existing, v.Listed = l.located[place{vpc: v.ID}], l.cloud.Covers(Subnets, v.ID)
	creates := slices.ContainsFunc(v.Subnets, func(s *Subnet) bool { return s.New })
	if l.cloud.Covers(VPCs, v.ID) {
		v.Blocks = slices.Concat(l.cloud.VPCs[v.ID], v.Blocks)
	} else {
		v.UnknownIPv4, v.UnknownIPv6 = true, true
		if creates || v.EnforcesDeclared || len(v.Declared) > 0 {
			l.lack("that the spec's addresses fit the VPC", v, VPCs)
		}
	}
	if creates && !v.Listed {
		l.lack("that the new subnets' addresses are free", v, Subnets)
	}
	for _, s := range v.Subnets {
		if !s.New && s.Found == nil {
			l.search(v, s)
		}
	}
}

// search looks for a subnet that no id has found.
func (l *linker) search(v *VPC, s *Subnet) {
	var matches []*CloudSubnet
	switch {
	case s.ID != "":
	case len(s.Blocks) > 0:
		matches = l.located[place{vpc: v.ID, block: s.Blocks[0].Prefix}]
	case s.Zone != "":
		matches = l.located[place{vpc: v.ID, zone: s.Zone}]
	}
	switch {
	case len(matches) == 1:
		s.Found = matches[0]
	case len(matches) > 1:
		l.plan.Skip(s.Label(), fmt.Sprintf("%d subnets of %s match it; give its id", len(matches), v.Name()))
	case v.Listed:
		s.Missing = true
	default:
		l.lack("that the subnets exist as the spec says", v, Subnets)
	}
}

// lack records that the first listing is absent. The others may turn out to be needed once it is there.
func (l *linker) lack(what string, v *VPC, absent Listing, next ...Listing) {
	next = slices.DeleteFunc(next, func(listing Listing) bool { return l.cloud.Covers(listing, v.ID) })
	noun := map[Listing]string{VPCs: "blocks", Subnets: "subnets", RouteTables: "route tables", NATGateways: "NAT gateways", Endpoints: "endpoints"}[absent]
	why := fmt.Sprintf("the data lacks the %s of %s", noun, v.Name())
	if v.ID == "" && len(v.Subnets) > 0 {
		why += " that holds " + v.Subnets[0].Label()
		if len(l.cloud.Subnets) > 0 {
			why += ", unless that id or the region is wrong"
		}
	}
	l.plan.Gaps = append(l.plan.Gaps, Gap{What: what, Why: why, Needs: append([]Listing{absent}, next...), VPC: v.ID})
}

// keepZones drops a group's subnets in other zones than its own. Each of its zones must have one.
func (l *linker) keepZones(g *Group) {
	if len(g.Zones) == 0 || len(g.Members) == 0 {
		return
	}
	covered := map[string]bool{} // "" stands for a zone that is not known
	g.Members = slices.DeleteFunc(g.Members, func(m *Member) bool {
		zone := m.Subnet.Zone
		if found := m.Subnet.Found; found != nil {
			zone = cmp.Or(found.Zone, zone)
		}
		covered[zone] = true
		return zone != "" && !slices.Contains(g.Zones, zone)
	})
	empty := slices.DeleteFunc(slices.Clone(g.Zones), func(zone string) bool { return covered[zone] || covered[""] })
	if len(empty) > 0 {
		l.plan.Flaws = append(l.plan.Flaws, Flaw{
			UnknownName, g.At, fmt.Sprintf("%s has no subnet in %s", g.Label(), strings.Join(empty, ", ")),
			"name only zones that one of its subnets is in",
		})
	}
}

func (l *linker) linkMember(g *Group, m *Member) {
	s, v := m.Subnet, l.vpcOf[m.Subnet]
	m.PublicIP = g.PublicIP
	switch {
	case s.New:
		m.Exit = l.cloud.throughNAT(s.Exit, v.ID)
	case s.Found != nil && s.Found.VPC == v.ID:
		if _, known := l.exits[s.Found]; !known {
			l.exits[s.Found] = l.cloud.exitOf(s.Found, l.plan.IPv6)
		}
		m.Exit, m.PublicIP = l.exits[s.Found], cmp.Or(g.PublicIP, s.Found.PublicIP, Unknown)
	case s.Found == nil && !v.Listed:
		m.Exit.Needs = Subnets
	default:
		return // it is missing, or has a gap of its own
	}
	switch {
	case g.MakesEndpoints:
		m.Endpoints.Known = true
	case v.New:
		m.Endpoints = Reach{Known: true, Lacking: g.Services}
	default:
		m.Endpoints = l.cloud.reach(g.Services, v.ID, m.Exit.Table)
	}
	m.JoinsThroughEndpoints = g.PrivateAPI != No && m.Endpoints.suffices()
	l.noteGaps(g, m, v)
}

func (l *linker) noteGaps(g *Group, m *Member, v *VPC) {
	what, before := "the way out of "+g.Label(), len(l.plan.Gaps)
	later := []Listing{RouteTables, NATGateways}
	if g.PrivateAPI != No && !g.MakesEndpoints {
		later = append(later, Endpoints)
	}
	switch exit := m.Exit; {
	case exit.Needs != "":
		l.lack(what, v, exit.Needs, later...)
	case exit.Way == UnknownWay, exit.Way == Elsewhere:
		l.plan.Skip("the way out of "+m.Subnet.Label(), exit.Why)
	case exit.Way == Internet && !exit.IPv6 && m.PublicIP == Unknown:
		l.plan.Skip("that "+g.Label()+" gets public addresses", "the launch template or subnet setting that decides it cannot be read")
	case exit.Way != NoRoute || g.PrivateAPI == No:
	case m.Endpoints.Unsure:
		l.plan.Skip(what, "the service of a VPC endpoint is secret or not yet known")
	case !m.Endpoints.Known:
		l.lack(what, v, Endpoints)
	case m.Endpoints.suffices() && g.PrivateAPI == Unknown:
		l.plan.Skip("that "+g.Label()+" reaches the API server", "the spec does not show whether the cluster has private endpoint access")
	}
	// What the tool routes itself, and workers that are only assumed, are checked if the data is there.
	if len(l.plan.Gaps) > before && (m.Subnet.New || g.Assumed) {
		l.plan.Gaps[before].Needs = nil
	}
}
