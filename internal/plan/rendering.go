package plan

import (
	"slices"
	"strings"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/kube"
)

// rendering is what a chart gives when Helm runs with some versions.
type rendering struct {
	manifest string             // as Helm would store it
	objects  []*artifact.Object // those of the manifest
	hooks    []*artifact.Object
}

// renderingAt picks a rendering from the set of one chart. It is empty if the chart gives nothing for those versions.
func renderingAt(set *artifact.Set, at versions) rendering {
	var chosen *artifact.Variant
	for _, v := range set.Units[0].Variants {
		fits := v.Use == artifact.Required && v.VersionsOf(kube.Client).Contains(at[kube.Client])
		if helmVersion := at[helm.Client]; fits && (helmVersion.IsZero() || v.VersionsOf(helm.Client).Contains(helmVersion)) {
			if chosen == nil || len(v.Documents) > len(chosen.Documents) {
				chosen = v
			}
		}
	}
	var r rendering
	if chosen == nil {
		return r
	}
	var text strings.Builder
	for _, d := range chosen.Documents {
		switch {
		case len(d.Objects) == 0:
		case len(helm.HookEvents(d.Objects[0])) > 0:
			r.hooks = append(r.hooks, d.Objects...)
		default:
			text.WriteString("---\n" + d.Text + "\n")
			r.objects = append(r.objects, d.Objects...)
		}
	}
	r.manifest = text.String()
	return r
}

// stoppingRules holds the rules whose errors keep Helm from giving a manifest.
var stoppingRules = []string{
	"helm-chart-format", "helm-chart-invalid", "helm-execution", "helm-function", "helm-function-unknown", "helm-grammar", "helm-guard",
	"helm-kube-version", "helm-object", "helm-schema", "helm-syntax", "helm-tpl", "helm-values", "yaml-invalid",
}

func stopsHelm(f result.Finding) bool {
	return f.Severity == result.Error && slices.Contains(stoppingRules, f.Rule)
}

// isPartial reports whether some of a chart's objects are missing from its rendering for some versions.
// That is also so where Helm itself may get through, as with a template that looks into the cluster.
func isPartial(set *artifact.Set, found findings, at versions) bool {
	unit := set.Units[0]
	if unit.Failed || slices.ContainsFunc(found.at(at), stopsHelm) {
		return true
	}
	for _, failure := range unit.Model.(*helm.Chart).Renderings[0].Failures {
		for _, need := range failure.Needs(artifact.Asked{kube.Client: {at[kube.Client]}}) {
			if need.Client == nil {
				return true
			}
			if v := at[need.Client.Name()]; !v.IsZero() && !need.Works.Contains(v) {
				return true
			}
		}
	}
	return false
}
