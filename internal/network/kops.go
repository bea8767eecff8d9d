package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

// The types of a kops subnet. Private and DualStack ones go out through a NAT gateway.
const (
	publicSubnet    = "Public"
	utilitySubnet   = "Utility"
	privateSubnet   = "Private"
	dualStackSubnet = "DualStack"
)

func isKops(root value, kind string) bool {
	group, _, _ := strings.Cut(root.text("apiVersion"), "/")
	return root.text("kind") == kind && (group == "kops.k8s.io" || group == "kops")
}

type kopsReader struct {
	builder

	client   *matrix.Client
	cloud    *netmodel.Cloud
	cluster  value
	network  value // the mapping that holds the network's fields
	provider string
	vpc      *netmodel.VPC
	subnets  []kopsSubnet
	primary  netip.Prefix // networkCIDR; zero if it is not known
}

type kopsSubnet struct {
	*netmodel.Subnet

	source value
	kind   string
}

func readKops(cluster value, documents []value, cloud *netmodel.Cloud, client *matrix.Client) (*netmodel.Plan, error) {
	k := &kopsReader{builder: builder{&netmodel.Plan{}, true}, client: client, cloud: cloud, cluster: cluster}
	if err := k.locateFields(); err != nil {
		return nil, err
	}
	k.plan.IPv6 = strings.Contains(k.network.text("nonMasqueradeCIDR"), ":")
	k.readVPC()
	for _, item := range k.network.get("subnets").items() {
		if err := k.readSubnet(item); err != nil {
			return nil, err
		}
	}
	k.checkKeys(cluster, "kops", false)
	k.checkList()
	k.checkTypes()
	k.carve()
	k.readRanges()
	for _, existing := range cloud.Subnets {
		existing.Ours = slices.Contains(existing.Owners, cluster.text("metadata", "name"))
	}
	if k.vpc.OtherCloud {
		k.plan.Skip("what exists already, and the way out for workers", "they are checked only on AWS")
		return k.plan, nil
	}
	return k.plan, k.readGroups(documents)
}

// locateFields knows where each API version keeps the network.
func (k *kopsReader) locateFields() error {
	spec, where := k.cluster.get("spec"), "spec"
	switch _, version, _ := strings.Cut(k.cluster.text("apiVersion"), "/"); version {
	case "v1alpha2":
		k.network = spec
	case "v1alpha3":
		k.network, where = spec.get("networking"), "spec.networking"
	default:
		return k.cluster.get("apiVersion").error("only a kops Cluster of v1alpha2 or v1alpha3 can be read")
	}
	k.provider = spec.text("cloudProvider")
	for name := range spec.get("cloudProvider").node.Entries() {
		k.provider = name.Value
	}
	k.provider = cmp.Or(k.provider, "aws")
	err := cmp.Or(k.network.expect(yamldoc.Sequence, "subnets", "additionalNetworkCIDRs"), k.network.expect(yamldoc.Scalar, "networkID"))
	if err == nil && k.provider == "aws" && len(k.network.get("subnets").items()) == 0 {
		return k.cluster.get("kind").error("nothing to check: the Cluster has no " + where + ".subnets")
	}
	return err
}

// anchor is where findings point that are about a field which the spec leaves out.
func (k *kopsReader) anchor() netmodel.Span {
	return k.network.get("networkID").or(k.network.key("subnets")).or(k.cluster.get("kind")).span()
}

func (k *kopsReader) readVPC() {
	id, written := k.network.text("networkID"), k.network.get("networkCIDR")
	exists := id != ""
	for _, subnet := range k.network.get("subnets").items() {
		if found := k.cloud.Subnets[subnet.text("id")]; found != nil {
			id = cmp.Or(id, found.VPC)
		}
		exists = exists || subnet.text("id") != ""
	}
	k.vpc = &netmodel.VPC{ID: id, New: !exists, OtherCloud: k.provider != "aws", EnforcesDeclared: true, UnknownIPv6: !exists}
	k.vpc.Declared, k.plan.VPCs = k.block(written, "networkCIDR", ipv4), []*netmodel.VPC{k.vpc}
	if !isWritten(written) {
		if prefix := k.defaultNetwork(); prefix.IsValid() {
			k.vpc.Declared = []netmodel.Block{derived(prefix, "networkCIDR", k.anchor(), matrix.All())}
		}
	}
	var additional []netmodel.Block
	for _, item := range k.network.get("additionalNetworkCIDRs").items() {
		additional = append(additional, k.block(item, "additionalNetworkCIDRs", eitherIP)...)
	}
	// Without the primary block, the others say nothing about where a subnet may lie.
	if len(k.vpc.Declared) > 0 {
		k.primary = k.vpc.Declared[0].Prefix
		k.vpc.Declared = append(k.vpc.Declared, additional...)
	}
	k.vpc.UnknownIPv4 = !k.primary.IsValid()
	if k.vpc.New || k.vpc.OtherCloud {
		k.vpc.Blocks = netmodel.Prefixes(k.vpc.Declared)
	}
}

func (k *kopsReader) defaultNetwork() netip.Prefix {
	switch existing := k.cloud.VPCs[k.vpc.ID]; {
	case len(existing) > 0 && existing[0].Addr().Is4():
		return existing[0]
	case k.vpc.New && k.provider == "aws":
		return netip.MustParsePrefix("172.20.0.0/16")
	case k.vpc.New && k.provider == "azure":
		return netip.MustParsePrefix("10.0.0.0/16")
	}
	return netip.Prefix{}
}

func (k *kopsReader) readSubnet(item value) error {
	if !item.is(yamldoc.Mapping) {
		return item.error("each of subnets must be a mapping")
	}
	s := kopsSubnet{source: item, kind: item.text("type"), Subnet: &netmodel.Subnet{
		Name: item.text("name"), ID: item.text("id"), New: item.text("id") == "",
		At: item.get("name").or(item).span(), Zone: item.text("zone"), ZoneAt: item.get("zone").span(),
	}}
	if !s.New {
		s.At = item.get("id").span()
	}
	s.Blocks = append(k.block(item.get("cidr"), "cidr", ipv4), k.ipv6Block(item.get("ipv6CIDR"))...)
	s.Exit = kopsExit(s.kind, item.text("egress"))
	k.plan.Region = cmp.Or(k.plan.Region, regionOf(s.Zone))
	k.subnets = append(k.subnets, s)
	k.vpc.Subnets = append(k.vpc.Subnets, s.Subnet)
	return item.expect(yamldoc.Scalar, "name", "id", "zone", "type", "egress")
}

// kopsExit returns the way out that kops builds for a new subnet.
func kopsExit(kind, egress string) netmodel.Exit {
	switch target, _, _ := strings.Cut(egress, "-"); {
	case egress == "External":
		return netmodel.Exit{Way: netmodel.Elsewhere, Why: "its egress is External, so its routes are set up by somebody else"}
	case kind == publicSubnet || kind == utilitySubnet:
		return netmodel.Exit{Way: netmodel.Internet}
	case target == "" || target == "eipalloc":
		return netmodel.Exit{Way: netmodel.Outbound}
	case target == "nat":
		return netmodel.Exit{Way: netmodel.Outbound, Target: egress}
	}
	return netmodel.Exit{Way: netmodel.Elsewhere, Why: "its egress is " + egress + ", which cannot be judged from this VPC"}
}

// ipv6Block also reads /64#1a, which is block 0x1a of that size in the VPC's IPv6 block.
func (k *kopsReader) ipv6Block(v value) []netmodel.Block {
	relative, isRelative := strings.CutPrefix(v.text(), "/")
	if !isRelative {
		return k.block(v, "ipv6CIDR", ipv6)
	}
	size, number, _ := strings.Cut(relative, "#")
	length, sizeErr := strconv.ParseUint(size, 10, 8)
	n, numberErr := strconv.ParseUint(number, 16, 63)
	base := k.ipv6Base()
	prefix, fits := cidr.Nth(base, int(length), n)
	switch {
	case sizeErr != nil || numberErr != nil || number != strings.ToLower(number):
		k.flaw(netmodel.BadBlock, v.span(), fmt.Sprintf("ipv6CIDR %.60q is not a valid range", v.text()), "write a size and a number in lower-case hexadecimal, such as /64#1a")
	case !fits:
		k.flaw(netmodel.BadBlock, v.span(), fmt.Sprintf("ipv6CIDR %s lies outside the VPC's IPv6 block, which is a /%d", v.text(), base.Bits()), "write a /64 with a lower number")
	default:
		return []netmodel.Block{{Prefix: prefix, At: v.span(), Field: "ipv6CIDR", By: matrix.All(), Base: base}}
	}
	return nil
}

func (k *kopsReader) ipv6Base() netip.Prefix {
	const fromAmazon, largest = 56, 44
	if k.vpc.New {
		return netmodel.Placeholder(fromAmazon)
	}
	if blocks := cidr.SameFamily(k.cloud.VPCs[k.vpc.ID], netmodel.Placeholder(largest)); len(blocks) > 0 {
		return blocks[0]
	}
	return netmodel.Placeholder(largest)
}

func (k *kopsReader) checkList() {
	named := map[string]bool{}
	mixed := false
	for _, s := range k.subnets {
		if named[s.Name] {
			k.flaw(netmodel.BadList, s.source.get("name").or(s.source).span(), fmt.Sprintf("two subnets are named %q", s.Name), "give each subnet a name of its own")
		}
		named[s.Name] = true
		if s.New != k.subnets[0].New && !mixed {
			mixed = true
			k.flaw(netmodel.BadList, s.At, fmt.Sprintf("only one of %s and %s has an id", k.subnets[0].Label(), s.Label()), "give every subnet an id, or none")
		}
	}
}
