package kops

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/format/kops"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

var manifestMissing = &rule.Rule{
	ID:          "addon-manifest-missing",
	Summary:     "A channel entry whose manifest is not there",
	Breaks:      "kops cannot apply the addon. This is an error in `gate`, and a warning in `scan`, which may have been given only some of the files.",
	Fix:         "Add the file, or correct `manifest`, which is relative to the channel. The file may have `.template` after its name.",
	Limitations: "A manifest at a URL, or outside the files that were given, is listed as not checked.",
	Evidence:    source + "channels/pkg/channels/addon.go",
	Check: func(p *rule.Pass) {
		for _, a := range kops.Addons(p.Set) {
			finding := rule.Finding{At: a.At("manifest"), Possible: !p.Whole, Detail: "kops cannot apply the addon."}
			switch {
			case a.File != nil || a.Node.Kind != yamldoc.Mapping:
				continue
			case a.Elsewhere:
				p.NotChecked(a.Channel.File.Path, "a manifest of "+a.Name, "it is not among the files that were given")
				continue
			case a.Manifest == "":
				finding.Message, finding.Fix = fmt.Sprintf("an entry of %s names no manifest", a.Name), "add the key manifest"
			default:
				finding.Message, finding.Fix = fmt.Sprintf("the manifest %s is missing", a.Manifest), "add the file, or correct the path, which is relative to the channel"
			}
			p.Report(finding)
		}
	},
}
