//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const wrenObjects = `apiVersion: v1
kind: Secret
metadata: {name: credentials, namespace: default}
data:
  token: ${WREN_TOKEN_B64:=""}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager, namespace: default}
spec:
  selector: {matchLabels: {app: wren-RELEASE}}
  template:
    metadata: {labels: {app: wren-RELEASE}}
    spec:
      containers:
      - name: manager
        image: registry.example.com/wren:RELEASE
        args: ["--feature-gates=Pools=${EXP_POOLS:=true},ClusterTopology=${CLUSTER_TOPOLOGY:=false}"]
`

const wrenTemplate = `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${CLUSTER_NAME}
data:
  region: ${WREN_REGION}
  version: ${KUBERNETES_VERSION}
  workers: "${WORKER_MACHINE_COUNT}"
`

// realSite is a site with the real clusterctl. Every repository is a local folder, so it needs no network.
type realSite struct {
	site

	clusterctl string
}

func newRealSite(t *testing.T, server *apiServer, version, contract string) realSite {
	t.Helper()
	s := realSite{newSite(t, server, version), tool(t, "clusterctl-"+version, "clusterctl")}
	s.env = append(s.env, "CLUSTERCTL_DISABLE_VERSIONCHECK=true", "GOPROXY=off")
	manifest := saveFile(t, filepath.Join(s.folder, "cert-manager", "v1.0.0", "cert-manager.yaml"),
		crdWith("Issuer", "cert-manager.io", "v1")+"---\n"+crdWith("Certificate", "cert-manager.io", "v1"))
	config := filepath.Join(s.folder, ".cluster-api", "clusterctl.yaml")
	saveFile(t, config, readText(t, config)+fmt.Sprintf("cert-manager: {url: %s, version: v1.0.0}\n", manifest))
	clusters := strings.Replace(crdWith("Cluster", "cluster.x-k8s.io", contract), "x-k8s.io}", "x-k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}", 1)
	s.publish(t, "cluster-api", 1, clusters)
	for _, minor := range []int{1, 2} {
		s.publish(t, "infrastructure-wren", minor, strings.ReplaceAll(wrenObjects, "RELEASE", fmt.Sprintf("v1.%d.0", minor)))
	}
	saveFile(t, filepath.Join(s.folder, "infrastructure-wren", "v1.1.0", "cluster-template.yaml"), wrenTemplate)
	metadata, err := filepath.Glob(filepath.Join(s.folder, "*", "*", "metadata.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range metadata {
		saveFile(t, path, strings.ReplaceAll(readText(t, path), "v1beta1", contract))
	}
	return s
}

// behindCheck runs clusterctl through check, and fails unless the status and each text are as wanted.
func (s realSite) behindCheck(t *testing.T, variables, args string, status int, texts ...string) outcome {
	t.Helper()
	got := run(t, slices.Concat(s.env, strings.Fields(variables)), binary, append([]string{"check", "--", s.clusterctl}, strings.Fields(args)...)...)
	if got.status != status || strings.Contains(got.stderr, "was not run") != (status != 0) {
		t.Fatalf("check -- clusterctl %s: %+v; want status %d", args, got, status)
	}
	for _, text := range texts {
		if !strings.Contains(got.stderr, text) {
			t.Errorf("check -- clusterctl %s: no %q in\n%s", args, text, got.stderr)
		}
	}
	return got
}

// alone runs clusterctl by itself, and fails unless it succeeds or fails as wanted.
func (s realSite) alone(t *testing.T, args string, succeeds bool) {
	t.Helper()
	if got := run(t, s.env, s.clusterctl, strings.Fields(args)...); (got.status == 0) != succeeds {
		t.Fatalf("clusterctl %s: %+v", args, got)
	}
}

func TestRealClusterctl(t *testing.T) {
	t.Run("v1.13.5", func(t *testing.T) { checkRealClusterctl(t, "v1.13.5", "v1beta2") })
	if os.Getenv("COMPATCTL_E2E_ALL") != "" {
		t.Run("v1.8.4", func(t *testing.T) { checkRealClusterctl(t, "v1.8.4", "v1beta1") })
	}
}

func checkRealClusterctl(t *testing.T, version, contract string) {
	server := startAPIServer(t, "1.34.3")
	s := newRealSite(t, server, version, contract)
	const (
		token     = "aHVudGVyMg=="
		variables = "WREN_TOKEN_B64=" + token + " CLUSTER_TOPOLOGY=true"
		upgrade   = "upgrade apply -i wren:v1.2.0"
		generate  = "generate cluster nest --kubernetes-version v1.33.1 --worker-machine-count 3"
	)
	holds := func(path, text string) bool {
		_, answer := server.send(t, http.MethodGet, path, "")
		return strings.Contains(answer, text)
	}

	s.behindCheck(t, "", "upgrade apply --contract "+contract, 1, "[cluster-api-not-installed]")
	s.alone(t, "upgrade apply --contract "+contract, false)
	s.behindCheck(t, variables, "init -i wren:v1.1.0 -b - -c -", 0, version[1:]+" required by the installed clusterctl")

	s.behindCheck(t, "", generate, 1, "needs a value for WREN_REGION")
	s.alone(t, generate, false)
	if got := s.behindCheck(t, "WREN_REGION=north", generate, 0); !strings.Contains(got.stdout, `workers: "3"`) {
		t.Errorf("clusterctl printed %q", got.stdout)
	}

	// clusterctl deletes the Deployment first, so its new selector is no fault.
	if got := s.behindCheck(t, variables, upgrade, 0); strings.Contains(got.stderr, "variable-resets-value") || strings.Contains(got.stderr, "selector") {
		t.Errorf("with the first install's variables:\n%s", got.stderr)
	}
	got := s.behindCheck(t, "", upgrade, 1, "WREN_TOKEN_B64 is not set, so the upgrade would empty", "CLUSTER_TOPOLOGY is not set")
	if strings.Contains(got.stderr, token) || strings.Contains(got.stderr, "EXP_POOLS is not set") {
		t.Errorf("a value, or a variable that changes nothing:\n%s", got.stderr)
	}
	const secret, deployment = "/api/v1/namespaces/default/secrets/credentials", "/apis/apps/v1/namespaces/default/deployments/manager"
	if !holds(secret, token) || !holds(deployment, "ClusterTopology=true") {
		t.Fatal("the checked upgrade lost a value")
	}
	s.alone(t, upgrade, true)
	if holds(secret, token) || !holds(deployment, "ClusterTopology=false") {
		t.Error("the upgrade that check refused did no harm")
	}
}
