package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/network/netmodel"
)

// listing is the output of any of the commands. Keys are matched without regard to case.
type listing struct {
	Vpcs         []awsVPC
	Subnets      []awsSubnet
	RouteTables  []awsTable
	NatGateways  []awsNAT
	VpcEndpoints []awsEndpoint
	NextToken    string
}

// entry is one item of a listing.
type entry interface {
	ids() (own, vpc string)
	addTo(*netmodel.Cloud)
}

func (r *awsReader) add(l *listing) error {
	var together []string
	for _, vpc := range l.Vpcs {
		together = append(together, vpc.VpcID)
	}
	r.together = append(r.together, together)
	return cmp.Or(
		addEntries(r, l, netmodel.VPCs, l.Vpcs),
		addEntries(r, l, netmodel.Subnets, l.Subnets),
		addEntries(r, l, netmodel.RouteTables, l.RouteTables),
		addEntries(r, l, netmodel.NATGateways, l.NatGateways),
		addEntries(r, l, netmodel.Endpoints, l.VpcEndpoints))
}

func addEntries[E entry](r *awsReader, l *listing, kind netmodel.Listing, entries []E) error {
	if entries == nil {
		return nil
	}
	vpcs := make([]string, len(entries))
	for i, e := range entries {
		own, vpc := e.ids()
		if own == "" || vpc == "" {
			return fmt.Errorf("entry %d of describe-%s lacks its own id, its VpcId or its addresses; fetch it again without --query", i+1, kind)
		}
		vpcs[i] = vpc
		e.addTo(r.cloud)
	}
	r.cover(l, kind, vpcs)
	return nil
}

type awsState struct{ State string }

func (s awsState) isAssociated() bool { return s.State == "" || s.State == "associated" }

// awsBlocks are the addresses of a VPC or a subnet.
type awsBlocks struct {
	CidrBlock               netip.Prefix
	CidrBlockAssociationSet []struct {
		CidrBlock      netip.Prefix
		CidrBlockState awsState
	}
	Ipv6CidrBlockAssociationSet []struct {
		Ipv6CidrBlock      netip.Prefix
		Ipv6CidrBlockState awsState
	}
}

func (b awsBlocks) blocks() []netip.Prefix {
	all := []netip.Prefix{b.CidrBlock.Masked()}
	for _, a := range b.CidrBlockAssociationSet {
		if a.CidrBlockState.isAssociated() && a.CidrBlock != b.CidrBlock {
			all = append(all, a.CidrBlock.Masked())
		}
	}
	for _, a := range b.Ipv6CidrBlockAssociationSet {
		if a.Ipv6CidrBlockState.isAssociated() {
			all = append(all, a.Ipv6CidrBlock.Masked())
		}
	}
	return slices.DeleteFunc(all, func(p netip.Prefix) bool { return !p.IsValid() })
}

// identify returns no id for an entry without addresses, with which nothing would ever be seen to overlap.
func (b awsBlocks) identify(id string) string {
	if len(b.blocks()) == 0 {
		return ""
	}
	return id
}

type awsVPC struct {
	awsBlocks

	VpcID string
}

func (v awsVPC) ids() (own, vpc string)  { return v.identify(v.VpcID), v.VpcID }
func (v awsVPC) addTo(c *netmodel.Cloud) { c.VPCs[v.VpcID] = v.blocks() }

type awsSubnet struct {
	awsBlocks

	SubnetID, VpcID     string
	AvailabilityZone    string
	MapPublicIPOnLaunch *bool
	Tags                []struct{ Key, Value string }
}

func (s awsSubnet) ids() (own, vpc string) { return s.identify(s.SubnetID), s.VpcID }

func (s awsSubnet) addTo(c *netmodel.Cloud) {
	c.Subnets[s.SubnetID] = &netmodel.CloudSubnet{
		ID: s.SubnetID, VPC: s.VpcID, Zone: s.AvailabilityZone,
		Blocks: s.blocks(), PublicIP: answerOf(s.MapPublicIPOnLaunch), Owners: s.owners(),
	}
}

const clusterTag = "kubernetes.io/cluster/"

// owners reads today's tag and the one before it. A subnet that is tagged as shared belongs to somebody else.
func (s awsSubnet) owners() []string {
	var owners, sharers []string
	for _, tag := range s.Tags {
		switch cluster, isClusterTag := strings.CutPrefix(tag.Key, clusterTag); {
		case tag.Key == "KubernetesCluster":
			owners = append(owners, tag.Value)
		case isClusterTag && tag.Value == "owned":
			owners = append(owners, cluster)
		case isClusterTag:
			sharers = append(sharers, cluster)
		}
	}
	return slices.DeleteFunc(owners, func(cluster string) bool { return slices.Contains(sharers, cluster) })
}

func answerOf(flag *bool) netmodel.Answer {
	switch {
	case flag == nil:
		return netmodel.Unset
	case *flag:
		return netmodel.Yes
	}
	return netmodel.No
}

type awsTable struct {
	RouteTableID, VpcID string
	Associations        []struct {
		Main             bool
		SubnetID         string
		AssociationState awsState
	}
	Routes []awsRoute
}

type awsRoute struct {
	DestinationCidrBlock, DestinationIpv6CidrBlock netip.Prefix

	GatewayID, NatGatewayID, TransitGatewayID, InstanceID, NetworkInterfaceID, VpcPeeringConnectionID string
	EgressOnlyInternetGatewayID, CoreNetworkArn, LocalGatewayID, CarrierGatewayID, State              string
}

func (t awsTable) ids() (own, vpc string) { return t.RouteTableID, t.VpcID }

func (t awsTable) addTo(c *netmodel.Cloud) {
	table := &netmodel.Table{Partial: t.Routes == nil}
	for _, r := range t.Routes {
		if blackhole := r.State == "blackhole"; blackhole || r.State == "active" || r.State == "" {
			target := cmp.Or(r.NatGatewayID, r.GatewayID, r.TransitGatewayID, r.InstanceID, r.NetworkInterfaceID, r.VpcPeeringConnectionID,
				r.EgressOnlyInternetGatewayID, r.CoreNetworkArn, r.LocalGatewayID, r.CarrierGatewayID, "a target of another kind")
			table.Routes = append(table.Routes, netmodel.Route{To: cmp.Or(r.DestinationCidrBlock, r.DestinationIpv6CidrBlock), Target: target, Blackhole: blackhole})
		}
	}
	c.Tables[t.RouteTableID] = table
	for _, a := range t.Associations {
		switch {
		case !a.AssociationState.isAssociated():
		case a.Main:
			c.MainTable[t.VpcID] = t.RouteTableID
		case a.SubnetID != "":
			c.TableOf[a.SubnetID] = t.RouteTableID
		}
	}
}

type awsNAT struct{ NatGatewayID, VpcID, SubnetID, State, ConnectivityType string }

func (n awsNAT) ids() (own, vpc string) { return n.NatGatewayID, n.VpcID }

func (n awsNAT) addTo(c *netmodel.Cloud) {
	nat := &netmodel.NAT{Subnet: n.SubnetID, Private: n.ConnectivityType == "private"}
	if n.State != "available" {
		nat.State = n.State
	}
	c.NATs[n.NatGatewayID] = nat
}

type awsEndpoint struct {
	VpcEndpointID, VpcID, ServiceName, VpcEndpointType, State string

	PrivateDNSEnabled *bool
	RouteTableIDs     []string
}

func (e awsEndpoint) ids() (own, vpc string) { return cmp.Or(e.VpcEndpointID, e.ServiceName), e.VpcID }

func (e awsEndpoint) addTo(c *netmodel.Cloud) {
	if e.State != "" && !strings.EqualFold(e.State, "available") {
		return
	}
	endpoint := &netmodel.Endpoint{ID: e.VpcEndpointID, Gateway: e.VpcEndpointType == "Gateway", Tables: e.RouteTableIDs, PrivateDNS: answerOf(e.PrivateDNSEnabled)}
	if e.RouteTableIDs == nil {
		endpoint.Tables = []string{netmodel.Hidden}
	}
	service := serviceOf(e.VpcID, e.ServiceName)
	c.Endpoints[service] = append(c.Endpoints[service], endpoint)
}

// serviceOf drops the prefix and the region from a name such as com.amazonaws.us-west-2.ecr.api. Each partition
// has a prefix of its own, as in gov.ic.c2s.us-iso-east-1.ec2, so it goes by the look of the region.
func serviceOf(vpc, name string) netmodel.Service {
	labels := strings.Split(name, ".")
	region := slices.IndexFunc(labels, func(label string) bool { return regionOf(label) == label })
	if region < 0 {
		return netmodel.Service{VPC: vpc}
	}
	return netmodel.Service{VPC: vpc, Name: strings.Join(labels[region+1:], ".")}
}
