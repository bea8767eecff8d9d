package gitops

import (
	"cmp"
	"path"
	"strings"

	"github.com/compatctl/compatctl/internal/format/flux"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var fluxAPI = &rule.Rule{
	ID:      "flux-api-not-served",
	Summary: "An API version of Flux's own that a Flux version does not serve yet, or no longer",
	Breaks: "The API server answers `no matches for kind`, and the whole Kustomization that holds the object stops being applied. " +
		"Flux removes its beta APIs a few minor releases after their successors come.",
	Fix:         "Move to the version that the finding names, before Flux is upgraded. `flux migrate -f .` rewrites the files.",
	Limitations: "It knows the API versions, and not which fields each Flux has. It cannot see the versions in which a cluster has stored the objects.",
	Evidence:    "https://github.com/fluxcd/flux2/releases/tag/v2.7.0",
	Check:       checkFluxAPIs,
}

const servesPrefix = "serves."

func checkFluxAPIs(p *rule.Pass) {
	client := p.Set.Client(flux.Client)
	if client == nil {
		return
	}
	all := client.Capabilities(servesPrefix)
	for o := range p.Set.Objects() {
		if !flux.IsObject(o) || o.Document.HasDummyValue(o.Node.Get("apiVersion")) {
			continue
		}
		group, _, _ := strings.Cut(o.APIVersion, "/")
		var current string
		for _, name := range all {
			if strings.HasPrefix(name, servesPrefix+group+"/") && path.Base(name) == o.Kind && client.Has(client.Newest(), name) {
				current = cmp.Or(current, strings.TrimPrefix(path.Dir(name), servesPrefix))
			}
		}
		served, isKnown := client.Capability(servesPrefix + o.APIVersion + "/" + o.Kind)
		finding := rule.Finding{
			At: o.At("apiVersion"), Message: "does not serve " + o.Show("apiVersion") + " " + o.Show("kind"),
			Detail: `The API server refuses the object with "no matches for kind", and Flux applies nothing of its Kustomization.`,
			Fix:    "use " + current,
		}
		switch {
		case current == "", served.Versions.Equal(matrix.All()):
			continue
		case !isKnown:
			finding.Message = "no known Flux serves " + o.Show("apiVersion") + " " + o.Show("kind")
			finding.Possible = true
			if len(p.Asked[flux.Client]) > 0 && p.Asked[flux.Client][0].Compare(client.Newest()) <= 0 {
				finding.Possible = false
			}
		default:
			finding.Need = &rule.Need{Client: client, Works: served.Versions, WarnIfUnrequested: !served.Versions.Contains(client.Newest())}
			if !finding.Need.WarnIfUnrequested {
				finding.Fix = "upgrade Flux first, or keep the earlier API version"
			}
		}
		p.Report(finding)
	}
}
