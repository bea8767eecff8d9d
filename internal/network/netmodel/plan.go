// Package netmodel is the one model of a network that the preflight rules read: what a spec plans (Plan),
// what exists already (Cloud), and how the two meet (Link). It knows no file format.
package netmodel

import (
	"cmp"
	"net/netip"
	"strconv"

	"github.com/compatctl/compatctl/matrix"
)

// The sizes that AWS allows for an IPv4 VPC or subnet, as prefix lengths.
const (
	LargestBlock  = 16
	SmallestBlock = 28
)

// Answer is a yes or a no that may be secret or unknown.
type Answer uint8

// The answers.
const (
	Unset Answer = iota // nothing says, so a default holds
	Yes
	No
	Unknown // something says, and cannot be read
)

// Span is a range of the spec's source.
type Span struct{ Start, End int }

// Plan is what one spec asks for.
type Plan struct {
	Region string // may be empty
	IPv6   bool   // pods have IPv6 addresses
	VPCs   []*VPC
	Groups []*Group
	Ranges *Ranges // nil unless kops builds the cluster
	Flaws  []Flaw
	Gaps   []Gap
	// NeedsOneGroup says that Groups are all assumed, and that at least one of them must be real.
	NeedsOneGroup bool
}

// Block is an address range of the plan.
type Block struct {
	netip.Prefix

	At    Span
	Field string // the key under which it is, or could be, written
	// Derived marks a block that the spec leaves to kops. By holds the versions that choose it:
	// all of them, for one that is written.
	Derived bool
	By      matrix.Set
	// Base is what a block written as /64#1 counts from. It is Placeholder while the VPC's block is unknown.
	Base netip.Prefix
}

// Placeholder stands for an IPv6 block that is not known. It lies in the range that RFC 6666 keeps for discarding.
func Placeholder(length int) netip.Prefix {
	return netip.PrefixFrom(netip.AddrFrom16([16]byte{1}), length)
}

// VPC is a network that the plan uses or creates.
type VPC struct {
	ID  string // empty for a new one, and where the spec names only subnets that cannot be found
	New bool
	// OtherCloud marks a network of another cloud than AWS, about which there is no data.
	OtherCloud bool
	// Declared is what the spec gives as the blocks, the primary one first. With EnforcesDeclared, the tool
	// refuses a subnet outside them, whatever the VPC really has.
	Declared         []Block
	EnforcesDeclared bool
	// Blocks is what the VPC has or will have. For each address family it is complete, unless UnknownIPv4 or UnknownIPv6 is set.
	Blocks                   []netip.Prefix
	UnknownIPv4, UnknownIPv6 bool
	Subnets                  []*Subnet
	Shortages                []Shortage
	// Existing holds the subnets that are there already, by id. Listed says that it holds them all.
	Existing []*CloudSubnet
	Listed   bool
	// Avoid holds ranges that a suggested subnet must keep clear of.
	Avoid []netip.Prefix

	spaces map[string]*space
	usable map[bool][]netip.Prefix // for IPv4, and for IPv6
}

// Name returns the VPC as messages call it.
func (v *VPC) Name() string { return cmp.Or(v.ID, "the VPC") }

// HasUnknownBlocks reports whether the VPC may have blocks of like's family that Blocks lacks.
func (v *VPC) HasUnknownBlocks(like netip.Prefix) bool {
	if like.Addr().Is4() {
		return v.UnknownIPv4
	}
	return v.UnknownIPv6
}

// Shortage says that a tool cannot cut the subnets that it needs from a VPC.
type Shortage struct {
	At       Span
	By       matrix.Set // the versions of kops that fall short; empty for another tool
	Why, Fix string
}

// Subnet is a subnet that the plan creates or names.
type Subnet struct {
	Name   string // the spec's own; may be empty
	ID     string
	At     Span
	New    bool // else it must exist: with that ID or, without one, with those Blocks and that Zone
	Zone   string
	ZoneAt Span
	// ZoneIsHint marks a Zone that is only suggested by the name.
	ZoneIsHint bool
	Blocks     []Block
	Exit       Exit // for a new one, the way out that its tool will build

	Found   *CloudSubnet // what it names; set by Link
	Missing bool         // the VPC's subnets are known, and it is not among them; set by Link
}

// Label returns the subnet as messages call it.
func (s *Subnet) Label() string {
	switch {
	case s.Name == "":
		return s.ID
	case s.ID == "":
		return "subnet " + strconv.Quote(s.Name)
	}
	return "subnet " + strconv.Quote(s.Name) + " (" + s.ID + ")"
}

// Group is a set of workers that are launched alike.
type Group struct {
	Name    string
	At      Span
	Members []*Member
	Zones   []string // if any, only the members in these zones count
	// Assumed marks a group that may not exist, or may not be a cluster's workers. Its faults are warnings.
	Assumed    bool
	PublicIP   Answer // Unset leaves it to each subnet
	PrivateAPI Answer // the API server has an address inside the VPC
	// Services are those that workers without a route must reach through endpoints, such as "ecr.api".
	Services       []string
	MakesEndpoints bool // the tool creates those endpoints itself
}

// Label returns the group as messages call it.
func (g *Group) Label() string {
	if g.Name == "" {
		return "a node group"
	}
	return "node group " + strconv.Quote(g.Name)
}

// Member is one subnet of a group. Link fills in the rest.
type Member struct {
	Subnet *Subnet
	At     Span

	Exit      Exit
	PublicIP  Answer
	Endpoints Reach
	// JoinsThroughEndpoints says that workers can join without any way to the internet.
	JoinsThroughEndpoints bool
}

// LacksAddress reports whether workers go out through an internet gateway that will not carry their traffic.
func (m *Member) LacksAddress() bool {
	return m.Exit.Way == Internet && !m.Exit.IPv6 && m.PublicIP == No
}

// isStranded reports whether it is certain that workers there have no way out.
func (m *Member) isStranded() bool {
	switch m.Exit.Way {
	case NoRoute:
		return m.Endpoints.Known && len(m.Endpoints.Lacking) > 0 && !m.Exit.Linked
	case Blackhole:
		return !m.JoinsThroughEndpoints
	default:
		return m.Exit.Way == DeadNAT || m.LacksAddress()
	}
}

// Ranges are the address ranges of a kops cluster. Pods and Services have a block for each choice that versions make.
type Ranges struct {
	NonMasquerade  *Block // nil if it is not known
	Pods, Services []Block
	Controller     []Block // the controller manager's own pod range, if that is written
	Networking     string  // "amazonvpc", "lyftvpc", "cilium-eni", "gce", or empty for any other
}

// FlawKind sorts flaws by the rule that reports them.
type FlawKind uint8

// The kinds.
const (
	BadBlock    FlawKind = iota // text that is no usable address range
	HostBits                    // a range with bits set after its prefix
	BadList                     // a list of subnets that the tool refuses
	UnknownName                 // a node group names a subnet that the spec lacks
	Refused                     // anything else that the tool refuses
	MisspeltKey                 // a typo of a key, which changes or stops the cluster
	UnknownKey                  // any other key that the tool lacks
)

// Flaw is a part of the spec that has no place in the model.
type Flaw struct {
	Kind         FlawKind
	At           Span
	Message, Fix string
}

// Gap is a check that cannot be made.
type Gap struct {
	What, Why string
	// Needs is the data that would close the gap, for VPC if that is known. It is empty if none would,
	// or if the check is optional.
	Needs []Listing
	VPC   string
}

// Skip records a check that no data could make possible.
func (p *Plan) Skip(what, why string) { p.Gaps = append(p.Gaps, Gap{What: what, Why: why}) }
