package kubernetes

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/text/suggest"
	"github.com/compatctl/compatctl/matrix"
)

var unknownAPI = &rule.Rule{
	ID:      "api-unknown",
	Summary: "An `apiVersion` or `kind` that looks built in and that no Kubernetes has, such as `app/v1`",
	Breaks:  "Every API server answers `no matches for kind`.",
	Fix:     "Correct the spelling. The finding names the nearest API.",
	Limitations: "A custom resource is not reported. Where the name could be a custom resource's, or an API newer than the data, " +
		"the finding is a warning.",
	Evidence: "https://kubernetes.io/docs/reference/using-api/#api-groups",
	Check:    withServer(checkKnown),
}

// Kinds that share an API version with served ones, and are files or subresources.
var neverListed = []string{"Config", "Status", "Scale", "Eviction", "TokenRequest", "Template"}

// catalog is the built-in APIs, arranged for finding the one that was meant.
type catalog struct {
	newest map[string]string   // kind to the apiVersion to use
	groups map[string][]string // group to its kinds
}

func newCatalog(server *matrix.Client) catalog {
	c := catalog{map[string]string{}, map[string][]string{}}
	for _, name := range server.Capabilities("api.") {
		dot := strings.LastIndexByte(name, '.')
		apiVersion, kind := name[len("api."):dot], name[dot+1:]
		c.groups[groupOf(apiVersion)] = append(c.groups[groupOf(apiVersion)], kind)
		if c.newest[kind] == "" || server.Has(server.Newest(), name) && isStable(apiVersion) {
			c.newest[kind] = apiVersion
		}
	}
	return c
}

func groupOf(apiVersion string) string {
	return apiVersion[:max(0, strings.LastIndexByte(apiVersion, '/'))]
}

func isStable(apiVersion string) bool {
	version := apiVersion[len(groupOf(apiVersion)):]
	return !strings.Contains(version, "alpha") && !strings.Contains(version, "beta")
}

func checkKnown(p *rule.Pass, server *matrix.Client) {
	var known catalog
	for o := range p.Set.Objects() {
		if _, builtIn := server.Capability("api." + apiOf(o)); builtIn || !hasOwnType(o) || hasCRD(p.Set, o) ||
			slices.Contains(neverListed, o.Kind) || strings.HasSuffix(o.Kind, "List") {
			continue
		}
		if known.newest == nil {
			known = newCatalog(server)
		}
		finding, suspect := known.judge(o)
		if suspect {
			if meant := known.newest[o.Kind]; meant != "" {
				finding.Fix = fixAPIVersion(p, server, meant, o.Kind)
			}
			finding.Possible = finding.Possible || beyondData(p, server) && known.groups[groupOf(o.APIVersion)] != nil
			finding.Message = "no Kubernetes version serves " + o.Show("apiVersion") + " " + o.Show("kind")
			finding.Detail = `The API server refuses the object with "no matches for kind".`
			p.Report(finding)
		}
	}
}

func (c catalog) judge(o *artifact.Object) (finding rule.Finding, suspect bool) {
	group, meant := groupOf(o.APIVersion), c.newest[o.Kind]
	kinds, builtInGroup := c.groups[group]
	// A custom resource's group must have a dot.
	cannotBeCustom := !strings.Contains(group, ".")
	finding = rule.Finding{At: o.At("apiVersion"), Possible: true}
	switch {
	case meant != "" && builtInGroup:
		finding.Possible = !isStable(meant) || !cannotBeCustom && isWellFormed(o.APIVersion) && groupOf(meant) == group
	case meant != "" && cannotBeCustom:
		finding.Possible = suggest.Nearest(group, slices.Sorted(maps.Keys(c.groups))) == "" && !strings.HasPrefix(groupOf(meant), group+".")
	case meant != "":
		return finding, suggest.Distance(group, groupOf(meant)) <= 2 && !strings.HasSuffix(group, ".x-k8s.io")
	case builtInGroup:
		finding.At, finding.Fix = o.At("kind"), "check the kind and the apiVersion"
		if nearest := suggest.Nearest(o.Kind, kinds); nearest != "" && o.Document.Origins(o.Node.Get("kind"))&srcmap.Supplied == 0 {
			finding.Fix = "write kind: " + nearest
			finding.Possible = suggest.Distance(strings.ToLower(nearest), strings.ToLower(o.Kind)) > 1
		}
	default:
		return finding, false
	}
	return finding, true
}

// isWellFormed reports whether a later Kubernetes could bring a version of that name.
func isWellFormed(apiVersion string) bool {
	version, found := strings.CutPrefix(apiVersion[len(groupOf(apiVersion)):], "/v")
	stage := strings.Trim(version, "0123456789")
	return found && version != "" && (stage == "" || (stage == "alpha" || stage == "beta") && !strings.HasSuffix(version, stage))
}

// fixAPIVersion names the API version that was meant, or another if the versions that were asked for do not serve it.
func fixAPIVersion(p *rule.Pass, server *matrix.Client, meant, kind string) string {
	asked := askedMinors(p, server)
	if asked&^minorsOf(server.With("api."+meant+"."+kind)) != 0 {
		meant = bestAPIVersion(server, kind, asked, func(string) bool { return true })
	}
	if meant == "" {
		return "leave the object out, since no API of this kind is in all of these versions"
	}
	return "write apiVersion: " + meant
}
