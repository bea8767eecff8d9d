//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const crdsPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// crdWith returns a CRD with these versions, of which the last is stored.
func crdWith(kind, group string, versions ...string) string {
	plural := strings.ToLower(kind) + "s"
	text := fmt.Sprintf("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: %s.%s}\n"+
		"spec:\n  group: %[2]s\n  scope: Namespaced\n  names: {kind: %s, plural: %[1]s}\n  versions:\n", plural, group, kind)
	for i, version := range versions {
		text += fmt.Sprintf("  - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n",
			version, i == len(versions)-1)
	}
	return text
}

// site is an operator's machine: a local repository, and a clusterctl that only says that it ran.
type site struct {
	folder string
	env    []string
}

func newSite(t *testing.T, server *apiServer, clusterctl string) site {
	t.Helper()
	folder := t.TempDir()
	program := saveFile(t, filepath.Join(folder, "bin", "clusterctl"), "#!/bin/sh\n[ $1 = version ] && echo "+clusterctl+" || echo \"ran $*\"\n")
	if err := os.Chmod(program, 0o755); err != nil {
		t.Fatal(err)
	}
	saveFile(t, filepath.Join(folder, ".cluster-api", "clusterctl.yaml"), fmt.Sprintf(`providers:
- {name: cluster-api, type: CoreProvider, url: %s/cluster-api/latest/components.yaml}
- {name: wren, type: InfrastructureProvider, url: %[1]s/infrastructure-wren/latest/components.yaml}
`, folder))
	return site{folder, []string{"HOME=" + folder, "PATH=" + filepath.Dir(program) + ":/usr/bin:/bin", "KUBECONFIG=" + server.kubeconfig}}
}

func (s site) publish(t *testing.T, label string, minor int, objects string) {
	t.Helper()
	release := filepath.Join(s.folder, label, fmt.Sprintf("v1.%d.0", minor))
	saveFile(t, filepath.Join(release, "components.yaml"), "apiVersion: v1\nkind: Namespace\nmetadata: {name: default}\n---\n"+objects)
	metadata := "apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3\nkind: Metadata\nreleaseSeries:\n"
	for i := range minor + 1 {
		metadata += fmt.Sprintf("- {major: 1, minor: %d, contract: v1beta1}\n", i)
	}
	saveFile(t, filepath.Join(release, "metadata.yaml"), metadata)
}

// check runs a command behind compatctl, and fails unless the status and each text are as wanted.
func (s site) check(t *testing.T, command string, status int, texts ...string) outcome {
	t.Helper()
	got := run(t, s.env, binary, strings.Fields("check -- "+command)...)
	if got.status != status || strings.HasPrefix(got.stdout, "ran ") != (status == 0) {
		t.Fatalf("%s: %+v; want status %d", command, got, status)
	}
	for _, text := range texts {
		if !strings.Contains(got.stderr, text) {
			t.Errorf("%s: no %q in\n%s", command, text, got.stderr)
		}
	}
	return got
}

// applyObject applies an object, waiting for its CRD to be served.
func applyObject(t *testing.T, server *apiServer, path, object string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		status, answer := server.send(t, http.MethodPatch, path+"?fieldManager=e2e", object)
		if status < http.StatusMultipleChoices {
			return
		}
		if status != http.StatusNotFound || time.Now().After(deadline) {
			t.Fatalf("%s: %d %s", path, status, answer)
		}
	}
}

func recordProvider(t *testing.T, server *apiServer, label, name, kind, version string) {
	t.Helper()
	const group = "clusterctl.cluster.x-k8s.io"
	applyObject(t, server, crdsPath+"/providers."+group, crdWith("Provider", group, "v1alpha3"))
	applyObject(t, server, "/apis/"+group+"/v1alpha3/namespaces/default/providers/"+label, fmt.Sprintf(
		"apiVersion: %s/v1alpha3\nkind: Provider\nmetadata: {name: %s}\nproviderName: %s\ntype: %s\nversion: %s\n", group, label, name, kind, version))
}

func TestCheckAgainstLiveCluster(t *testing.T) {
	log := filepath.Join(t.TempDir(), "audit.log")
	policy := saveFile(t, filepath.Join(t.TempDir(), "audit.yaml"), "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata, users: [admin]}]\n")
	server := startAPIServer(t, "1.34.3", "--audit-log-path", log, "--audit-policy-file", policy)
	s := newSite(t, server, "v1.10.10")
	wren := func(versions ...string) string { return crdWith("Wren", "example.com", versions...) }
	s.publish(t, "cluster-api", 10, "")
	s.publish(t, "infrastructure-wren", 1, wren("v1"))
	s.publish(t, "infrastructure-wren", 2, wren("v1", "v2"))
	s.publish(t, "infrastructure-wren", 3, wren("v2"))

	s.check(t, "clusterctl init -i wren -b - -c -", 0, "1.34.3 required by the cluster", "cluster-api v1.10.0 (v1beta1; implied", "[management-cluster-untested]")
	recordProvider(t, server, "cluster-api", "cluster-api", "CoreProvider", "v1.10.0")
	if got := s.check(t, "clusterctl init -i wren", 0); strings.Contains(got.stderr, "implied") {
		t.Errorf("an installed core provider still implies others:\n%s", got.stderr)
	}

	// The server itself confirms both the refusal and the way out.
	const wrenPath = crdsPath + "/wrens.example.com"
	recordProvider(t, server, "infrastructure-wren", "wren", "InfrastructureProvider", "v1.1.0")
	applyObject(t, server, wrenPath, wren("v1"))
	s.check(t, "clusterctl upgrade apply --contract v1beta1", 1, "[crd-drops-stored-version]", "upgrade apply --infrastructure default/wren:v1.2.0\n")
	if status, answer := server.send(t, http.MethodPatch, wrenPath+"?fieldManager=e2e", wren("v2")); !strings.Contains(answer, "storedVersions") || status != http.StatusUnprocessableEntity {
		t.Errorf("the server answered the refused CRD with %d %s", status, answer)
	}
	s.check(t, "clusterctl upgrade apply --infrastructure default/wren:v1.2.0", 0)
	applyObject(t, server, wrenPath, wren("v1", "v2"))

	requireOnlyReads(t, log)
	saveFile(t, server.kubeconfig, strings.Replace(readText(t, server.kubeconfig), server.config.BearerToken, "expired", 1))
	s.check(t, "clusterctl init -i wren", 2, "401 Unauthorized", "--no-cluster")
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func requireOnlyReads(t *testing.T, auditLog string) {
	t.Helper()
	ours := 0
	for event := range strings.Lines(readText(t, auditLog)) {
		if strings.Contains(event, `"userAgent":"compatctl"`) {
			if ours++; !strings.Contains(event, `"verb":"get"`) && !strings.Contains(event, `"verb":"list"`) {
				t.Errorf("not a read: %s", event)
			}
		}
	}
	if ours == 0 {
		t.Error("the audit log has none of our requests")
	}
}

func TestPluginName(t *testing.T) {
	plugin := filepath.Join(t.TempDir(), "clusterctl-compat")
	if err := os.Symlink(binary, plugin); err != nil {
		t.Fatal(err)
	}
	if got := run(t, nil, plugin, "check", "--help"); !strings.Contains(got.stdout, "  clusterctl compat check [") || !strings.Contains(got.stdout, "clusterctl compat check -- clusterctl init") {
		t.Errorf("%+v", got)
	}
}
