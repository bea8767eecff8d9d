package subnets

import (
	"github.com/compatctl/compatctl/internal/network/netmodel"
	"github.com/compatctl/compatctl/internal/rule"
)

var keyUnknown = &rule.Rule{
	ID:      "spec-key-unknown",
	Summary: "A key of a cluster's spec that the tool's schema lacks",
	Breaks: "eksctl refuses the file. kops ignores the key: with `networkId` for `networkID` it builds a new VPC in place of using yours. " +
		"A typo of a known key is an error, for kops only if that key describes the network. Any other may belong to a newer tool, and is a warning.",
	Fix:         "Correct the key, or remove it.",
	Limitations: "It knows the top level of a spec, and the parts that describe the network and the node groups. It takes a key of any known version.",
	Evidence:    kopsSource + "pkg/kopscodecs/codecs.go",
	Check:       inPreflight(checkKeys),
}

func checkKeys(p pass) {
	p.reportFlaws(netmodel.MisspeltKey, "The cluster is refused, or is built without this setting.")
	for _, flaw := range p.Flaws {
		if flaw.Kind == netmodel.UnknownKey {
			p.Report(rule.Finding{At: p.At(flaw.At), Possible: true, Message: flaw.Message, Fix: flaw.Fix})
		}
	}
}
