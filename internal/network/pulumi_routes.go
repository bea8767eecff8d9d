package network

import (
	"cmp"
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/network/netmodel"
)

// remove takes out of the cloud what a preview deletes, or will put back in another form.
func (p *pulumiReader) remove(r *resource) {
	switch r.kind {
	case "ec2/subnet":
		if existing := p.cloud.Subnets[r.id]; existing != nil && r.removed {
			existing.Ours = true
		}
	case "ec2/natGateway":
		if r.removed && r.id != "" {
			p.cloud.NATs[r.id] = &netmodel.NAT{State: "deleted by this update"}
		}
	case "ec2/routeTableAssociation":
		delete(p.cloud.TableOf, r.text("subnetId"))
	case "ec2/route":
		if table := p.cloud.Tables[r.text("routeTableId")]; table != nil {
			dropRoute(table, routeOf(r.text))
		}
	}
}

func dropRoute(table *netmodel.Table, like netmodel.Route) {
	table.Routes = slices.DeleteFunc(table.Routes, func(r netmodel.Route) bool { return r.To.IsValid() && r.To == like.To })
}

// readRouting fills in what AWS's own listings lack, and lays a preview's changes over them.
func (p *pulumiReader) readRouting() {
	listed := maps.Clone(p.cloud.Tables)
	p.readTables(listed)
	for _, r := range p.byKind["ec2/route"] {
		id := r.text("routeTableId")
		if id == netmodel.Hidden || listed[id] != nil && !r.changes {
			continue
		}
		if p.cloud.Tables[id] == nil {
			p.cloud.Tables[id] = &netmodel.Table{Partial: true}
		}
		route := routeOf(r.text)
		route.Blackhole = !r.changes && r.text("state") == "blackhole"
		if r.changes {
			dropRoute(p.cloud.Tables[id], route)
		}
		p.cloud.Tables[id].Routes = append(p.cloud.Tables[id].Routes, route)
	}
	p.readAssociations()
	for _, r := range p.byKind["ec2/natGateway"] {
		if p.cloud.NATs[r.id] == nil {
			p.cloud.NATs[r.id] = &netmodel.NAT{Subnet: r.text("subnetId"), Private: r.text("connectivityType") == "private"}
		}
	}
	p.readEndpoints()
}

func (p *pulumiReader) readTables(listed map[string]*netmodel.Table) {
	// A route whose table is unknown could be in any of the stack's.
	unplaced := slices.ContainsFunc(p.byKind["ec2/route"], func(r *resource) bool { return r.text("routeTableId") == netmodel.Hidden })
	for _, r := range p.byKind["ec2/vpc"] {
		if main := r.text("mainRouteTableId"); main != "" && p.cloud.MainTable[r.id] == "" {
			p.cloud.MainTable[r.id] = main
			p.cloud.Tables[main] = cmp.Or(listed[main], &netmodel.Table{Partial: !r.complete || unplaced})
		}
	}
	for _, r := range slices.Concat(p.byKind["ec2/routeTable"], p.byKind["ec2/defaultRouteTable"]) {
		id, inline := cmp.Or(r.id, r.text("defaultRouteTableId")), listOf(r.get("routes"))
		if id == "" || listed[id] != nil && (!r.changes || len(inline) == 0) {
			continue
		}
		table := &netmodel.Table{Partial: !r.complete && len(inline) == 0 || unplaced}
		for _, route := range inline {
			table.Routes = append(table.Routes, routeOf(func(keys ...string) string { return readable(route, keys...) }))
		}
		p.cloud.Tables[id] = table
	}
}

// routeOf reads a Route resource, or a route inside a RouteTable.
func routeOf(text func(...string) string) netmodel.Route {
	route := netmodel.Route{To: prefixOf(cmp.Or(text("destinationCidrBlock"), text("destinationIpv6CidrBlock"), text("cidrBlock"), text("ipv6CidrBlock")))}
	for _, key := range []string{
		"natGatewayId", "gatewayId", "transitGatewayId", "egressOnlyGatewayId", "vpcEndpointId", "networkInterfaceId",
		"instanceId", "vpcPeeringConnectionId", "coreNetworkArn", "localGatewayId", "carrierGatewayId",
	} {
		route.Target = cmp.Or(route.Target, text(key))
	}
	route.Target = cmp.Or(route.Target, netmodel.Hidden)
	return route
}

func (p *pulumiReader) readAssociations() {
	for _, r := range p.byKind["ec2/mainRouteTableAssociation"] {
		if vpc := r.text("vpcId"); r.changes || !p.cloud.Covers(netmodel.RouteTables, vpc) {
			p.cloud.MainTable[vpc] = cmp.Or(r.text("routeTableId"), netmodel.Hidden)
		}
	}
	unplaced := false
	for _, r := range p.byKind["ec2/routeTableAssociation"] {
		subnet := r.text("subnetId")
		existing := p.cloud.Subnets[subnet]
		listed := p.cloud.TableOf[subnet] != "" || existing != nil && p.cloud.Covers(netmodel.RouteTables, existing.VPC)
		unplaced = unplaced || subnet == netmodel.Hidden
		if r.changes || !listed {
			p.cloud.TableOf[subnet] = cmp.Or(r.text("routeTableId"), netmodel.Hidden)
		}
	}
	// A stack that made both the VPC and the subnet would also hold the association, if there were one.
	for _, r := range p.byKind["ec2/subnet"] {
		vpc := r.text("vpcId")
		switch {
		case !r.complete || !p.owned[vpc] || p.cloud.TableOf[r.id] != "" || p.cloud.Covers(netmodel.RouteTables, vpc):
		case unplaced:
			p.cloud.TableOf[r.id] = netmodel.Hidden
		case p.cloud.MainTable[vpc] != "":
			p.cloud.TableOf[r.id] = p.cloud.MainTable[vpc]
		}
	}
}

func (p *pulumiReader) readEndpoints() {
	attached := map[string][]string{}
	for _, r := range p.byKind["ec2/vpcEndpointRouteTableAssociation"] {
		attached[r.text("vpcEndpointId")] = append(attached[r.text("vpcEndpointId")], r.text("routeTableId"))
	}
	for _, r := range p.byKind["ec2/vpcEndpoint"] {
		endpoint := &netmodel.Endpoint{
			ID: r.id, Gateway: cmp.Or(r.text("vpcEndpointType"), "Gateway") == "Gateway",
			Tables: attached[cmp.Or(r.id, netmodel.Hidden)], PrivateDNS: cmp.Or(r.get("privateDnsEnabled").answer(), netmodel.No),
		}
		for _, table := range listOf(r.get("routeTableIds")) {
			endpoint.Tables = append(slices.Clip(endpoint.Tables), table.text())
		}
		service := serviceOf(r.text("vpcId"), r.text("serviceName"))
		if r.text("serviceName") == netmodel.Hidden {
			service.Name = netmodel.Hidden
		}
		p.cloud.Endpoints[service] = append(p.cloud.Endpoints[service], endpoint)
	}
}
