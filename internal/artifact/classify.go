package artifact

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
)

// ProviderLabel is the label that names the provider an object belongs to.
const ProviderLabel = "cluster.x-k8s.io/provider"

var (
	standardComponents = regexp.MustCompile(`^(core|bootstrap|control-plane|infrastructure|ipam|runtime-extensions?|addon)-components`)
	apiVersionKey      = regexp.MustCompile(`^(?:- +|--- +)?apiVersion["']? *:|["']apiVersion["']\s*:|[{,]\s*apiVersion *:`)
	clusterAPILine     = regexp.MustCompile(`^[^#]*((apiVersion|group)["']? *: *["']?([\w.]*\.)?cluster\.x-k8s\.io|\bcluster\.x-k8s\.io/provider)`)
	kustomizeLine      = regexp.MustCompile(`^apiVersion: *["']?kustomize\.config\.k8s\.io/`)
	deploymentLine     = regexp.MustCompile(`^kind: *["']?Deployment\b|"kind": *"Deployment"`)
)

func hasManifestExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

func stem(name string) string {
	name = strings.ToLower(path.Base(name))
	return strings.TrimSuffix(name, path.Ext(name))
}

// hasLine reports whether a line that holds word matches pattern. It is much faster than the pattern alone.
func hasLine(text, word string, pattern *regexp.Regexp) bool {
	for at := 0; ; {
		i := strings.Index(text[at:], word)
		if i < 0 {
			return false
		}
		start, end := srcmap.LineAround(text, at+i, 200)
		if pattern.MatchString(text[start:end]) {
			return true
		}
		at = max(end, at+i+len(word))
	}
}

// classify gives a file its role, by the names that clusterctl looks for and else by content.
// It returns false for a file that holds no Kubernetes objects.
func (f *File) classify() bool {
	name := stem(f.Name)
	f.clusterAPI = hasLine(f.Source, "cluster.x-k8s.io", clusterAPILine)
	switch {
	case name == "metadata" && (f.clusterAPI || strings.Contains(f.Source, "releaseSeries")), f.clusterAPI && f.hasTopLevelKey("releaseSeries"):
		f.Role = Metadata
	case standardComponents.MatchString(name), f.clusterAPI && strings.Contains(name, "components"),
		f.clusterAPI && strings.Contains(f.Source, ProviderLabel) && hasLine(f.Source, "Deployment", deploymentLine):
		f.Role = Components
	case strings.HasPrefix(name, "cluster-template"), strings.HasPrefix(name, "clusterclass-"):
		f.Role = ClusterTemplate
	default:
		return f.holdsObjects() && !hasLine(f.Source, "kustomize.config", kustomizeLine)
	}
	return true
}

// holdsObjects also counts an object that lacks its apiVersion, so that the lack is reported.
func (f *File) holdsObjects() bool {
	return hasLine(f.Source, "apiVersion", apiVersionKey) || f.hasTopLevelKey("apiVersion") || f.hasTopLevelKey("kind") && f.hasTopLevelKey("metadata")
}

// hasTopLevelKey reports, without parsing, whether a key stands at the indentation of the first line with content,
// or anywhere in a file of JSON.
func (f *File) hasTopLevelKey(key string) bool {
	for line := range strings.Lines(f.Source) {
		switch content := strings.TrimSpace(line); {
		case content == "", content[0] == '#', strings.HasPrefix(content, "---"):
		case content[0] == '{':
			return strings.Contains(f.Source, `"`+key+`":`)
		default:
			start := strings.TrimSuffix(line, strings.TrimLeft(line, " ")) + key + ":"
			return strings.HasPrefix(f.Source, start) || strings.Contains(f.Source, "\n"+start)
		}
	}
	return false
}

// adopt gives a role to a file that has none by itself, but lies beside a provider's files.
func (f *File) adopt() bool {
	switch name := stem(f.Name); {
	case name == "metadata":
		f.Role = Metadata
	case strings.Contains(name, "template") && strings.Contains(f.Source, "${"):
		f.Role = ClusterTemplate
	}
	return f.Role != Manifest
}

// IsClusterAPI reports whether the file is one of clusterctl's or holds Cluster API objects.
func (f *File) IsClusterAPI() bool { return f.clusterAPI || f.Role != Manifest && f.Role != Other }
