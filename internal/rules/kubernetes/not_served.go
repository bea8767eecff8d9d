package kubernetes

import (
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/kube/schema/table"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/matrix"
)

var notServed = &rule.Rule{
	ID:      "api-not-served",
	Summary: "An API version that a Kubernetes version does not serve yet, no longer, or not by default",
	Breaks:  "The API server answers `no matches for kind`. Objects before it in the file have been applied by then.",
	Fix: "Use the replacement that the finding names, or ship one manifest for each range of Kubernetes. " +
		"If your servers turn an alpha or beta API on, list it under `enabledAPIs` in `compatctl.yaml`.",
	Limitations: "An API that is off by default is a warning before 1.17, where the defaults were not measured, and under `check`, " +
		"since the cluster may have turned it on. It does not look into manifests that are stored in a ConfigMap.",
	Evidence: "https://kubernetes.io/docs/reference/using-api/deprecation-guide/",
	Check:    withServer(checkServed),
}

func checkServed(p *rule.Pass, server *matrix.Client) {
	fixes := map[string]string{}
	for o := range p.Set.Objects() {
		api, builtIn := server.Capability("api." + apiOf(o))
		optional := server.With("optional." + apiOf(o))
		if !builtIn || api.Versions.Equal(matrix.All()) && optional.IsEmpty() || !hasOwnType(o) {
			continue
		}
		if fixes[apiOf(o)] == "" {
			fixes[apiOf(o)] = fixForUnserved(p, server, o, api)
		}
		name := o.Show("apiVersion") + " " + o.Show("kind")
		finding := rule.Finding{
			At: o.At("apiVersion"), Need: &rule.Need{Client: server, Works: api.Versions},
			Message: "does not serve " + name, Detail: `The API server refuses the object with "no matches for kind".`, Fix: fixes[apiOf(o)],
		}
		p.Report(finding)
		if optional.IsEmpty() {
			continue
		}
		finding.Message = "does not serve " + name + " by default"
		finding.Fix = "use a stable API; if the servers turn this one on with --runtime-config, add it to enabledAPIs in compatctl.yaml"
		certain := optional.Intersect(setOf(gateOn(server, "default-apis-verified")))
		if p.Set.Install != nil || beyondData(p, server) {
			certain = matrix.Set{}
		}
		for i, off := range []matrix.Set{certain, optional.Minus(certain)} {
			if !off.IsEmpty() {
				finding.Need, finding.Possible = &rule.Need{Client: server, Works: off.Complement()}, i > 0
				p.Report(finding)
			}
		}
	}
}

func fixForUnserved(p *rule.Pass, server *matrix.Client, o *artifact.Object, api matrix.Capability) string {
	fix := fmt.Sprintf("use an API that these versions serve; this one is in %s", api.Versions.Intersect(server.Known()).Finals())
	served := minorsOf(api.Versions)
	lacking := askedMinors(p, server) &^ served
	if lacking == 0 {
		lacking = 1 << server.Newest().Minor() &^ served
	}
	if lacking == 0 {
		return fix
	}
	switch successor, isRemoved := successorOf(server, o, lacking), lacking.Highest() > served.Lowest(); {
	case successor != "" && isRemoved:
		return fix + ", and " + successor + " replaces it"
	case successor != "":
		return fix + ", and they have " + successor
	case isRemoved && successorOf(server, o, 1<<lacking.Highest()) == "":
		return "remove the object for these versions, which have the kind in no API; this one is in " + api.Versions.Intersect(server.Known()).Finals().String()
	}
	return fix
}

// successorOf returns another API for an object that all of some versions serve by default, or "".
// It is an API version, followed by a kind if that differs.
func successorOf(server *matrix.Client, o *artifact.Object, versions table.Versions) string {
	api, _ := server.Capability("api." + apiOf(o))
	apiVersion, kind, renamed := strings.Cut(api.Replacement, " ")
	if !renamed {
		kind = o.Kind
	}
	best := bestAPIVersion(server, kind, versions, func(candidate string) bool {
		return candidate+"."+kind != apiOf(o) && (groupOf(candidate) == groupOf(o.APIVersion) || apiVersion != "" && groupOf(candidate) == groupOf(apiVersion))
	})
	switch {
	case best == "" && apiVersion != "" && server.With("api."+apiVersion+"."+kind).IsEmpty():
		return api.Replacement // a policy file names one that the data lacks
	case best != "" && renamed:
		return best + " " + kind
	}
	return best
}

// bestAPIVersion returns the most stable and latest API version of a kind that all of some versions serve by default, or "".
func bestAPIVersion(server *matrix.Client, kind string, versions table.Versions, fits func(apiVersion string) bool) string {
	best := ""
	for _, name := range server.Capabilities("api.") {
		apiVersion, isKind := strings.CutSuffix(strings.TrimPrefix(name, "api."), "."+kind)
		if !isKind || !fits(apiVersion) || versions&^minorsOf(server.With(name).Minus(server.With("optional."+apiVersion+"."+kind))) != 0 {
			continue
		}
		if best == "" || isStable(apiVersion) || !isStable(best) {
			best = apiVersion
		}
	}
	return best
}
