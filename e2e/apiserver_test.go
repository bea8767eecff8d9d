//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// apiServer is a real API server on loopback, with an etcd of its own and no controllers.
type apiServer struct {
	config     *rest.Config
	kubeconfig string // a path
	etcd       string // its address
}

// startAPIServer starts a version such as "1.34.3", which runs until the test ends.
func startAPIServer(t testing.TB, version string, flags ...string) *apiServer {
	t.Helper()
	folder, ports := t.TempDir(), freePorts(t, 2)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	startDaemon(t, tool(t, "etcd", "etcd"), "--data-dir", filepath.Join(folder, "etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	return startAPIServerOn(t, etcd, version, flags...)
}

// startAPIServerOn starts a server on an etcd that runs already, as an upgrade of a control plane does.
func startAPIServerOn(t testing.TB, etcd, version string, flags ...string) *apiServer {
	t.Helper()
	folder, port, token := t.TempDir(), freePorts(t, 1)[0], rand.Text()
	key := saveFile(t, filepath.Join(folder, "accounts.key"), newSigningKey(t))
	log := startDaemon(t, tool(t, "kubernetes-"+version, "kube-apiserver"), append([]string{
		"--etcd-servers", etcd, "--cert-dir", folder, "--bind-address", "127.0.0.1", "--secure-port", port,
		"--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.0.0.0/24",
		"--token-auth-file", saveFile(t, filepath.Join(folder, "tokens.csv"), token+",admin,1,system:masters\n"),
		"--service-account-key-file", key, "--service-account-signing-key-file", key, "--service-account-issuer", "https://127.0.0.1",
		"--disable-admission-plugins", "ServiceAccount",
	}, flags...)...)
	server := &apiServer{etcd: etcd, kubeconfig: filepath.Join(folder, "kubeconfig"), config: &rest.Config{
		Host: "https://127.0.0.1:" + port, BearerToken: token, Timeout: time.Minute,
		TLSClientConfig: rest.TLSClientConfig{CAFile: filepath.Join(folder, "apiserver.crt")},
	}}
	for deadline := time.Now().Add(3 * time.Minute); !server.isReady(); time.Sleep(200 * time.Millisecond) {
		if output, _ := os.ReadFile(log); time.Now().After(deadline) || strings.Contains(string(output), `"command failed"`) {
			t.Fatalf("the API server did not start:\n%s", output[max(0, len(output)-4000):])
		}
	}
	server.writeKubeconfig(t)
	return server
}

func (s *apiServer) isReady() bool {
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		if status, _, err := s.try(http.MethodGet, path, ""); err != nil || status != http.StatusOK {
			return false
		}
	}
	return true
}

// send makes a request with a YAML or JSON body, and returns the status and the answer.
func (s *apiServer) send(t testing.TB, method, path, body string) (int, string) {
	t.Helper()
	status, answer, err := s.try(method, path, body)
	if err != nil {
		t.Fatal(err)
	}
	return status, answer
}

func (s *apiServer) try(method, path, body string) (int, string, error) {
	client, err := rest.HTTPClientFor(s.config)
	if err != nil {
		return 0, "", err
	}
	request, err := http.NewRequest(method, s.config.Host+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	} else if body != "" {
		request.Header.Set("Content-Type", "application/yaml")
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, string(answer), err
}

func (s *apiServer) writeKubeconfig(t testing.TB) {
	t.Helper()
	err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"e2e": {Server: s.config.Host, CertificateAuthority: s.config.CAFile}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"e2e": {Token: s.config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{"e2e": {Cluster: "e2e", AuthInfo: "e2e"}},
		CurrentContext: "e2e",
	}, s.kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
}

// startDaemon runs a program until the test ends, and returns the path of its log.
func startDaemon(t testing.TB, program string, args ...string) string {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{}, log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended by itself
		_ = cmd.Wait()
		log.Close()
	})
	return log.Name()
}

func freePorts(t testing.TB, count int) []string {
	t.Helper()
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close() // only at the end, so that the ports differ
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func newSigningKey(t testing.TB) string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
}

// saveFile writes a file, with the folders above it, and returns its path.
func saveFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
