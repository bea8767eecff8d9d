package kubernetes

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/schema"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var deprecatedAPI = &rule.Rule{
	ID:      "api-deprecated",
	Summary: "An API version that is deprecated, and still served",
	Breaks:  "Nothing yet. The API server prints a warning, and from the version of removal on it refuses the object.",
	Fix:     "Move to the replacement that the finding names before that version.",
	Limitations: "It is a note. It speaks of the versions that were asked for, or else of the newest. Once an API is gone, `api-not-served` reports it. " +
		"Deprecated fields are not reported.",
	Evidence: "https://kubernetes.io/docs/reference/using-api/deprecation-guide/",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		byAPI := map[string]rule.Finding{}
		for o := range p.Set.Objects() {
			finding, known := byAPI[apiOf(o)]
			if !known {
				finding = deprecation(p, server, o)
				byAPI[apiOf(o)] = finding
			}
			if finding.Message != "" && hasOwnType(o) {
				finding.At, finding.Message = o.At("apiVersion"), o.Show("apiVersion")+" "+o.Show("kind")+finding.Message
				p.Report(finding)
			}
		}
	}),
}

// deprecation returns the finding for an object's API, without its place and subject. It is zero if there is none.
func deprecation(p *rule.Pass, server *matrix.Client, o *artifact.Object) rule.Finding {
	api, builtIn := server.Capability("api." + apiOf(o))
	if !builtIn {
		return rule.Finding{}
	}
	kind, _ := schema.LookupKind(o.APIVersion, o.Kind)
	served, asked := minorsOf(api.Versions), askedMinors(p, server)
	if asked == 0 {
		asked = 1 << server.Newest().Minor()
	}
	if asked&^served != 0 || asked&kind.Deprecated == 0 {
		return rule.Finding{}
	}
	finding := rule.Finding{
		Message: fmt.Sprintf(" is deprecated since Kubernetes 1.%d", kind.Deprecated.Lowest()), Possible: true, Advisory: true,
		Fix: "stop using it before then",
	}
	removed := ^served & kind.Deprecated
	switch {
	case removed != 0:
		finding.Message += fmt.Sprintf(", and removed in 1.%d", removed.Lowest())
	case kind.Removed != 0:
		removed = kind.Removed
		finding.Message += fmt.Sprintf(", and is to be removed in 1.%d", removed.Lowest())
	default:
		finding.Message += ", with no removal planned"
		finding.Fix = "stop using it"
	}
	if successor := successorOf(server, o, 1<<min(uint64(removed.Lowest()), server.Newest().Minor())); successor != "" {
		finding.Message += "; " + successor + " replaces it"
		finding.Fix = "move to the replacement"
	}
	return finding
}
