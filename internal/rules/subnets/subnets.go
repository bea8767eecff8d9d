// Package subnets holds the rules about a cluster's network.
package subnets

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

// Rules is the family.
var Rules = []*rule.Rule{
	keyUnknown, refused, cidrInvalid, listInvalid, taken, overlap, outside, missing, differs, vpcDiffers, tooSmall, collide,
	noRoute, blackhole, noPublicAddress, deadNAT, endpointsMissing, mixed,
}

const (
	kopsSource = "https://github.com/kubernetes/kops/blob/v1.36.2/"
	eksGuide   = "https://docs.aws.amazon.com/eks/latest/userguide/"
	vpcGuide   = "https://docs.aws.amazon.com/vpc/latest/userguide/"
)

// pass is a rule's pass in a preflight.
type pass struct {
	*rule.Pass
	*netmodel.Network
}

func inPreflight(check func(pass)) func(*rule.Pass) {
	return func(p *rule.Pass) {
		if network := netmodel.Of(p.Set); network != nil {
			check(pass{p, network})
		}
	}
}

func eachVPC(check func(pass, *netmodel.VPC)) func(*rule.Pass) {
	return inPreflight(func(p pass) {
		for _, v := range p.VPCs {
			check(p, v)
		}
	})
}

// kops returns the versions of kops that have a capability.
func (p pass) kops(capability string) matrix.Set { return p.Set.Client(kops.Client).With(capability) }

// reportKops reports what some versions of kops do. The message follows "kops RANGE", so it starts with a verb.
func (p pass) reportKops(versions matrix.Set, f rule.Finding) {
	if !versions.IsEmpty() {
		f.Need = &rule.Need{Client: p.Set.Client(kops.Client), Works: versions.Complement()}
		p.Report(f)
	}
}

// reportBlock reports what is wrong with a subnet's block, such as "overlaps 10.0.0.0/24".
func (p pass) reportBlock(s *netmodel.Subnet, b *netmodel.Block, fault string, f rule.Finding) {
	f.At = p.At(b.At)
	if b.Derived {
		f.Message = fmt.Sprintf("would give %s %s, which %s", s.Label(), b.Text(), fault)
		p.reportKops(b.By, f)
		return
	}
	f.Message = fmt.Sprintf("%s of %s %s", b.Text(), s.Label(), fault)
	p.Report(f)
}

func (p pass) reportFlaws(kind netmodel.FlawKind, detail string) {
	for _, flaw := range p.Flaws {
		if flaw.Kind == kind {
			p.Report(rule.Finding{At: p.At(flaw.At), Message: flaw.Message, Detail: detail, Fix: flaw.Fix})
		}
	}
}

// move returns the fix for a block that cannot stay where it is.
func move(v *netmodel.VPC, b *netmodel.Block) string {
	free, found := v.Suggest(b)
	if !found {
		return fmt.Sprintf("no /%d is free in %s: write a smaller %s, or add a block to the VPC", b.Bits(), v.Name(), b.Field)
	}
	fix := fmt.Sprintf("write %s: %s, which is free", b.Field, b.Format(free))
	if !v.New && !v.Listed {
		fix += " as far as the spec shows"
	}
	if b.Derived {
		fix += ", and a cidr for every other subnet too, since kops would carve those anew"
	}
	return fix
}

func list(items []string) string { return strings.Join(items, ", ") }

func listBlocks(blocks []netip.Prefix) string {
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		texts[i] = block.String()
	}
	return list(texts)
}
