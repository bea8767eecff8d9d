//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// Whether an unknown field or a repeated key stops an install depends on both Helm and the server.
func TestHelmRefusesWhatIsForetold(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: '{{ .Release.Name }}'}\nspec:\n  containers: [{name: a, image: a, %s}]\n"
	for _, version := range []string{"1.21.2", "1.34.3"} {
		server := startAPIServer(t, version)
		for _, helm := range []string{"3.9.0", "3.16.4", "4.2.0"} {
			for name, field := range map[string]string{"unknown": "imagePullPolicey: Always", "repeated": "env: [{name: A}, {name: A}]", "fine": "tty: true"} {
				chart := filepath.Join(t.TempDir(), "chart")
				saveFile(t, filepath.Join(chart, "Chart.yaml"), "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
				saveFile(t, filepath.Join(chart, "templates", "pod.yaml"), fmt.Sprintf(pod, field))
				release := name + "-" + strings.ReplaceAll(helm, ".", "-")
				installed := run(t, []string{"KUBECONFIG=" + server.kubeconfig}, tool(t, "helm-"+helm, "helm"), "install", release, chart)
				scanned := run(t, nil, binary, "scan", chart, "--client", "helm@"+helm, "--client", "kubernetes@"+version)
				if installed.status != scanned.status {
					t.Errorf("%s with Helm %s on %s\nHelm ends with %d: %s\ncompatctl ends with %d: %s",
						name, helm, version, installed.status, installed.stderr, scanned.status, scanned.stdout)
				}
			}
		}
	}
}
