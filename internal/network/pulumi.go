package network

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/compatctl/compatctl/internal/network/netmodel"
)

type pulumiReader struct {
	builder

	cloud  *netmodel.Cloud
	byKind map[string][]*resource
	vpcs   map[string]*netmodel.VPC // those that the stack has or puts subnets in, by id and by URN
	owned  map[string]bool          // the ids of the VPCs whose whole stack is in the file
}

const whyHidden = "it is secret or not yet known"

// readPulumi reads a stack export or a preview. What the stack knows about the network is added to the cloud.
func readPulumi(root value, cloud *netmodel.Cloud) (*netmodel.Plan, error) {
	p := &pulumiReader{
		builder: builder{plan: &netmodel.Plan{}}, cloud: cloud,
		byKind: map[string][]*resource{}, vpcs: map[string]*netmodel.VPC{}, owned: map[string]bool{},
	}
	current, former := resourcesOf(root)
	for _, r := range current {
		p.byKind[r.kind] = append(p.byKind[r.kind], r)
	}
	p.plan.Region = stackRegion(root, current)
	for _, r := range former {
		p.remove(r)
	}
	p.readVPCs()
	for _, r := range p.byKind["ec2/subnet"] {
		p.readSubnet(r)
	}
	p.readRouting()
	p.readGroups()
	if len(p.plan.VPCs)+len(p.plan.Gaps) == 0 {
		return nil, fmt.Errorf("%s: nothing to check: it has no EKS cluster, node group or subnet; a preview lists unchanged resources only with --show-sames", root.doc.file.Path)
	}
	if len(p.plan.Groups) == 0 {
		p.plan.Skip("the way out for workers", "the file shows no node groups")
	}
	return p.plan, nil
}

// stackRegion returns the region, or "" if the stack has none or several.
func stackRegion(root value, resources []*resource) string {
	region := ""
	for _, r := range resources {
		if its := r.text("region"); r.state.text("type") == "pulumi:providers:aws" && its != "" {
			if region != "" && its != region {
				return ""
			}
			region = its
		}
	}
	return cmp.Or(region, readable(root.get("config"), "aws:region"))
}

func (p *pulumiReader) readVPCs() {
	for _, r := range p.byKind["ec2/vpc"] {
		v := &netmodel.VPC{ID: r.id, New: r.id == ""}
		p.vpcs[r.urn], p.vpcs[cmp.Or(r.id, r.urn)], p.plan.VPCs = v, v, append(p.plan.VPCs, v)
		blocks := append(p.property(r, "cidrBlock", ipv4), p.property(r, "ipv6CidrBlock", ipv6)...)
		if v.New {
			v.Declared, v.Blocks, v.UnknownIPv4, v.UnknownIPv6 = blocks, netmodel.Prefixes(blocks), len(blocks) == 0, true
		} else if r.complete {
			p.owned[r.id] = true
			p.cloud.Cover(netmodel.Endpoints, r.id)
		}
	}
	p.addBlocks("ec2/vpcIpv4CidrBlockAssociation", "cidrBlock", ipv4)
	p.addBlocks("ec2/vpcIpv6CidrBlockAssociation", "ipv6CidrBlock", ipv6)
}

func (p *pulumiReader) addBlocks(kind, field string, want family) {
	for _, r := range p.byKind[kind] {
		if v := p.vpcOf(r); v != nil {
			blocks := netmodel.Prefixes(p.property(r, field, want))
			v.Blocks = append(v.Blocks, blocks...)
			v.UnknownIPv4 = v.UnknownIPv4 || len(blocks) == 0 && want == ipv4
			v.UnknownIPv6 = v.UnknownIPv6 || len(blocks) == 0 && want == ipv6
		}
	}
}

func (p *pulumiReader) property(r *resource, field string, want family) []netmodel.Block {
	if isHidden(r.get(field)) {
		if r.id == "" {
			p.plan.Skip(fmt.Sprintf("the %s of %q", field, r.name()), whyHidden)
		}
		return nil
	}
	return p.block(r.get(field), field, want)
}

// vpcOf returns nil if the resource's VPC is secret or unknown.
func (p *pulumiReader) vpcOf(r *resource) *netmodel.VPC {
	id := r.text("vpcId")
	if id == "" || id == netmodel.Hidden {
		if v := p.vpcs[r.dependency("vpcId")]; v != nil && v.New {
			return v
		}
		return nil
	}
	if p.vpcs[id] == nil {
		p.vpcs[id] = &netmodel.VPC{ID: id}
		p.plan.VPCs = append(p.plan.VPCs, p.vpcs[id])
	}
	return p.vpcs[id]
}

func (p *pulumiReader) readSubnet(r *resource) {
	v := p.vpcOf(r)
	if v == nil || r.id == "" && !r.changes && !r.complete {
		p.plan.Skip(fmt.Sprintf("subnet %q", r.name()), "its id or its VPC is secret or not yet known")
		return
	}
	s := &netmodel.Subnet{
		Name: r.name(), ID: r.id, New: r.id == "", At: r.state.get("id").or(r.state.get("type")).span(),
		Blocks: append(p.property(r, "cidrBlock", ipv4), p.property(r, "ipv6CidrBlock", ipv6)...),
	}
	v.Subnets = append(v.Subnets, s)
	existing := p.cloud.Subnets[r.id]
	if existing == nil && !s.New && !p.cloud.Covers(netmodel.Subnets, v.ID) {
		existing = &netmodel.CloudSubnet{ID: r.id, VPC: v.ID, Blocks: netmodel.Prefixes(s.Blocks)}
		if isHidden(r.get("cidrBlock")) {
			existing.Blocks = nil // or it would pass for IPv6-only
		}
		p.cloud.Subnets[r.id] = existing
	}
	if existing != nil && (r.changes || existing.PublicIP == netmodel.Unset) {
		existing.PublicIP = cmp.Or(r.get("mapPublicIpOnLaunch").answer(), netmodel.No)
	}
	if existing != nil && r.changes {
		s.Blocks = nil // an update may add an IPv6 block, so what differs is no fault
	}
}

// prefixOf returns the zero Prefix for a value that is absent, hidden or malformed.
func prefixOf(text string) netip.Prefix {
	prefix, _ := netip.ParsePrefix(text)
	return prefix.Masked()
}
