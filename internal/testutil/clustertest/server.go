// Package clustertest is an API server on loopback that can only list, for tests only.
package clustertest

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// Object is an object as JSON has it.
type Object = map[string]any

// Server is safe for concurrent use. It answers anything but GET with an error.
type Server struct {
	*httptest.Server

	lock      sync.Mutex
	version   string
	kinds     map[string]map[string]string // by API version and plural
	objects   map[string][]Object          // by API version and plural, joined by a slash
	forbidden []string
}

// Start starts a server of a version such as v1.21.2, which the caller must Close.
func Start(version string) *Server {
	s := &Server{version: version, objects: map[string][]Object{}, kinds: map[string]map[string]string{
		"v1":                      {"secrets": "Secret", "configmaps": "ConfigMap", "nodes": "Node"},
		"apiextensions.k8s.io/v1": {"customresourcedefinitions": "CustomResourceDefinition"},
	}}
	s.Server = httptest.NewServer(s)
	return s
}

// Kubeconfig returns a file whose current context, named test, is the server.
func (s *Server) Kubeconfig() string {
	return fmt.Sprintf("current-context: test\ncontexts: [{name: test, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: %q}}]\n", s.URL)
}

// Add stores an object, and serves its kind.
func (s *Server) Add(object Object) {
	s.lock.Lock()
	defer s.lock.Unlock()
	u := unstructured.Unstructured{Object: object}
	plural := strings.ToLower(u.GetKind()) + "s"
	for ending, regular := range map[string]string{"ys": "ies", "sss": "sses"} {
		if stem, found := strings.CutSuffix(plural, ending); found {
			plural = stem + regular
		}
	}
	if s.kinds[u.GetAPIVersion()] == nil {
		s.kinds[u.GetAPIVersion()] = map[string]string{}
	}
	s.kinds[u.GetAPIVersion()][plural] = u.GetKind()
	key := u.GetAPIVersion() + "/" + plural
	s.objects[key] = append(s.objects[key], object)
}

// Forbid refuses every request whose path ends in suffix.
func (s *Server) Forbid(suffix string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.forbidden = append(s.forbidden, suffix)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if r.Method != http.MethodGet || slices.ContainsFunc(s.forbidden, func(suffix string) bool { return strings.HasSuffix(r.URL.Path, suffix) }) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	answer := s.answer(r)
	if answer == nil {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	_ = json.NewEncoder(w).Encode(answer) // the client reports a broken answer
}

func (s *Server) answer(r *http.Request) Object {
	var listed []Object
	key := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api/"), "/apis/")
	switch {
	case key == "/version":
		return Object{"gitVersion": s.version}
	case key == "/apis":
		for _, apiVersion := range slices.Sorted(maps.Keys(s.kinds)) {
			if apiVersion != "v1" {
				listed = append(listed, Object{"versions": []Object{{"groupVersion": apiVersion}}})
			}
		}
		return Object{"groups": listed}
	case s.kinds[key] != nil:
		for plural, kind := range s.kinds[key] {
			listed = append(listed, Object{"name": plural, "kind": kind, "namespaced": kind != "Node" && kind != "CustomResourceDefinition", "verbs": []string{"list", "patch"}})
		}
		return Object{"resources": listed}
	}
	namespace := ""
	if apiVersion, rest, found := strings.Cut(key, "/namespaces/"); found {
		namespace, key = path.Dir(rest), apiVersion+"/"+path.Base(rest)
	}
	if s.kinds[path.Dir(key)][path.Base(key)] == "" {
		return nil
	}
	selector, _ := labels.Parse(r.FormValue("labelSelector"))
	for _, object := range s.objects[key] {
		if u := (unstructured.Unstructured{Object: object}); selector.Matches(labels.Set(u.GetLabels())) && (namespace == "" || namespace == u.GetNamespace()) {
			listed = append(listed, object)
		}
	}
	start, _ := strconv.Atoi(r.FormValue("continue"))
	size, _ := strconv.Atoi(r.FormValue("limit"))
	if size > 0 && start+size < len(listed) {
		return Object{"items": listed[start : start+size], "metadata": Object{"continue": strconv.Itoa(start + size)}}
	}
	return Object{"items": listed[start:]}
}

// Release is a revision of a Helm release.
type Release struct {
	Namespace, Name, Status string
	Revision                int
	Metadata, Defaults      Object
	Files                   map[string][]byte // the chart's other files
	Values                  Object
	Manifest                string
}

// Secret returns the Secret in which Helm keeps the revision.
func (r Release) Secret() Object {
	var templates, files []Object
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if file := (Object{"name": name, "data": r.Files[name]}); strings.HasPrefix(name, "templates/") {
			templates = append(templates, file)
		} else {
			files = append(files, file)
		}
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_ = json.NewEncoder(packer).Encode(Object{ // into memory
		"name": r.Name, "namespace": r.Namespace, "config": r.Values, "manifest": r.Manifest,
		"chart": Object{"metadata": r.Metadata, "values": r.Defaults, "templates": templates, "files": files},
	})
	_ = packer.Close()
	return Object{
		"apiVersion": "v1", "kind": "Secret", "data": Object{"release": []byte(base64.StdEncoding.EncodeToString(packed.Bytes()))},
		"metadata": Object{
			"namespace": r.Namespace, "name": fmt.Sprintf("sh.helm.release.v1.%s.v%d", r.Name, r.Revision),
			"labels": Object{"owner": "helm", "name": r.Name, "status": r.Status, "version": strconv.Itoa(r.Revision)},
		},
	}
}
