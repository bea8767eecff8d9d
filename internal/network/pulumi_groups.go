package network

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/limits"
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// workers reads the node groups of a stack.
type workers struct {
	*pulumiReader

	clusters map[string]*eksCluster     // by name
	sole     *eksCluster                // if the stack has just one
	launches map[string]netmodel.Answer // whether a launch template or configuration gives a public address, by id and by name
}

type eksCluster struct {
	vpc        string // empty if it is not known
	privateAPI netmodel.Answer
}

// launch is a node group in any of the forms that Pulumi has for one.
type launch struct {
	name, cluster, template string
	at                      netmodel.Span
	subnets                 []reference
}

// reference is a subnet's id, or Hidden, and where it is written.
type reference struct {
	id string
	at netmodel.Span
}

func (p *pulumiReader) readGroups() {
	w := &workers{pulumiReader: p, clusters: map[string]*eksCluster{}, launches: map[string]netmodel.Answer{}}
	for _, r := range p.byKind["eks/cluster"] {
		w.readCluster(r)
	}
	for _, r := range p.byKind["ec2/launchConfiguration"] {
		w.addLaunch(r, r.get("associatePublicIpAddress"))
	}
	for _, r := range p.byKind["ec2/launchTemplate"] {
		first := append(listOf(r.get("networkInterfaces")), value{})[0]
		w.addLaunch(r, open(first, "associatePublicIpAddress"))
	}
	for _, r := range p.byKind["eks/nodeGroup"] {
		w.add(launchOf(r, "subnetIds", r.text("clusterName")))
	}
	for _, r := range p.byKind["autoscaling/group"] {
		w.readScalingGroup(r)
	}
	for _, r := range p.byKind["cloudformation/stack"] {
		w.readTemplate(r)
	}
}

func (w *workers) readCluster(r *resource) {
	c := &eksCluster{privateAPI: cmp.Or(r.get("vpcConfig", "endpointPrivateAccess").answer(), netmodel.No)}
	v := w.name(fmt.Sprintf("cluster %q", r.name()), r.text("vpcConfig", "vpcId"), referencesIn(r.get("vpcConfig", "subnetIds")))
	c.vpc, w.clusters[r.text("name")], w.clusters[r.id] = v.ID, c, c
	if len(w.byKind["eks/cluster"]) == 1 {
		w.sole = c
	}
	w.plan.IPv6 = w.plan.IPv6 || r.text("kubernetesNetworkConfig", "ipFamily") == "ipv6"
}

func (w *workers) addLaunch(r *resource, publicIP value) {
	w.launches[r.id], w.launches[r.text("name")] = publicIP.answer(), publicIP.answer()
}

func referencesIn(list value) []reference {
	var references []reference
	for _, item := range listOf(list) {
		references = append(references, reference{cmp.Or(item.text(), netmodel.Hidden), item.span()})
	}
	return references
}

func launchOf(r *resource, subnetsKey, cluster string) launch {
	l := launch{name: r.name(), cluster: cluster, subnets: referencesIn(r.get(subnetsKey))}
	l.at = r.state.get("inputs").key(subnetsKey).or(r.outputs.key(subnetsKey)).or(r.state.get("type")).span()
	mixed := r.get("mixedInstancesPolicy", "launchTemplate", "launchTemplateSpecification")
	for _, name := range []string{
		r.text("launchTemplate", "id"), r.text("launchTemplate", "name"), r.text("launchConfiguration"),
		readable(mixed, "launchTemplateId"), readable(mixed, "launchTemplateName"),
	} {
		if l.template == "" || l.template == netmodel.Hidden && name != "" {
			l.template = name
		}
	}
	return l
}

// readScalingGroup marks a group as assumed if it has tags and none of them says that it holds a cluster's workers.
func (w *workers) readScalingGroup(r *resource) {
	cluster, tags := "", listOf(r.get("tags"))
	for _, tag := range tags {
		if name, found := strings.CutPrefix(readable(tag, "key"), clusterTag); found || name == netmodel.Hidden {
			cluster = name
		}
	}
	g := w.add(launchOf(r, "vpcZoneIdentifiers", cluster))
	g.Assumed = cluster == "" && len(tags) > 0 && !strings.Contains(r.urn, "eks:index:")
}

// readTemplate reads the autoscaling groups of a CloudFormation template, which is YAML or JSON in a string.
func (w *workers) readTemplate(r *resource) {
	body, what := r.get("templateBody"), fmt.Sprintf("any node group in the CloudFormation stack %q", r.name())
	parsed, err := yamldoc.Parse(body.text())
	if isHidden(body) || err != nil || parsed.Root == nil {
		w.plan.Skip(what, "its template is secret, not yet known, elsewhere or unreadable")
		return
	}
	locate := locator(body, parsed)
	for _, group := range parsed.Root.Get("Resources").Entries() {
		if group.Text("Type") != "AWS::AutoScaling::AutoScalingGroup" {
			continue
		}
		properties := group.Get("Properties")
		key, subnets := properties.Entry("VPCZoneIdentifier")
		l := launch{name: r.name(), at: locate(key), template: templateName(properties)}
		for _, item := range subnets.Items() {
			if item.Tag() == "" && subnets.Tag() == "" && isSubnetID(item.Text()) {
				l.subnets = append(l.subnets, reference{item.Text(), locate(item)})
			} else {
				l.subnets = append(l.subnets, reference{id: netmodel.Hidden})
			}
		}
		w.add(l)
	}
}

// locator returns where a scalar of a template stands in the string that holds the template. Each search
// costs the string's length, so in a huge one all but the first few give the string's start.
func locator(body value, template *yamldoc.Document) func(*yamldoc.Node) netmodel.Span {
	budget, opening := limits.FileBytes, body.doc.offset+body.node.Offset
	return func(n *yamldoc.Node) netmodel.Span {
		budget -= len(template.Text)
		if n == nil || budget < 0 {
			return netmodel.Span{Start: opening, End: opening}
		}
		first, last := n.Offset, template.End(n)-1
		if n.Style != yamldoc.Plain {
			first, last = first+1, last-1
		}
		first, last = body.doc.OffsetIn(body.node, first), body.doc.OffsetIn(body.node, max(first, last))
		return netmodel.Span{Start: body.doc.offset + first, End: body.doc.offset + min(last+1, len(body.doc.Text))}
	}
}

func templateName(properties *yamldoc.Node) string {
	return cmp.Or(properties.Text("LaunchConfigurationName"), properties.Text("LaunchTemplate", "LaunchTemplateId"),
		properties.Text("LaunchTemplate", "LaunchTemplateName"), netmodel.Hidden)
}

// name adds a list of subnets to the plan. They must share a VPC: the one given, or else that of the first one found.
func (w *workers) name(user, vpc string, subnets []reference) *netmodel.VPC {
	v := &netmodel.VPC{}
	if vpc != netmodel.Hidden {
		v.ID = vpc
	}
	for _, subnet := range subnets {
		if subnet.id == netmodel.Hidden {
			continue
		}
		v.Subnets = append(v.Subnets, &netmodel.Subnet{ID: subnet.id, At: subnet.at})
		if found := w.cloud.Subnets[subnet.id]; found != nil {
			v.ID = cmp.Or(v.ID, found.VPC)
		}
	}
	switch {
	case len(v.Subnets) == 0:
		w.plan.Skip("the subnets of "+user, "they are secret or not yet known")
	case len(v.Subnets) < len(subnets):
		w.plan.Skip("some subnets of "+user, "they are secret or not yet known")
	}
	w.plan.VPCs = append(w.plan.VPCs, v)
	return v
}

func (w *workers) add(l launch) *netmodel.Group {
	g := &netmodel.Group{Name: l.name, At: l.at, PrivateAPI: netmodel.Unknown, Services: coreServices()}
	if publicIP, seen := w.launches[l.template]; l.template == netmodel.Hidden || l.template != "" && !seen {
		g.PublicIP = netmodel.Unknown
	} else if l.template != "" {
		g.PublicIP = publicIP
	}
	cluster, vpc := w.sole, ""
	if l.cluster != "" && l.cluster != netmodel.Hidden {
		cluster = w.clusters[l.cluster]
		if cluster != nil {
			vpc = cluster.vpc
		}
	}
	v := w.name(g.Label(), vpc, l.subnets)
	if cluster != nil {
		g.PrivateAPI, v.ID = cluster.privateAPI, cmp.Or(v.ID, cluster.vpc)
	}
	for _, s := range v.Subnets {
		g.Members = append(g.Members, &netmodel.Member{Subnet: s, At: s.At})
	}
	w.plan.Groups = append(w.plan.Groups, g)
	return g
}
