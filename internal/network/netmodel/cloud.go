package netmodel

import (
	"net/netip"
	"slices"
)

// Listing is a kind of data about a cloud, named as in "aws ec2 describe-…".
type Listing string

// The listings.
const (
	VPCs        Listing = "vpcs"
	Subnets     Listing = "subnets"
	RouteTables Listing = "route-tables"
	NATGateways Listing = "nat-gateways"
	Endpoints   Listing = "vpc-endpoints"
)

// Hidden stands for an id that is secret or not yet known.
const Hidden = "?"

// Cloud is what exists, as far as it is known. Maps are by id unless they say otherwise.
type Cloud struct {
	VPCs      map[string][]netip.Prefix // the primary block first
	Subnets   map[string]*CloudSubnet
	Tables    map[string]*Table
	TableOf   map[string]string // by subnet; may be Hidden
	MainTable map[string]string // by VPC; may be Hidden
	NATs      map[string]*NAT
	Endpoints map[Service][]*Endpoint

	whole map[coverage]bool
}

type coverage struct {
	listing Listing
	vpc     string
}

// NewCloud returns a cloud of which nothing is known.
func NewCloud() *Cloud {
	return &Cloud{
		VPCs: map[string][]netip.Prefix{}, Subnets: map[string]*CloudSubnet{}, Tables: map[string]*Table{},
		TableOf: map[string]string{}, MainTable: map[string]string{}, NATs: map[string]*NAT{},
		Endpoints: map[Service][]*Endpoint{}, whole: map[coverage]bool{},
	}
}

// Cover records that a listing is complete for one VPC, or for any if vpc is empty.
func (c *Cloud) Cover(listing Listing, vpc string) { c.whole[coverage{listing, vpc}] = true }

// Covers reports whether a listing is complete for a VPC, so that anything absent from it does not exist.
func (c *Cloud) Covers(listing Listing, vpc string) bool {
	if listing == VPCs {
		return len(c.VPCs[vpc]) > 0
	}
	return vpc != "" && (c.whole[coverage{listing, vpc}] || c.whole[coverage{listing, ""}])
}

// CloudSubnet is a subnet that exists.
type CloudSubnet struct {
	ID, VPC  string
	Zone     string
	Blocks   []netip.Prefix
	PublicIP Answer   // MapPublicIpOnLaunch
	Owners   []string // the clusters that its tags name as its owner
	Ours     bool     // it belongs to the cluster or stack of the spec
}

// isIPv6Only reports whether the subnet has blocks, and no IPv4 one.
func (s *CloudSubnet) isIPv6Only() bool {
	return len(s.Blocks) > 0 && !slices.ContainsFunc(s.Blocks, func(p netip.Prefix) bool { return p.Addr().Is4() })
}

// Table is a route table.
type Table struct {
	Routes  []Route
	Partial bool // it may have more routes
}

// Route is one line of a table.
type Route struct {
	To        netip.Prefix // zero for a prefix list, or a value secret or unknown
	Target    string       // an id, whose prefix says what it is; "local"; or Hidden
	Blackhole bool
}

// NAT is a NAT gateway.
type NAT struct {
	Subnet  string // empty for a regional one; may be Hidden
	State   string // empty if it is available
	Private bool
}

// Service is an AWS service in one VPC. Its name has no region: "ecr.api".
type Service struct{ VPC, Name string }

// Endpoint is a VPC endpoint that is available.
type Endpoint struct {
	ID         string
	Gateway    bool
	Tables     []string // those that a gateway serves; holds Hidden if they are not all known
	PrivateDNS Answer
}
