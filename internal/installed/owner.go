package installed

import (
	"strings"

	"github.com/compatctl/compatctl/internal/kube/cluster"
)

// kustomizationOf returns NAMESPACE/NAME of the Flux Kustomization that has labelled an object, or "".
func kustomizationOf(m *cluster.Metadata) string {
	const labels = "kustomize" + fluxGroups
	if name := m.Labels[labels+"/name"]; name != "" {
		return m.Labels[labels+"/namespace"] + "/" + name
	}
	return ""
}

// fluxOwner names that Kustomization, or returns "".
func fluxOwner(m *cluster.Metadata) string {
	if key := kustomizationOf(m); key != "" {
		return "the Flux Kustomization " + key
	}
	return ""
}

// releaseOf returns NAMESPACE/NAME of the Helm release that has annotated an object, or "".
func releaseOf(m *cluster.Metadata) string {
	if name := m.Annotations[helmReleaseKey]; name != "" {
		return m.Annotations["meta.helm.sh/release-namespace"] + "/" + name
	}
	return ""
}

// ownerOf names what would set a patched field of an object back, or returns "".
func ownerOf(m *cluster.Metadata) string {
	for _, owner := range m.OwnerReferences {
		if owner.Kind == "ApplicationSet" {
			return "the ApplicationSet " + m.Namespace + "/" + owner.Name
		}
	}
	if application, _, isTracked := strings.Cut(m.Annotations["argocd.argoproj.io/tracking-id"], ":"); isTracked {
		return "the Argo CD Application " + strings.Replace(application, "_", "/", 1)
	}
	if release := releaseOf(m); release != "" {
		return "the Helm release " + release
	}
	return fluxOwner(m)
}
