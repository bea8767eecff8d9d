package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/testutil/githubtest"
)

// TestCheck runs scripts with these commands more:
//
//	publish LABEL VERSION CONTRACT [X.Y=CONTRACT...]  add a release to repo/, which clusterctl's config names
//	standin NAME TEXT                                 put a program on PATH that prints TEXT as its version, and else
//	                                                  writes its arguments and standard input to the file "ran"
//	cluster version V | provider TYPE NAME NAMESPACE V | crd NAME STORED... | forbid PART | stop
//	                                                  shape the cluster of KUBECONFIG; the last stored version is in use
//	cluster object FILE | serve APIVERSION KIND       give it the objects of a file, or one more kind
func TestCheck(t *testing.T) {
	runScripts(t, "check", map[string]scriptCommand{"publish": publishRelease, "standin": writeStandIn, "cluster": shapeCluster, "github": githubtest.Command})
}

const releaseComponents = `apiVersion: v1
kind: Namespace
metadata: {name: LABEL-system}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: wrens.LABEL.example.com}
spec:
  group: LABEL.example.com
  scope: Namespaced
  names: {kind: Wren, plural: wrens}
  versions:
  - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager, namespace: LABEL-system}
spec:
  selector: {matchLabels: {app: wren}}
  template:
    metadata: {labels: {app: wren}}
    spec:
      containers:
      - name: manager
        image: registry.example.com/LABEL:VERSION
        args:
        - --pools=false
`

func putFile(ts *testscript.TestScript, name, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o755))
}

func publishRelease(ts *testscript.TestScript, _ bool, args []string) {
	githubtest.Of(ts) // so that a built-in provider never leads to the real GitHub
	label, version := args[0], args[1]
	own := strings.Join(strings.Split(version[1:], ".")[:2], ".") + "=" + args[2]
	metadata := "apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3\nkind: Metadata\nreleaseSeries:\n"
	for _, series := range append([]string{own}, args[3:]...) {
		metadata += "- {major: " + strings.NewReplacer(".", ", minor: ", "=", ", contract: ").Replace(series) + "}\n"
	}
	putFile(ts, path.Join("repo", label, version, "metadata.yaml"), metadata)
	putFile(ts, path.Join("repo", label, version, "all.yaml"), strings.NewReplacer("LABEL", label, "VERSION", version).Replace(releaseComponents))
	folders, err := os.ReadDir(ts.MkAbs("repo"))
	ts.Check(err)
	config := "providers:\n"
	for _, folder := range folders {
		name, kind := folder.Name(), "Core"
		for prefix, other := range map[string]string{"bootstrap-": "Bootstrap", "control-plane-": "ControlPlane", "infrastructure-": "Infrastructure"} {
			if rest, found := strings.CutPrefix(folder.Name(), prefix); found {
				name, kind = rest, other
			}
		}
		config += fmt.Sprintf("- {name: %s, type: %sProvider, url: '%s'}\n", name, kind, ts.MkAbs(path.Join("repo", folder.Name(), "latest", "all.yaml")))
	}
	putFile(ts, ".home/.cluster-api/clusterctl.yaml", config+"# variables\n")
}

func writeStandIn(ts *testscript.TestScript, _ bool, args []string) {
	if runtime.GOOS == "windows" {
		ts.Fatalf("a script with standin must start with [windows] skip")
	}
	putFile(ts, "bin/"+args[0], fmt.Sprintf(`#!/bin/sh
if [ "$1" = version ]; then echo "$CLUSTERCTL_DISABLE_VERSIONCHECK" > "$WORK/asked"; printf '%%b\n' '%s'; exit ${VERSION_STATUS:-0}; fi
{ printf '%%s\n' "$*"; cat; } > "$WORK/ran"
echo installed >&2
exit ${STATUS:-0}
`, args[1]))
	ts.Setenv("PATH", ts.MkAbs("bin")+string(os.PathListSeparator)+ts.Getenv("PATH"))
}

// fakeCluster answers GET requests with the objects that a script gave it, and refuses any other.
type fakeCluster struct {
	*httptest.Server

	lock      sync.Mutex
	objects   map[string]any // by the path, or by its last part
	providers []any
	resources map[string][]any // by the path of an API version
	forbidden []string
}

var fakeClusters sync.Map // by script

func (c *fakeCluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.lock.Lock()
	defer c.lock.Unlock()
	object, found := c.objects[r.URL.Path]
	if !found {
		object, found = c.objects[path.Base(r.URL.Path)]
	}
	if resources, served := c.resources[r.URL.Path]; served {
		object, found = map[string]any{"resources": resources}, true
	}
	switch {
	case r.Method != http.MethodGet, slices.ContainsFunc(c.forbidden, func(part string) bool { return strings.Contains(r.URL.Path, part) }):
		w.WriteHeader(http.StatusForbidden)
	case !found:
		w.WriteHeader(http.StatusNotFound)
	default:
		_ = json.NewEncoder(w).Encode(object) // the client reports a broken answer
	}
}

func clusterOf(ts *testscript.TestScript) *fakeCluster {
	if c, started := fakeClusters.Load(ts); started {
		return c.(*fakeCluster)
	}
	c := &fakeCluster{objects: map[string]any{}, resources: map[string][]any{}}
	for _, kind := range []string{"v1 Namespace", "v1 ConfigMap", "v1 Secret", "v1 Service", "apps/v1 Deployment", "batch/v1 Job"} {
		apiVersion, name, _ := strings.Cut(kind, " ")
		c.serve(apiVersion, name)
	}
	c.Server = httptest.NewServer(c)
	fakeClusters.Store(ts, c)
	ts.Defer(c.Close)
	putFile(ts, "kubeconfig", fmt.Sprintf("current-context: here\ncontexts: [{name: here, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: %q}}]\n", c.URL))
	ts.Setenv("KUBECONFIG", ts.MkAbs("kubeconfig"))
	return c
}

func shapeCluster(ts *testscript.TestScript, _ bool, args []string) {
	type object = map[string]any
	c := clusterOf(ts)
	if args[0] == "stop" {
		c.Close()
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	switch args[0] {
	case "version":
		c.objects["version"] = object{"gitVersion": args[1]}
	case "provider":
		c.providers = append(c.providers, object{"type": args[1] + "Provider", "providerName": args[2], "metadata": object{"namespace": args[3]}, "version": args[4]})
		c.objects["providers"] = object{"items": c.providers}
	case "crd":
		c.objects[args[1]] = object{
			"spec":   object{"versions": []object{{"name": args[len(args)-1], "storage": true}}},
			"status": object{"storedVersions": args[2:]},
		}
	case "serve":
		c.serve(args[1], args[2])
	case "object":
		for text := range strings.SplitSeq(ts.ReadFile(args[1]), "\n---\n") {
			c.add(ts, text)
		}
	case "forbid":
		c.forbidden = append(c.forbidden, args[1])
	default:
		ts.Fatalf("unknown subcommand %q", args[0])
	}
}

// serve adds a kind, and returns the path of its API version and its plural.
func (c *fakeCluster) serve(apiVersion, kind string) (api, plural string) {
	api, plural = "/apis/"+apiVersion, strings.ToLower(kind)+"s"
	if apiVersion == "v1" {
		api = "/api/v1"
	}
	c.resources[api] = append(c.resources[api], map[string]any{"name": plural, "kind": kind, "namespaced": kind != "Namespace"})
	var groups []any
	for served := range c.resources {
		if name, isGroup := strings.CutPrefix(served, "/apis/"); isGroup {
			groups = append(groups, map[string]any{"versions": []any{map[string]any{"groupVersion": name}}})
		}
	}
	c.objects["/apis"] = map[string]any{"groups": groups}
	return api, plural
}

func (c *fakeCluster) add(ts *testscript.TestScript, text string) {
	var object map[string]any
	var head struct {
		APIVersion, Kind string
		Metadata         struct{ Name, Namespace string }
	}
	ts.Check(yaml.Unmarshal([]byte(text), &object))
	ts.Check(yaml.Unmarshal([]byte(text), &head))
	api, plural := c.serve(head.APIVersion, head.Kind)
	if head.Metadata.Namespace != "" {
		api += "/namespaces/" + head.Metadata.Namespace
	}
	c.objects[api+"/"+plural+"/"+head.Metadata.Name] = object
	list, _ := c.objects[api+"/"+plural].(map[string][]any)
	c.objects[api+"/"+plural] = map[string][]any{"items": append(list["items"], object)}
}
