package kops

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/format/manifest"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var channelInvalid = &rule.Rule{
	ID:      "channel-invalid",
	Summary: "An Addons channel that kops cannot read, or that is given to kubectl",
	Breaks: "If the file is not YAML, or a field has the wrong shape, kops applies none of the channel's addons. An empty list and a repeated key are warnings. " +
		"kubectl cannot apply a channel at all: that is an error if the file is named by itself, and a warning in a folder.",
	Fix:         "Correct the marked line. `spec.addons` is a list of mappings.",
	Limitations: "It ignores keys that kops does not know.",
	Evidence:    source + "channels/pkg/api/channel.go",
	Check: func(p *rule.Pass) {
		for _, c := range kops.Channels(p.Set) {
			checkChannel(p, c)
			if kubectl := p.Set.Client(manifest.Kubectl); kubectl != nil {
				p.Report(rule.Finding{
					At: c.Document.At(c.Document.Root.Get("kind")), Need: &rule.Need{Client: kubectl}, Possible: !c.NamedAlone(),
					Message: "cannot apply an Addons channel", Detail: "The file is a list for kops, and no API server has its kind.",
					Fix: "apply the manifest that it lists for your Kubernetes version",
				})
			}
		}
	},
}

func checkChannel(p *rule.Pass, c *kops.Channel) {
	d := c.Document
	refuse := func(at artifact.Location, message string) {
		p.Report(rule.Finding{At: at, Message: message, Detail: "kops applies none of the channel's addons.", Fix: "correct the channel"})
	}
	addons := d.Root.Get("spec", "addons")
	switch {
	case d.Fault != nil:
		refuse(d.AtText(d.Fault.Offset, d.Fault.Offset), "invalid YAML: "+d.Fault.Message)
	case addons != nil && addons.Kind != yamldoc.Sequence && addons.Type() != yamldoc.Null:
		refuse(d.At(addons), "spec.addons is not a list")
	case len(c.Addons) == 0:
		p.Report(rule.Finding{At: d.At(addons), Possible: true, Message: "the channel lists no addons", Fix: "list them under spec.addons"})
	}
	for _, a := range c.Addons {
		if a.Node.Kind != yamldoc.Mapping {
			refuse(a.At(), "the entry is not a mapping")
		}
		for _, key := range []string{"name", "namespace", "version", "id", "manifest", "manifestHash", "kubernetesVersion"} {
			if n := a.Node.Get(key); n != nil && n.Kind != yamldoc.Scalar {
				refuse(d.At(n), key+" is not a string")
			}
		}
	}
	for _, duplicate := range d.Duplicates {
		p.Report(rule.Finding{
			At: d.At(duplicate.Repeat), Possible: true, Message: fmt.Sprintf("the key %q is repeated", d.Show(duplicate.Repeat)),
			Detail: "The last value wins.", Fix: "remove one of them, or start the next entry with a dash",
		})
	}
}
