package network

import (
	"net/netip"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/matrix"
)

// readRanges reads the pod, service and non-masquerade ranges, with the defaults that kops gives them.
func (k *kopsReader) readRanges() {
	pods, services := k.network.get("podCIDR"), k.network.get("serviceClusterIPRange")
	r := &netmodel.Ranges{
		Networking: k.networking(),
		Pods:       k.block(pods, "podCIDR", eitherIP),
		Services:   k.block(services, "serviceClusterIPRange", eitherIP),
		Controller: k.block(k.cluster.get("spec", "kubeControllerManager", "clusterCIDR"), "kubeControllerManager.clusterCIDR", eitherIP),
	}
	k.plan.Ranges, k.vpc.Avoid = r, netmodel.Prefixes(r.Services)
	r.NonMasquerade = k.nonMasquerade(r.Networking)
	if r.NonMasquerade == nil {
		k.plan.Skip("the ranges that follow from nonMasqueradeCIDR", "its value is not known")
		return
	}
	if r.Networking == "gce" {
		return // kops takes the others from the project's free addresses
	}
	if upper, fits := cidr.Nth(r.NonMasquerade.Prefix, r.NonMasquerade.Bits()+1, 1); fits && !isWritten(pods) && !k.plan.IPv6 {
		r.Pods = []netmodel.Block{derived(upper, "podCIDR", r.NonMasquerade.At, matrix.All())}
	}
	if !isWritten(services) {
		r.Services = k.defaultServices(r.NonMasquerade)
	}
}

func (k *kopsReader) networking() string {
	options := k.cluster.get("spec", "networking")
	switch {
	case options.get("amazonvpc").or(options.get("amazonVPC")).isSet():
		return "amazonvpc"
	case options.get("lyftvpc").isSet():
		return "lyftvpc"
	case options.text("cilium", "ipam") == "eni":
		return "cilium-eni"
	case options.get("gce").or(options.get("gcp")).isSet():
		return "gce"
	}
	return ""
}

func (k *kopsReader) nonMasquerade(networking string) *netmodel.Block {
	const field = "nonMasqueradeCIDR"
	written := k.network.get(field)
	blocks := k.block(written, field, eitherIP)
	switch {
	case networking == "amazonvpc" && !isWritten(k.network.get("networkCIDR")) && !k.plan.IPv6:
		// kops overwrites even a written value when it fills in networkCIDR.
		blocks = nil
		if k.primary.IsValid() {
			blocks = append(blocks, derived(k.primary, field, k.anchor(), matrix.All()))
		}
	case !isWritten(written) && networking != "gce":
		at := k.anchor()
		if len(k.vpc.Declared) > 0 {
			at = k.vpc.Declared[0].At
		}
		blocks = append(blocks, derived(netip.MustParsePrefix("100.64.0.0/10"), field, at, matrix.All()))
	case len(blocks) > 0 && k.plan.IPv6 && blocks[0].Bits() > 0:
		k.flaw(netmodel.BadBlock, written.span(), "an IPv6 nonMasqueradeCIDR can only be ::/0", "write ::/0")
		return nil
	}
	if len(blocks) == 0 {
		return nil
	}
	return &blocks[0]
}

func (k *kopsReader) defaultServices(nonMasquerade *netmodel.Block) []netmodel.Block {
	const field, maxBits = "serviceClusterIPRange", 20
	if k.plan.IPv6 {
		return []netmodel.Block{derived(netip.MustParsePrefix("fd00:5e4f:ce::/108"), field, nonMasquerade.At, matrix.All())}
	}
	fixed := k.client.With("network.services-fixed")
	capped := k.client.With("network.services-capped").Minus(fixed)
	var blocks []netmodel.Block
	add := func(prefix netip.Prefix, by matrix.Set) {
		switch last := len(blocks) - 1; {
		case !prefix.IsValid():
		case last >= 0 && blocks[last].Prefix == prefix:
			blocks[last].By = blocks[last].By.Union(by)
		default:
			blocks = append(blocks, derived(prefix, field, nonMasquerade.At, by))
		}
	}
	eighth := nonMasquerade.Bits() + eighths
	add(netip.PrefixFrom(nonMasquerade.Addr(), eighth), fixed.Union(capped).Complement())
	add(netip.PrefixFrom(nonMasquerade.Addr(), max(eighth, 32-maxBits)), capped)
	add(netip.MustParsePrefix("100.64.0.0/13"), fixed)
	return blocks
}
