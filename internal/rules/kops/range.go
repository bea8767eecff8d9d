package kops

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var addonRange = &rule.Rule{
	ID:      "addon-range",
	Summary: "A `kubernetesVersion` that kops cannot parse, or that matches no version",
	Breaks: "kops logs a warning and skips the entry on every cluster. Its ranges are stricter than Helm's: `>=1.6`, `>=v1.6.0`, " +
		"`~1.6.0` and commas do not parse. This is an error in `gate` and a warning in `scan`.",
	Fix:         "Write three numbers in each version and spaces between the terms, in quotes: `\">=1.6.0 <1.12.0\"`.",
	Limitations: "The manifest of such an entry is not checked against any Kubernetes version.",
	Evidence:    selection,
	Check: func(p *rule.Pass) {
		for _, a := range kops.Addons(p.Set) {
			text := a.Channel.Document.Show(a.Node.Get("kubernetesVersion"))
			finding := rule.Finding{At: a.At("kubernetesVersion"), Possible: !p.Whole, Detail: "kops skips the entry on every cluster."}
			switch {
			case a.BadRange:
				finding.Message, finding.Fix = fmt.Sprintf("kops cannot parse the range %q", text), rangeFix(a)
			case a.Kubernetes.IsEmpty():
				finding.Message, finding.Fix = fmt.Sprintf("no version is in the range %q", text), "correct the bounds, or put || between alternatives"
			default:
				continue
			}
			p.Report(finding)
		}
	},
}

func rangeFix(a *kops.Addon) string {
	if meant, err := matrix.ParseSet(a.Node.Text("kubernetesVersion")); err == nil && !meant.IsEmpty() {
		if meant.Equal(matrix.All()) {
			return "remove the key, since an entry without it is for every version"
		}
		return fmt.Sprintf("write %q", meant.Finals())
	}
	return `write a range such as ">=1.6.0 <1.12.0"`
}
