package kubernetes

import (
	"fmt"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var notServed = &rule.Rule{
	ID:      "api-not-served",
	Summary: "An API version that a Kubernetes version does not serve yet, or no longer",
	Breaks:  "The API server answers `no matches for kind`. Objects before it in the file have been applied by then.",
	Fix:     "Use the replacement that the finding names, or ship one manifest for each range of Kubernetes.",
	Limitations: "It cannot see which alpha and beta APIs a cluster has turned on, so those are warnings. " +
		"It does not look into manifests that are stored in a ConfigMap.",
	Evidence: "https://kubernetes.io/docs/reference/using-api/deprecation-guide/",
	Check:    withServer(checkServed),
}

func checkServed(p *rule.Pass, server *matrix.Client) {
	for o := range p.Set.Objects() {
		api, builtIn := server.Capability("api." + apiOf(o))
		if !builtIn || api.Versions.Equal(matrix.All()) && server.With("optional."+apiOf(o)).IsEmpty() || !hasOwnType(o) {
			continue
		}
		name := o.Show("apiVersion") + " " + o.Show("kind")
		finding := rule.Finding{
			At: o.At("apiVersion"), Need: &rule.Need{Client: server, Works: api.Versions},
			Message: "does not serve " + name, Detail: `The API server refuses the object with "no matches for kind".`,
			Fix: fmt.Sprintf("use an API that these versions serve; this one is in %s", api.Versions.Intersect(server.Known()).Finals()),
		}
		if api.Replacement != "" && !api.Versions.Contains(server.Newest()) {
			finding.Fix += ", and " + api.Replacement + " replaces it"
		}
		p.Report(finding)
		if optional := server.With("optional." + apiOf(o)); !optional.IsEmpty() {
			finding.Need, finding.Possible = &rule.Need{Client: server, Works: optional.Complement()}, true
			finding.Message, finding.Fix = "does not serve "+name+" by default", "turn it on with --runtime-config, or use a stable API"
			p.Report(finding)
		}
	}
}
