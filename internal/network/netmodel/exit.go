package netmodel

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Way is how traffic leaves a subnet, or why it does not.
type Way uint8

// The ways.
const (
	UnknownWay Way = iota // data is absent, or a value is secret or unknown
	Internet              // an internet gateway: the subnet is public
	Outbound              // a NAT gateway that works, or an egress-only gateway
	Elsewhere             // a transit gateway, an appliance or a proxy, which cannot be judged
	NoRoute
	Blackhole
	DeadNAT
)

// Exit is where a subnet's default route leads.
type Exit struct {
	Way    Way
	Table  string
	Main   bool   // no table is associated, so Table is the VPC's main one
	Target string // of the default route
	IPv6   bool   // the route is for IPv6, where every address is public
	// Linked says that a narrower route leads to another network, which may hold endpoints.
	Linked bool
	Why    string  // for DeadNAT, words that follow the gateway's name; for UnknownWay and Elsewhere, the reason
	Needs  Listing // for UnknownWay, the data that is absent
}

// TableLabel returns the route table as messages call it.
func (e Exit) TableLabel() string {
	if e.Main {
		return "the VPC's main route table " + e.Table
	}
	return "route table " + e.Table
}

const valueHidden = "a value that it depends on is secret or not yet known"

// exitOf follows a subnet's default route, through a NAT gateway if it leads to one.
func (c *Cloud) exitOf(s *CloudSubnet, ipv6Cluster bool) Exit {
	exit := c.firstHop(s.ID, s.VPC, s.isIPv6Only())
	if exit.Way == NoRoute && ipv6Cluster && !exit.IPv6 {
		if other := c.firstHop(s.ID, s.VPC, true); other.Way == Internet || other.Way == Outbound || other.Way == Elsewhere {
			exit.Way, exit.Why = Elsewhere, "it has a default route for IPv6 alone, which may or may not be enough"
		}
	}
	return c.throughNAT(exit, s.VPC)
}

func (c *Cloud) firstHop(subnet, vpc string, ipv6 bool) Exit {
	id, associated := c.TableOf[subnet]
	if !associated && c.Covers(RouteTables, vpc) {
		id = c.MainTable[vpc]
	}
	table := c.Tables[id]
	switch {
	case id == Hidden:
		return Exit{Why: valueHidden}
	case table == nil:
		return Exit{Needs: RouteTables}
	}
	exit := table.defaultRoute(ipv6)
	if exit.Way == NoRoute && table.Partial {
		return Exit{Needs: RouteTables}
	}
	exit.Table, exit.Main = id, !associated || id == c.MainTable[vpc]
	return exit
}

// defaultRoute returns where the table sends internet traffic. It does not check a NAT gateway: throughNAT does.
func (t *Table) defaultRoute(ipv6 bool) Exit {
	exit := Exit{Way: NoRoute, IPv6: ipv6}
	var best, unread *Route
	for i := range t.Routes {
		switch r := &t.Routes[i]; {
		case r.Target == "local":
		case !r.To.IsValid():
			// A gateway endpoint's list is that of one service. Any other list may hold everything.
			if !r.Blackhole && !strings.HasPrefix(r.Target, "vpce-") {
				unread = r
			}
		case r.To.Addr().Is6() != ipv6:
		case breadth(r.To) == 0:
			exit.Linked = exit.Linked || !r.Blackhole && wayOf(r.Target) == Elsewhere
		case best == nil || breadth(r.To) > breadth(best.To):
			best = r
		}
	}
	switch {
	case best != nil && best.Blackhole:
		exit.Way, exit.Target = Blackhole, best.Target
	case best != nil && best.Target == Hidden:
		exit.Way, exit.Why = UnknownWay, valueHidden
	case best != nil:
		exit.Way = wayOf(best.Target)
		exit.Target = best.Target
		exit.Why = "its default route leads to " + best.Target + ", which cannot be judged from this VPC"
	case unread != nil:
		exit.Way = Elsewhere
		exit.Why = "it has a route to a prefix list, or to another destination that cannot be read"
	}
	return exit
}

// breadth ranks the destinations that serve as a default, and is 0 for any other. Two halves of the
// address space win over the whole, as the more specific route does. NAT64 is the last resort.
func breadth(to netip.Prefix) int {
	switch {
	case to.Bits() <= 1:
		return 2 + to.Bits()
	case to == netip.PrefixFrom(netip.AddrFrom16([16]byte{0, 0x64, 0xff, 0x9b}), 96):
		return 1
	}
	return 0
}

func wayOf(target string) Way {
	switch kind, _, _ := strings.Cut(target, "-"); kind {
	case "igw":
		return Internet
	case "nat", "eigw":
		return Outbound
	}
	return Elsewhere
}

// throughNAT judges the NAT gateway that an exit leads to. It returns any other exit as it is.
func (c *Cloud) throughNAT(exit Exit, vpc string) Exit {
	if exit.Way != Outbound || !strings.HasPrefix(exit.Target, "nat-") {
		return exit
	}
	switch nat := c.NATs[exit.Target]; {
	case nat == nil:
		exit.Way, exit.Needs = UnknownWay, NATGateways
	case nat.State != "":
		exit.Way, exit.Why = DeadNAT, "is "+nat.State
	case nat.Subnet == Hidden:
		exit.Way, exit.Why = UnknownWay, valueHidden
	case nat.Subnet == "":
		exit.Way = Elsewhere
		exit.Why = "its NAT gateway " + exit.Target + " is in no subnet whose routes could be followed"
	default:
		exit.judgeNAT(nat, c.firstHop(nat.Subnet, vpc, false))
	}
	return exit
}

func (e *Exit) judgeNAT(nat *NAT, onward Exit) {
	switch {
	case onward.Way == UnknownWay:
		e.Way, e.Why, e.Needs = UnknownWay, onward.Why, onward.Needs
	case onward.Way == Elsewhere, nat.Private && onward.Way == Outbound && onward.Target != e.Target:
		e.Way = Elsewhere
		e.Why = fmt.Sprintf("its NAT gateway %s sends traffic on to another network or an appliance, which cannot be judged", e.Target)
	case nat.Private:
		e.Way, e.Why = DeadNAT, "is private and cannot reach the internet"
	case onward.Way != Internet:
		e.Way = DeadNAT
		e.Why = fmt.Sprintf("is in %s, where %s has no active default route to an internet gateway", nat.Subnet, onward.TableLabel())
	}
}

// Reach says how far VPC endpoints can stand in for a route.
type Reach struct {
	Known   bool     // the VPC's endpoints are all known, or are enough
	Lacking []string // services with no endpoint that the subnet can use
	Unsure  bool     // some endpoint's service is secret or unknown, and may be one of Lacking
	NoDNS   []string // services whose endpoint has private DNS off, so that it is used only if a zone points at it
}

// suffices reports whether every service has an endpoint.
func (r Reach) suffices() bool { return r.Known && len(r.Lacking) == 0 }

func (c *Cloud) reach(services []string, vpc, table string) Reach {
	var r Reach
	for _, name := range services {
		endpoints := c.Endpoints[Service{vpc, name}]
		switch {
		case slices.ContainsFunc(endpoints, func(e *Endpoint) bool { return c.serves(e, table) }):
		case slices.ContainsFunc(endpoints, func(e *Endpoint) bool { return !e.Gateway }):
			r.NoDNS = append(r.NoDNS, name)
		default:
			r.Lacking = append(r.Lacking, name)
		}
	}
	r.Known = len(r.Lacking) == 0 || c.Covers(Endpoints, vpc)
	r.Unsure = len(r.Lacking) > 0 && len(c.Endpoints[Service{vpc, Hidden}]) > 0
	return r
}

func (c *Cloud) serves(e *Endpoint, table string) bool {
	if !e.Gateway {
		return e.PrivateDNS != No
	}
	t := c.Tables[table]
	return slices.Contains(e.Tables, table) || slices.Contains(e.Tables, Hidden) ||
		t != nil && slices.ContainsFunc(t.Routes, func(r Route) bool { return r.Target == e.ID && !r.Blackhole })
}
