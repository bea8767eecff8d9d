package capi

import (
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
)

// The roles of a provider's files.
var (
	Components      = artifact.Role{Name: "components"}                 // what clusterctl init installs
	ClusterTemplate = artifact.Role{Name: "cluster template"}           // what clusterctl generate expands
	Metadata        = artifact.Role{Name: "metadata", NotApplied: true} // metadata.yaml
)

// ProviderLabel is the label that names the provider an object belongs to.
const ProviderLabel = "cluster.x-k8s.io/provider"

var (
	standardComponents = regexp.MustCompile(`^(core|bootstrap|control-plane|infrastructure|ipam|runtime-extensions?|addon)-components`)
	clusterAPILine     = regexp.MustCompile(`^[^#]*((apiVersion|group)["']? *: *["']?([\w.]*\.)?cluster\.x-k8s\.io|\bcluster\.x-k8s\.io/provider)`)
	deploymentLine     = regexp.MustCompile(`^kind: *["']?Deployment\b|"kind": *"Deployment"`)
)

func mentionsClusterAPI(f *artifact.File) bool { return f.HasLine("cluster.x-k8s.io", clusterAPILine) }

// roleOf classifies a file by the names that clusterctl looks for, then by its content.
// mentions is the result of mentionsClusterAPI.
func roleOf(f *artifact.File, mentions bool) artifact.Role {
	switch name := f.Stem(); {
	case name == "metadata" && (mentions || strings.Contains(f.Source, "releaseSeries")),
		mentions && f.HasTopLevelKey("releaseSeries"):
		return Metadata
	case standardComponents.MatchString(name),
		mentions && strings.Contains(name, "components"),
		mentions && strings.Contains(f.Source, ProviderLabel) && f.HasLine("Deployment", deploymentLine):
		return Components
	case strings.HasPrefix(name, "cluster-template"), strings.HasPrefix(name, "clusterclass-"):
		return ClusterTemplate
	}
	return artifact.Manifest
}

// roleBesideProvider classifies a file that roleOf takes for a plain manifest, but that lies beside a provider's files.
func roleBesideProvider(f *artifact.File) artifact.Role {
	switch name := f.Stem(); {
	case name == "metadata":
		return Metadata
	case strings.Contains(name, "template") && strings.Contains(f.Source, "${"):
		return ClusterTemplate
	}
	return artifact.Manifest
}

// Recognises reports whether an unclaimed file is one of clusterctl's by its name, or holds Cluster API objects.
func Recognises(f *artifact.File) bool {
	return mentionsClusterAPI(f) || roleOf(f, false) != artifact.Manifest
}

// IsClusterAPI reports whether a claimed file is one of clusterctl's or holds Cluster API objects.
func IsClusterAPI(f *artifact.File) bool { return f.Installer == Clusterctl }
