// Package charttest is a Helm repository and an OCI registry on loopback, for tests only.
// Archives are served by a second server, which refuses any request that carries credentials.
package charttest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// The login that a private server takes.
const (
	Username = "reader"
	Password = "test-password"

	bearerToken = "test-bearer-token"
)

// Server is safe for concurrent use. Its charts are helm:URL/charts/NAME and oci://HOST/charts/NAME.
type Server struct {
	URL, Host string

	main, storage *httptest.Server

	mu       sync.Mutex
	charts   map[string]map[string]string // by name and version, the digest of the archive
	archives map[string][]byte            // by digest
	requests []string
	private  bool
	realm    string
}

// Start starts a server, which the caller must Close.
func Start() *Server {
	s := &Server{charts: map[string]map[string]string{}, archives: map[string][]byte{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /charts/index.yaml", s.withLogin(s.index))
	mux.HandleFunc("GET /charts/files/{digest}", s.withLogin(s.redirect))
	mux.HandleFunc("GET /token", s.withLogin(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"token": %q}`, bearerToken) }))
	mux.HandleFunc("GET /v2/charts/{name}/tags/list", s.withToken(s.tags))
	mux.HandleFunc("GET /v2/charts/{name}/manifests/{reference}", s.withToken(s.manifest))
	mux.HandleFunc("GET /v2/charts/{name}/blobs/{digest}", s.withToken(s.redirect))
	s.main = httptest.NewServer(s.observe("main", mux))
	s.storage = httptest.NewServer(s.observe("storage", http.HandlerFunc(s.stored)))
	s.URL = s.main.URL
	s.Host = strings.TrimPrefix(s.URL, "http://")
	s.realm = s.URL + "/token"
	return s
}

// New starts a server for a test, with an empty cache and no stored logins.
func New(t testing.TB) *Server {
	t.Helper()
	s := Start()
	t.Cleanup(s.Close)
	for _, name := range []string{"COMPATCTL_CACHE_DIR", "HELM_CONFIG_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("HELM_REGISTRY_CONFIG", "")
	t.Setenv("HELM_REPOSITORY_CONFIG", "")
	return s
}

// Close stops the server. It may be called again.
func (s *Server) Close() {
	s.main.Close()
	s.storage.Close()
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// Push publishes a chart with these files, and returns the digest of its manifest.
func (s *Server) Push(name, version string, files map[string]string) string {
	defer s.lock()()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for _, file := range slices.Sorted(maps.Keys(files)) { // writing to memory cannot fail
		_ = archive.WriteHeader(&tar.Header{Name: name + "/" + file, Mode: 0o644, Size: int64(len(files[file]))})
		_, _ = archive.Write([]byte(files[file]))
	}
	_ = archive.Close()
	_ = zipped.Close()
	if s.charts[name] == nil {
		s.charts[name] = map[string]string{}
	}
	digest := digestOf(data.Bytes())
	s.charts[name][version] = digest
	s.archives[digest] = data.Bytes()
	return digestOf(s.manifestOf(digest))
}

// Damage changes a byte of every archive.
func (s *Server) Damage() {
	defer s.lock()()
	for _, data := range s.archives {
		data[4]++ // the time in gzip's header, which leaves it readable
	}
}

// MakePrivate makes the server ask for Username and Password.
func (s *Server) MakePrivate() {
	defer s.lock()()
	s.private = true
}

// MoveTokenService makes the registry name the second server as the place to log in.
func (s *Server) MoveTokenService() {
	defer s.lock()()
	s.realm = s.storage.URL + "/token"
}

// Count returns how many requests so far hold match. A request reads as "main: /charts/index.yaml with credentials".
func (s *Server) Count(match string) int {
	defer s.lock()()
	return len(slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return !strings.Contains(r, match) }))
}

func (s *Server) observe(name string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		request := name + ": " + r.URL.Path
		if r.Header.Get("Authorization") != "" {
			request += " with credentials"
		}
		s.requests = append(s.requests, request)
		next.ServeHTTP(w, r)
	})
}

func (s *Server) withLogin(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if username, password, _ := r.BasicAuth(); s.private && (username != Username || password != Password) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

// withToken asks for a token even if the server is public, as the large registries do.
func (s *Server) withToken(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+bearerToken:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm=%q,service="test"`, s.realm))
			w.WriteHeader(http.StatusUnauthorized)
		case s.charts[r.PathValue("name")] == nil:
			http.NotFound(w, r)
		default:
			next(w, r)
		}
	}
}

func (s *Server) index(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "apiVersion: v1\nentries:\n")
	for _, name := range slices.Sorted(maps.Keys(s.charts)) {
		fmt.Fprintf(w, "  %s:\n", name)
		for version, digest := range s.charts[name] {
			fmt.Fprintf(w, "  - digest: %s\n    name: %s\n    urls:\n    - files/%s\n    version: %s\n", strings.TrimPrefix(digest, "sha256:"), name, digest, version)
		}
	}
	fmt.Fprint(w, "generated: \"2026-01-01T00:00:00Z\"\n")
}

// tags gives two tags a page.
func (s *Server) tags(w http.ResponseWriter, r *http.Request) {
	var tags []string
	for version := range s.charts[r.PathValue("name")] {
		if tag := strings.ReplaceAll(version, "+", "_"); tag > r.FormValue("last") {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	if len(tags) > 2 {
		tags = tags[:2]
		w.Header().Set("Link", fmt.Sprintf(`<%s?last=%s>; rel="next"`, r.URL.Path, tags[1]))
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"tags": tags})
}

func (s *Server) manifest(w http.ResponseWriter, r *http.Request) {
	for version, digest := range s.charts[r.PathValue("name")] {
		manifest := s.manifestOf(digest)
		if wanted := r.PathValue("reference"); wanted == strings.ReplaceAll(version, "+", "_") || wanted == digestOf(manifest) {
			_, _ = w.Write(manifest)
			return
		}
	}
	http.NotFound(w, r)
}

func (s *Server) manifestOf(digest string) []byte {
	return fmt.Appendf(nil, `{"schemaVersion": 2, "config": {"mediaType": "application/vnd.cncf.helm.config.v1+json"},
"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": %q, "size": %d}]}`, digest, len(s.archives[digest]))
}

func (s *Server) redirect(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, s.storage.URL+"/"+r.PathValue("digest"), http.StatusTemporaryRedirect)
}

func (s *Server) stored(w http.ResponseWriter, r *http.Request) {
	data, found := s.archives[r.URL.Path[1:]]
	if !found || r.Header.Get("Authorization") != "" {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	_, _ = w.Write(data)
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
