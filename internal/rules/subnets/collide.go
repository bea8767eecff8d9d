package subnets

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/compatctl/compatctl/internal/network/cidr"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var collide = &rule.Rule{
	ID:      "ranges-collide",
	Summary: "Pod, service or non-masquerade ranges that kops does not allow",
	Breaks: "kops refuses the Cluster. `nonMasqueradeCIDR` must not overlap the network, unless pods take their addresses from the VPC, " +
		"and must hold the pod range. Older versions want the service range inside it; newer ones keep both ranges off the subnets. " +
		"A range that is not written gets kops' default.",
	Fix:         "Write the free range that the finding suggests. The ranges of a running cluster cannot be changed safely.",
	Limitations: "It does not know about peered networks, and reads no ranges from eksctl or Pulumi.",
	Evidence:    kopsSource + "pkg/apis/kops/validation/validation.go",
	Check:       inPreflight(checkRanges),
}

type ranges struct {
	pass
	*netmodel.Ranges

	vpc *netmodel.VPC
}

func checkRanges(p pass) {
	if p.Ranges == nil {
		return
	}
	r := ranges{p, p.Ranges, p.VPCs[0]}
	if r.NonMasquerade != nil {
		r.checkNonMasquerade()
	}
	if r.NonMasquerade == nil || !r.clashesWithNetwork() {
		r.checkSubnets()
	}
	for _, services := range r.Services {
		for _, pods := range r.Pods {
			if services.Overlaps(pods.Prefix) {
				r.refuse(r.kops("network.services-in-pods"), services, "overlaps "+describe(pods), pods)
			}
		}
	}
}

// sharing returns the versions that let pods take their addresses from the VPC.
func (r ranges) sharing() matrix.Set { return r.kops("network.non-masquerade-in-vpc." + r.Networking) }

// clashesWithNetwork reports whether every version refuses nonMasqueradeCIDR, so that the ranges derived from it need no check.
func (r ranges) clashesWithNetwork() bool {
	return len(r.vpc.Declared) > 0 && r.NonMasquerade.Overlaps(r.vpc.Declared[0].Prefix) && r.sharing().IsEmpty()
}

func (r ranges) checkNonMasquerade() {
	outer := *r.NonMasquerade
	for i, network := range r.vpc.Declared {
		accepting := r.sharing()
		if i > 0 {
			accepting = accepting.Union(r.kops("network.non-masquerade-in-additional"))
		}
		if outer.Overlaps(network.Prefix) && network.Addr().Is4() {
			r.refuse(accepting, outer, "overlaps "+describe(network), network)
		}
	}
	for _, pods := range slices.Concat(r.Pods, r.Controller) {
		if !cidr.Contains(outer.Prefix, pods.Prefix) {
			r.refuse(matrix.Set{}, pods, "lies outside "+describe(outer), outer)
		}
	}
	for _, services := range r.Services {
		if !cidr.Contains(outer.Prefix, services.Prefix) {
			r.refuse(r.kops("network.services-anywhere").Union(r.kops("network.services-anywhere."+r.Networking)), services, "lies outside "+describe(outer), outer)
		}
	}
}

// checkSubnets reports each range once for each set of versions, with the first subnet that it meets.
func (r ranges) checkSubnets() {
	kept := r.Services
	if r.Networking != "amazonvpc" {
		kept = slices.Concat(r.Pods, r.Services)
	}
	for _, span := range kept {
		accepting := r.kops("network.subnet-in-ranges")
		for _, s := range r.vpc.Subnets {
			for _, b := range blocksOf(r.vpc, s) {
				if b.Overlaps(span.Prefix) && !b.IsRelative() {
					r.refuse(accepting, span, fmt.Sprintf("overlaps %s of %s", b.Text(), s.Label()), b)
					accepting = accepting.Union(b.By)
				}
			}
		}
	}
}

func describe(b netmodel.Block) string {
	if b.Derived {
		return fmt.Sprintf("the default %s %s", b.Field, b.Prefix)
	}
	return fmt.Sprintf("%s %s", b.Field, b.Prefix)
}

// refuse reports the versions that would choose both blocks and do not accept them. It points at one that is written.
func (r ranges) refuse(accepting matrix.Set, b netmodel.Block, fault string, other netmodel.Block) {
	refusing, at := b.By.Intersect(other.By).Minus(accepting), b.At
	if b.Derived && !other.Derived {
		at = other.At
	}
	if !refusing.IsEmpty() {
		r.reportKops(refusing, rule.Finding{At: r.At(at), Message: fmt.Sprintf("refuses %s, which %s", describe(b), fault), Fix: r.moveRange(b)})
	}
}

// moveRange suggests a range of b's size that every version accepts, or else one that the newer ones do.
func (r ranges) moveRange(b netmodel.Block) string {
	private := []netip.Prefix{
		netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"),
		netip.MustParsePrefix("192.168.0.0/16"), netip.MustParsePrefix("fd00::/8"),
	}
	avoid, pools := slices.Concat(r.vpc.Blocks, netmodel.Prefixes(r.vpc.Declared)), private
	for _, s := range r.vpc.Subnets {
		avoid = append(avoid, netmodel.Prefixes(s.Blocks)...)
	}
	switch {
	case r.NonMasquerade == nil || b.Field == r.NonMasquerade.Field:
	case b.Field == "serviceClusterIPRange":
		avoid = append(avoid, netmodel.Prefixes(r.Pods)...)
		pools = slices.Concat(r.innerPool(), private)
	default:
		avoid = append(avoid, netmodel.Prefixes(r.Services)...)
		pools = r.innerPool()
	}
	used := cidr.NewIndex[struct{}]()
	for _, block := range avoid {
		used.Add(block, struct{}{})
	}
	if free, found := used.Free(cidr.SameFamily(pools, b.Prefix), b.Bits()); found {
		return fmt.Sprintf("write %s: %s, which is free", b.Field, free)
	}
	fix := fmt.Sprintf("no /%d is free for it: write a smaller %s", b.Bits(), b.Field)
	if r.NonMasquerade != nil && b.Field != r.NonMasquerade.Field {
		fix += ", or another nonMasqueradeCIDR"
	}
	return fix
}

// innerPool returns the private addresses of nonMasqueradeCIDR.
func (r ranges) innerPool() []netip.Prefix {
	if r.NonMasquerade.Bits() == 0 {
		return []netip.Prefix{netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("fd00::/8")}
	}
	return []netip.Prefix{r.NonMasquerade.Prefix}
}
