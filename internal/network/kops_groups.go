package network

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/netmodel"
	"github.com/compatctl/compatctl/internal/suggest"
	"github.com/compatctl/compatctl/internal/yamldoc"
)

func (k *kopsReader) readGroups(documents []value) error {
	byName := map[string]kopsSubnet{}
	for _, s := range k.subnets {
		byName[s.Name] = s
	}
	if k.network.get("egressProxy").isSet() {
		k.plan.Skip("the way out for workers", "they go out through egressProxy, which cannot be judged")
		return nil
	}
	cluster := k.cluster.text("metadata", "name")
	for _, group := range documents {
		owner := cmp.Or(group.text("metadata", "labels", "kops.k8s.io/cluster"), cluster)
		if !isKops(group, "InstanceGroup") || owner != cluster || group.text("spec", "role") == "Bastion" {
			continue
		}
		if err := group.get("spec").expect(yamldoc.Sequence, "subnets"); err != nil {
			return err
		}
		k.readGroup(group, byName)
	}
	if len(k.plan.Groups) == 0 {
		k.assumeGroups()
	}
	return nil
}

func (k *kopsReader) readGroup(source value, byName map[string]kopsSubnet) {
	spec := source.get("spec")
	g := k.newGroup()
	g.Name, g.At = source.text("metadata", "name"), spec.key("subnets").or(source.get("kind")).span()
	if len(spec.get("subnets").items()) == 0 {
		k.plan.Skip("the way out of "+g.Label(), "it names no subnets")
	}
	for _, name := range spec.get("subnets").items() {
		s, known := byName[name.text()]
		if !known {
			unknownName(&k.builder, g, name, byName)
			continue
		}
		if len(g.Members) == 0 {
			// kops goes by the type of the first subnet, and never by the subnet's own setting.
			written := spec.get("associatePublicIp").or(spec.get("associatePublicIP")).answer()
			g.PublicIP = k.publicIP(s, written)
		}
		g.Members = append(g.Members, &netmodel.Member{Subnet: s.Subnet, At: name.span()})
	}
}

// assumeGroups puts workers in each subnet that exists and is meant for them. kops routes the new ones itself.
func (k *kopsReader) assumeGroups() {
	k.plan.Skip("the node groups", "the file holds no InstanceGroup of this cluster")
	for _, s := range k.subnets {
		if !s.New && s.kind != utilitySubnet {
			g := k.newGroup()
			g.Assumed, g.At, g.PublicIP = true, s.At, k.publicIP(s, netmodel.Unset)
			g.Members = []*netmodel.Member{{Subnet: s.Subnet, At: s.At}}
		}
	}
}

func (k *kopsReader) newGroup() *netmodel.Group {
	g := &netmodel.Group{PrivateAPI: netmodel.Yes, Services: coreServices()}
	k.plan.Groups = append(k.plan.Groups, g)
	return g
}

func (k *kopsReader) publicIP(s kopsSubnet, written netmodel.Answer) netmodel.Answer {
	switch {
	case s.kind != publicSubnet && s.kind != utilitySubnet:
		return netmodel.No
	case k.plan.IPv6 && written == netmodel.No:
		return netmodel.Unknown // its IPv6 address is public, and may be enough
	}
	return cmp.Or(written, netmodel.Yes)
}

func unknownName[T any](b *builder, g *netmodel.Group, name value, known map[string]T) {
	const mostCompared = 100
	hint := ""
	if len(known) <= mostCompared {
		hint = suggest.Hint(name.text(), slices.Sorted(maps.Keys(known)))
	}
	b.flaw(netmodel.UnknownName, name.span(), fmt.Sprintf("%s names subnet %.60q, which the spec does not offer it%s", g.Label(), name.text(), hint),
		"name one of the spec's subnets")
}
