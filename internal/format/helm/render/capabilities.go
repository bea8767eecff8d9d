package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/subst"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
	"github.com/compatctl/compatctl/matrix"
)

// servedAPIs returns, for each GROUP/VERSION and GROUP/VERSION/KIND, the servers that serve it by default.
func (v *Versions) servedAPIs() map[string]Mask {
	served := map[string]Mask{}
	for _, capability := range v.Client.Capabilities("api.") {
		api := strings.TrimPrefix(capability, "api.")
		dot := strings.LastIndexByte(api, '.')
		mask := v.With(capability).Minus(v.With("optional." + api))
		served[api[:dot]+"/"+api[dot+1:]] = mask
		served[api[:dot]] = served[api[:dot]].Union(mask)
	}
	return served
}

// ClientAPIs returns what helm template takes a cluster to serve when it asks none: each GROUP/VERSION that the client
// library of a Kubernetes version knows. That library keeps what servers have removed, and lacks the aggregator's group.
func ClientAPIs(server *matrix.Client, library matrix.Version) []string {
	known := map[string]bool{}
	for _, capability := range server.Capabilities("api.") {
		api := strings.TrimPrefix(capability, "api.")
		api = api[:strings.LastIndexByte(api, '.')]
		versions := server.With(capability)
		kept := !strings.Contains(api, "alpha") && server.Minimum(versions).Compare(library) <= 0
		if (kept || versions.Contains(library)) && !strings.HasPrefix(api, "apiregistration.") {
			known[api] = true
		}
	}
	return slices.Sorted(maps.Keys(known))
}

// capabilities is .Capabilities. Its fields are made when they are read, so that they can differ by version.
type capabilities struct{ run *run }

// capabilitiesText is what toJson and toYaml make of .Capabilities, and what fromJson and fromYaml turn back into it.
// Its true text would be another for every pair of versions.
const capabilitiesText = subst.StandIn + "-capabilities"

func (*capabilities) MarshalJSON() ([]byte, error) { return json.Marshal(capabilitiesText) }

// String has the shape of the real text, whose last braces charts match to learn whether there is a HelmVersion.
func (c *capabilities) String() string {
	parts := "{X} [X]"
	if c.run.has("object.Capabilities.HelmVersion") {
		parts += " {X}"
	}
	return "&{" + strings.ReplaceAll(parts, "X", subst.StandIn) + "}"
}

// decoded is .Capabilities after a round trip through JSON, as charts make it to test for HelmVersion.
func (c *capabilities) decoded() map[string]any {
	table := map[string]any{"KubeVersion": &decodedPart{c, "KubeVersion"}, "APIVersions": &apiVersions{c.run}}
	if c.run.has("object.Capabilities.HelmVersion") {
		table["HelmVersion"] = &decodedPart{c, "HelmVersion"}
	}
	return table
}

// decodedPart is a field of .Capabilities after such a round trip.
type decodedPart struct {
	of   *capabilities
	name string
}

func (p *decodedPart) Resolve() any {
	field, _ := p.of.field(p.name)
	text, _ := json.Marshal(field.Settle().Data) // a struct of strings
	var table map[string]any
	_ = json.Unmarshal(text, &table)
	return table
}

func (p *decodedPart) MarshalJSON() ([]byte, error) { return json.Marshal(p.Resolve()) }
func (p *decodedPart) String() string               { return fmt.Sprint(p.Resolve()) }

func (c *capabilities) field(name string) (tmplexec.Value, bool) {
	r := c.run
	switch name {
	case "KubeVersion":
		return r.kube.Varying(r.kubeVersions()), true
	case "APIVersions":
		return tmplexec.Value{Data: &apiVersions{r}}, true
	case "HelmVersion":
		r.require("object.Capabilities.HelmVersion", "has no .Capabilities.HelmVersion")
		r.output.ReadsHelmVersion = true
		return r.helm.Varying(r.helmVersions()), true
	}
	r.machine.Fail(".Capabilities has no field " + name)
	return tmplexec.Value{}, false
}

// KubeVersion is .Capabilities.KubeVersion.
type KubeVersion struct{ Version, Major, Minor string }

func (v *KubeVersion) String() string { return v.Version }

// BuildInfo is .Capabilities.HelmVersion.
type BuildInfo struct {
	Version      string `json:"version,omitempty"`
	GitCommit    string `json:"git_commit,omitempty"`
	GitTreeState string `json:"git_tree_state,omitempty"`
	GoVersion    string `json:"go_version,omitempty"`
}

func kubeVersionOf(v matrix.Version) any {
	minor := strconv.FormatUint(v.Minor(), 10)
	if strings.Contains(v.Text(), "-") && !v.IsPrerelease() || strings.HasSuffix(v.Text(), "+") {
		minor += "+" // as a vendor's build reports it
	}
	return KubeVersion{reported(v), strconv.FormatUint(v.Major(), 10), minor}
}

func buildInfoOf(v matrix.Version) any {
	return BuildInfo{Version: reported(v), GitCommit: subst.StandIn, GitTreeState: "clean", GoVersion: subst.StandIn}
}

func mapped[T any](items []T, change func(T) any) []any {
	changed := make([]any, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func (r *run) kubeVersionField(name string) (tmplexec.Value, bool) {
	read, known := map[string]func(KubeVersion) string{
		"Version": func(v KubeVersion) string { return v.Version }, "Major": func(v KubeVersion) string { return v.Major },
		"Minor": func(v KubeVersion) string { return v.Minor },
	}[strings.NewReplacer("GitVersion", "Version", "String", "Version").Replace(name)]
	if !known {
		return tmplexec.Value{}, false
	}
	return r.kube.Varying(mapped(r.kubeVersions(), func(v any) any { return read(v.(KubeVersion)) })), true
}

func (r *run) buildInfoField(name string) (tmplexec.Value, bool) {
	switch name {
	case "Version":
		return r.helm.Varying(mapped(r.helmVersions(), func(v any) any { return v.(BuildInfo).Version })), true
	case "KubeClientVersion":
		r.require("object.Capabilities.HelmVersion.KubeClientVersion", "has no .Capabilities.HelmVersion.KubeClientVersion")
		return r.helm.Varying(mapped(r.Helm.Points, func(v matrix.Version) any {
			library, _ := r.Helm.Client.Fact(v, "template.kube-version")
			return strings.TrimSuffix(library, ".0")
		})), true
	case "GitCommit", "GoVersion":
		return standIn(subst.StandIn), true
	case "GitTreeState":
		return tmplexec.Value{Data: "clean"}, true
	}
	return tmplexec.Value{}, false
}

// apiVersions is .Capabilities.APIVersions.
type apiVersions struct{ run *run }

// VersionSet is what .Capabilities.APIVersions is to all but its method Has.
type VersionSet []string

func (a *apiVersions) Resolve() any {
	r := a.run
	list := slices.Concat(r.request.APIVersions, r.setup.apis)
	if !r.request.OnlyAPIVersions {
		for api, servers := range r.Kube.apis() {
			if r.kube.Ask(servers) {
				list = append(list, api)
			}
		}
	}
	r.output.AsksCluster = true
	slices.Sort(list)
	return VersionSet(slices.Compact(list))
}

func (a *apiVersions) MarshalJSON() ([]byte, error) { return json.Marshal(a.Resolve()) }
func (a *apiVersions) String() string               { return fmt.Sprint(a.Resolve()) }

func (a *apiVersions) has(api string) bool {
	r := a.run
	if slices.Contains(r.request.APIVersions, api) || slices.Contains(r.setup.apis, api) {
		return true
	}
	servers, builtIn := r.Kube.apis()[api]
	if r.request.OnlyAPIVersions {
		return false
	}
	r.output.AsksCluster = r.output.AsksCluster || !builtIn
	return r.kube.Ask(servers)
}
