package network

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/internal/text/suggest"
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
	cluster, defaults := k.cluster.text("metadata", "name"), defaultSubnets(k.subnets)
	for _, group := range documents {
		owner := cmp.Or(group.text("metadata", "labels", "kops.k8s.io/cluster"), cluster)
		if !isKops(group, "InstanceGroup") || owner != cluster || group.text("spec", "role") == "Bastion" {
			continue
		}
		if err := group.get("spec").expect(yamldoc.Sequence, "subnets"); err != nil {
			return err
		}
		k.checkKeys(group, "kops", false)
		k.readGroup(group, byName, defaults)
	}
	if len(k.plan.Groups) == 0 {
		k.assumeGroups()
	}
	return nil
}

func (k *kopsReader) readGroup(source value, byName map[string]kopsSubnet, defaults []kopsSubnet) {
	spec := source.get("spec")
	g := k.newGroup()
	g.Name = source.text("metadata", "name")
	g.At = spec.key("subnets").or(source.get("metadata", "name")).or(source.get("kind")).span()
	written := spec.get("associatePublicIp").or(spec.get("associatePublicIP")).answer()
	names := spec.get("subnets").items()
	for _, name := range names {
		if s, known := byName[name.text()]; known {
			k.join(g, s, name.span(), written)
		} else {
			unknownName(&k.builder, g, name, byName)
		}
	}
	if len(names) > 0 {
		return
	}
	for _, s := range defaults {
		k.join(g, s, g.At, written)
	}
	if len(g.Members) == 0 {
		k.plan.Skip("the way out of "+g.Label(), "it names no subnets")
	}
}

// defaultSubnets returns those that kops gives a group which names none.
func defaultSubnets(all []kopsSubnet) []kopsSubnet {
	usable := slices.DeleteFunc(slices.Clone(all), func(s kopsSubnet) bool { return s.kind == utilitySubnet })
	if preferred := slices.DeleteFunc(slices.Clone(usable), func(s kopsSubnet) bool { return s.kind == dualStackSubnet }); len(preferred) > 0 {
		return preferred
	}
	return usable
}

// assumeGroups puts workers in each subnet that exists and is meant for them. kops routes the new ones itself.
func (k *kopsReader) assumeGroups() {
	k.plan.Skip("the node groups", "the file holds no InstanceGroup of this cluster")
	k.plan.NeedsOneGroup = true
	for _, s := range k.subnets {
		if !s.New && s.kind != utilitySubnet {
			g := k.newGroup()
			g.Assumed, g.At = true, s.At
			k.join(g, s, s.At, netmodel.Unset)
		}
	}
}

func (k *kopsReader) newGroup() *netmodel.Group {
	g := &netmodel.Group{PublicIP: netmodel.No, PrivateAPI: netmodel.Yes, Services: coreServices()}
	k.plan.Groups = append(k.plan.Groups, g)
	return g
}

// join adds a subnet to a group. kops gives public addresses by the subnet's type, and never by its own setting.
func (k *kopsReader) join(g *netmodel.Group, s kopsSubnet, at netmodel.Span, associatePublicIP netmodel.Answer) {
	g.Members = append(g.Members, &netmodel.Member{Subnet: s.Subnet, At: at})
	switch {
	case s.kind != publicSubnet && s.kind != utilitySubnet:
	case k.plan.IPv6 && associatePublicIP == netmodel.No:
		g.PublicIP = netmodel.Unknown // its IPv6 address is public, and may be enough
	default:
		g.PublicIP = cmp.Or(associatePublicIP, netmodel.Yes)
	}
}

func unknownName[T any](b *builder, g *netmodel.Group, name value, known map[string]T) {
	const maxCompared = 100
	hint := ""
	if len(known) <= maxCompared {
		hint = suggest.Hint(name.text(), slices.Sorted(maps.Keys(known)))
	}
	b.flaw(netmodel.UnknownName, name.span(), fmt.Sprintf("%s names subnet %.60q, which the spec does not offer it%s", g.Label(), name.text(), hint),
		"name one of the spec's subnets")
}
