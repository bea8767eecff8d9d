package artifact

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// embedsFact, with the name of a client after it, is the version of that client which another one links or bundles.
const embedsFact = "embeds."

// Embeds reports whether some version of host runs a copy of the tool, as kubectl does kustomize.
func Embeds(host *matrix.Client, tool string) bool { return len(host.Facts(embedsFact+tool)) > 0 }

// HostVersions returns the versions of host whose copy of the tool is among toolVersions.
// If host is the tool itself, those are toolVersions.
func HostVersions(host *matrix.Client, tool string, toolVersions matrix.Set) matrix.Set {
	if host.Name() == tool {
		return toolVersions
	}
	var versions matrix.Set
	for _, fact := range host.Facts(embedsFact + tool) {
		if v, err := matrix.ParseVersion(fact.Value); err == nil && toolVersions.Contains(v) {
			versions = versions.Union(fact.Versions)
		}
	}
	return versions
}

// EmbeddedVersion returns the version of the tool in one version of host, or the zero Version if it has none.
func EmbeddedVersion(host *matrix.Client, tool string, v matrix.Version) matrix.Version {
	if host.Name() == tool {
		return v
	}
	text, _ := host.Fact(v, embedsFact+tool)
	embedded, _ := matrix.ParseVersion(text) // without the fact there is no text, and so no version
	return embedded
}

// WithEmbedded returns the versions that were asked for, and for each tool that nobody has named, those inside the hosts' versions.
func (a Asked) WithEmbedded(hosts []*matrix.Client) Asked {
	all := maps.Clone(a)
	for _, host := range hosts {
		for _, fact := range host.FactNames(embedsFact) {
			tool := strings.TrimPrefix(fact, embedsFact)
			for _, v := range a[host.Name()] {
				if embedded := EmbeddedVersion(host, tool, v); len(a[tool]) == 0 && !embedded.IsZero() && !slices.Contains(all[tool], embedded) {
					all[tool] = append(all[tool], embedded)
				}
			}
		}
	}
	return all
}
