package kubernetes

import (
	"strings"

	"github.com/compatctl/compatctl/internal/rule"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/matrix"
)

var ignoredAnnotation = &rule.Rule{
	ID:      "annotation-ignored",
	Summary: "An old annotation that a Kubernetes version ignores, without the field that replaces it",
	Breaks: "Tolerations, affinity, init containers, sysctls and seccomp profiles began as annotations. A later server accepts the object " +
		"and ignores them, so the pod stays Pending, or runs without its init container or its profile.",
	Fix:         "Add the field that the finding names. The annotation may stay beside it for older servers.",
	Limitations: "It does not check that the field says the same as the annotation. One that a workload runs without, such as `critical-pod` or a seccomp profile, is a warning.",
	Evidence:    "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.6.md",
	Check: withServer(func(p *rule.Pass, server *matrix.Client) {
		for part := range parts(p.Set, server) {
			for key, value := range part.node.Get("metadata", "annotations").Entries() {
				checkAnnotation(p, server, part, key, value)
			}
		}
	}),
}

func checkAnnotation(p *rule.Pass, server *matrix.Client, part part, key, value *yamldoc.Node) {
	if text := strings.TrimSpace(value.Value); text == "[]" || text == "{}" {
		return
	}
	prefix, _, _ := strings.Cut(key.Value, "/")
	for _, class := range []string{"annotation.", "hint."} {
		for _, name := range []string{key.Value, prefix + "/*", key.Value + "=" + value.Value} {
			honoured, known := server.Capability(class + part.kind + "." + name)
			if !known || hasField(part.node, honoured.Replacement) || name == prefix+"/*" && hasPodWideField(part.node, honoured.Replacement) {
				continue
			}
			finding := rule.Finding{
				At: part.document.At(key), Need: &rule.Need{Client: server, Works: honoured.Versions}, Possible: class == "hint.",
				Message: "silently ignores the annotation " + part.document.Show(key),
				Detail:  "The object is accepted, and behaves as if the annotation were not there.",
				Fix:     "get the same effect in a way that these versions support",
			}
			if honoured.Replacement != "" {
				finding.Fix = "set " + honoured.Replacement + " too"
			}
			p.Report(finding)
			return
		}
	}
}

func hasField(n *yamldoc.Node, path string) bool {
	for range entries(n, path) {
		return true
	}
	return false
}

// hasPodWideField reports whether a container's field is set for the whole pod, or for an init container.
func hasPodWideField(n *yamldoc.Node, path string) bool {
	return hasField(n, strings.Replace(path, "containers[].", "", 1)) || hasField(n, strings.Replace(path, "containers[]", "initContainers[]", 1))
}
