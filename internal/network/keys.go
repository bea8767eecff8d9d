package network

import (
	_ "embed" // for keys.txt
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/text/suggest"
)

//go:embed keys.txt
var keysTable string

// networkKeys are the keys of a kops spec that decide what the preflight judges.
var networkKeys = strings.Fields(`networkID networkCIDR additionalNetworkCIDRs nonMasqueradeCIDR podCIDR serviceClusterIPRange networking
	subnets id cidr ipv6CIDR zone type egress egressProxy associatePublicIp associatePublicIP`)

// checkKeys records the keys of an object that its tool does not know. strict says that the tool refuses them.
func (b *builder) checkKeys(object value, tool string, strict bool) {
	kind := object.text("kind") + "/" + path.Base(object.text("apiVersion"))
	for paragraph := range strings.SplitSeq(keysTable, "\n\n") {
		words := strings.Fields(paragraph)
		if words[0] != kind {
			continue
		}
		steps := strings.FieldsFunc(words[1], func(r rune) bool { return r == '.' })
		for _, mapping := range object.all(steps) {
			b.checkKeysOf(mapping, words[2:], tool, strict)
		}
	}
}

func (b *builder) checkKeysOf(mapping value, known []string, tool string, strict bool) {
	const maxTypos = 2
	for node := range mapping.node.Entries() {
		if slices.Contains(known, node.Value) {
			continue
		}
		flaw := netmodel.Flaw{
			Kind: netmodel.UnknownKey, At: value{node, mapping.doc}.span(), Fix: "remove the key, unless it is of a newer " + tool,
			Message: fmt.Sprintf("%s does not know the key %.60q, and ignores it", tool, node.Value),
		}
		if strict {
			flaw.Message = fmt.Sprintf("%s does not know the key %.60q", tool, node.Value)
		}
		meant := suggest.Nearest(node.Value, known)
		if meant != "" && mapping.get(meant).node == nil && suggest.Distance(strings.ToLower(meant), strings.ToLower(node.Value)) <= maxTypos {
			flaw.Fix = "write " + meant
			if strict || slices.Contains(networkKeys, meant) {
				flaw.Kind = netmodel.MisspeltKey
			}
		}
		b.plan.Flaws = append(b.plan.Flaws, flaw)
	}
}

// all returns the values at a path, in which * stands for any item or entry.
func (v value) all(steps []string) []value {
	if len(steps) == 0 {
		return []value{v}
	}
	if steps[0] != "*" {
		return v.get(steps[0]).all(steps[1:])
	}
	children := v.items()
	for _, entry := range v.node.Entries() {
		children = append(children, value{entry, v.doc})
	}
	var found []value
	for _, child := range children {
		found = append(found, child.all(steps[1:])...)
	}
	return found
}
