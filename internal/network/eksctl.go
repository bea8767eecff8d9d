package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

type eksctlReader struct {
	builder

	config value
	cloud  *netmodel.Cloud
	vpc    *netmodel.VPC
	byName map[string]map[string]*netmodel.Subnet // by topology, public or private, and then by key
	listed map[string][]*netmodel.Subnet          // by topology
	byID   map[string]*netmodel.Subnet
}

func readEksctl(config value, cloud *netmodel.Cloud) (*netmodel.Plan, error) {
	e := &eksctlReader{
		builder: builder{plan: &netmodel.Plan{Region: config.text("metadata", "region")}}, config: config, cloud: cloud,
		byName: map[string]map[string]*netmodel.Subnet{}, listed: map[string][]*netmodel.Subnet{}, byID: map[string]*netmodel.Subnet{},
	}
	vpc := config.get("vpc")
	if err := cmp.Or(config.expect(yamldoc.Mapping, "vpc"), config.expect(yamldoc.Sequence, "nodeGroups", "managedNodeGroups"),
		vpc.expect(yamldoc.Scalar, "id"), vpc.expect(yamldoc.Mapping, "subnets"), vpc.get("subnets").expect(yamldoc.Mapping, "public", "private")); err != nil {
		return nil, err
	}
	e.plan.IPv6 = strings.EqualFold(config.text("kubernetesNetworkConfig", "ipFamily"), "IPv6")
	e.vpc = &netmodel.VPC{ID: vpc.text("id"), Declared: e.block(vpc.get("cidr"), "vpc.cidr", ipv4)}
	e.plan.VPCs = []*netmodel.VPC{e.vpc}
	if err := cmp.Or(e.readSubnets("public"), e.readSubnets("private")); err != nil {
		return nil, err
	}
	e.checkKeys(config, "eksctl", true)
	e.checkSubnets()
	groups := slices.Concat(config.get("nodeGroups").items(), config.get("managedNodeGroups").items())
	namesID := func(group value) bool { return slices.ContainsFunc(group.get("subnets").texts(), isSubnetID) }
	e.vpc.New = e.vpc.ID == "" && len(e.byID) == 0 && !slices.ContainsFunc(groups, namesID)
	if e.vpc.New {
		e.planVPC()
	}
	for _, group := range groups {
		if err := e.readGroup(group); err != nil {
			return nil, err
		}
	}
	if len(groups) == 0 {
		e.plan.Skip("the way out for workers", "the file has no node groups")
	}
	return e.plan, nil
}

func isSubnetID(name string) bool { return strings.HasPrefix(name, "subnet-") }

// readSubnets reads subnets that exist: eksctl finds each by its id, else by its cidr, else by its zone.
func (e *eksctlReader) readSubnets(topology string) error {
	entries := e.config.get("vpc", "subnets", topology)
	e.byName[topology] = map[string]*netmodel.Subnet{}
	for keyNode, node := range entries.node.Entries() {
		key, entry := value{keyNode, entries.doc}, value{node, entries.doc}
		if entry.isSet() && !entry.is(yamldoc.Mapping) {
			return entry.error("a subnet must be a mapping with an id, a cidr or an az")
		}
		s := &netmodel.Subnet{
			Name: key.text(), ID: entry.text("id"), At: entry.get("id").or(entry.get("cidr")).or(key).span(),
			Zone: entry.text("az"), ZoneAt: entry.get("az").or(key).span(), Blocks: e.block(entry.get("cidr"), "cidr", ipv4),
		}
		if s.Zone == "" && (e.isZone(s.Name) || s.ID == "" && !isWritten(entry.get("cidr"))) {
			s.Zone, s.ZoneIsHint = s.Name, s.ID != ""
		}
		e.add(s)
		e.byName[topology][s.Name] = s
		e.listed[topology] = append(e.listed[topology], s)
	}
	// Beside an id, eksctl lets a wrong zone in the key pass, unless the real zone is another entry's key.
	for _, s := range e.listed[topology] {
		if found := e.cloud.Subnets[s.ID]; found != nil && e.byName[topology][found.Zone] != nil {
			s.ZoneIsHint = false
		}
	}
	return nil
}

// isZone tells a key that is a zone from one that is a name, such as us-west-2a-spare.
func (e *eksctlReader) isZone(key string) bool {
	letter, inRegion := strings.CutPrefix(key, cmp.Or(e.plan.Region, regionOf(key)))
	return inRegion && letter != key && len(letter) == 1
}

func (e *eksctlReader) add(s *netmodel.Subnet) {
	e.vpc.Subnets = append(e.vpc.Subnets, s)
	if s.ID != "" {
		e.byID[s.ID] = s
	}
}

// planVPC stands in for the VPC that eksctl creates, with a public and a private subnet in each zone.
func (e *eksctlReader) planVPC() {
	const smallestVPC = 24
	e.vpc.Blocks, e.vpc.UnknownIPv4 = netmodel.Prefixes(e.vpc.Declared), len(e.vpc.Declared) == 0
	for _, s := range e.vpc.Subnets {
		s.New, s.Exit = true, netmodel.Exit{Why: "the spec gives neither its id nor the VPC's"}
	}
	if len(e.vpc.Subnets) > 0 {
		return
	}
	if len(e.vpc.Declared) > 0 && e.vpc.Declared[0].Bits() > smallestVPC {
		e.vpc.Shortages = []netmodel.Shortage{{
			At: e.vpc.Declared[0].At, Why: fmt.Sprintf("eksctl cannot cut its subnets from %s", e.vpc.Declared[0].Prefix),
			Fix: fmt.Sprintf("write a range between /%d and /%d", netmodel.LargestBlock, smallestVPC),
		}}
	}
	public, private := netmodel.Exit{Way: netmodel.Internet}, netmodel.Exit{Way: netmodel.Outbound}
	if e.config.text("vpc", "nat", "gateway") == "Disable" || e.isFullyPrivate() {
		private = netmodel.Exit{Way: netmodel.NoRoute}
	}
	for topology, exit := range map[string]netmodel.Exit{"public": public, "private": private} {
		s := &netmodel.Subnet{Name: topology, New: true, Exit: exit}
		e.add(s)
		e.listed[topology] = []*netmodel.Subnet{s}
	}
}

func (e *eksctlReader) isFullyPrivate() bool {
	return e.config.get("privateCluster", "enabled").answer() == netmodel.Yes
}

func (e *eksctlReader) readGroup(source value) error {
	if !source.is(yamldoc.Mapping) {
		return source.error("a node group must be a mapping")
	}
	g := &netmodel.Group{
		Name: source.text("name"), At: source.key("subnets").or(source.get("name")).or(source).span(), Services: coreServices(),
		PrivateAPI: cmp.Or(e.config.get("vpc", "clusterEndpoints", "privateAccess").answer(), netmodel.No),
	}
	if e.isFullyPrivate() {
		g.PrivateAPI = netmodel.Yes
		g.MakesEndpoints = e.config.get("privateCluster", "skipEndpointCreation").answer() != netmodel.Yes
	}
	if e.config.get("iam", "withOIDC").answer() == netmodel.Yes {
		g.Services = append(g.Services, "sts") // the VPC CNI then takes its role through a service account
	}
	if source.get("launchTemplate").isSet() {
		g.PublicIP = netmodel.Unknown
	}
	topology := "public"
	if source.get("privateNetworking").answer() == netmodel.Yes {
		topology = "private"
	}
	if names := source.get("subnets").items(); len(names) > 0 && (!e.vpc.New || len(e.byName[topology]) > 0) {
		e.addNamed(g, names, topology)
	} else {
		e.addAll(g, source, topology)
	}
	e.checkGroup(g, source, topology)
	e.plan.Groups = append(e.plan.Groups, g)
	return source.expect(yamldoc.Sequence, "subnets", "availabilityZones")
}

func (e *eksctlReader) addNamed(g *netmodel.Group, names []value, topology string) {
	for _, name := range names {
		s := cmp.Or(e.byName[topology][name.text()], e.byName["public"][name.text()], e.byName["private"][name.text()], e.byID[name.text()])
		if s == nil && isSubnetID(name.text()) {
			s = &netmodel.Subnet{ID: name.text(), At: name.span()}
			e.add(s)
		}
		if s == nil {
			unknownName(&e.builder, g, name, e.byName[topology])
			continue
		}
		g.Members = append(g.Members, &netmodel.Member{Subnet: s, At: name.span()})
	}
}

func (e *eksctlReader) addAll(g *netmodel.Group, source value, topology string) {
	g.Zones = source.get("availabilityZones").texts()
	for _, s := range e.listed[topology] {
		g.Members = append(g.Members, &netmodel.Member{Subnet: s, At: g.At})
	}
	switch {
	case len(g.Members) > 0:
	case len(e.listed) == 0:
		e.plan.Skip("the way out of "+g.Label(), "the file names no subnets for it")
	default:
		e.flaw(netmodel.UnknownName, g.At, fmt.Sprintf("%s gets the %s subnets, and the spec has none", g.Label(), topology),
			fmt.Sprintf("add some under vpc.subnets.%s, or set privateNetworking: %t", topology, topology == "public"))
	}
}
