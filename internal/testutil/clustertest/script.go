package clustertest

import (
	"encoding/json"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

var servers sync.Map // by script

// Command is the script command "kube".
//
//	kube start VERSION                  start an empty cluster, in place of any before it, and set KUBECONFIG
//	kube create FILE                    store the objects of a YAML file as they are
//	kube apply FILE                     store them as kubectl apply would
//	kube install NAMESPACE/NAME REVISION STATUS CHART MANIFEST [VALUES]   store a revision of a Helm release
//	kube forbid SUFFIX                  refuse the paths that end so
func Command(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		s := Start(args[1])
		servers.Store(ts, s)
		ts.Defer(s.Close)
		ts.Check(os.WriteFile(ts.MkAbs("kubeconfig"), []byte(s.Kubeconfig()), 0o600))
		ts.Setenv("KUBECONFIG", ts.MkAbs("kubeconfig"))
		return
	}
	started, _ := servers.Load(ts)
	s := started.(*Server)
	switch args[0] {
	case "create", "apply":
		for text := range strings.SplitSeq(ts.ReadFile(args[1]), "\n---\n") {
			u := unstructured.Unstructured{Object: decode(ts, text)}
			if args[0] == "apply" {
				applied, err := json.Marshal(u.Object)
				ts.Check(err)
				u.SetAnnotations(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": string(applied)})
			}
			s.Add(u.Object)
		}
	case "install":
		s.Add(releaseOf(ts, args[1:]).Secret())
	case "forbid":
		s.Forbid(args[1])
	default:
		ts.Fatalf("unknown subcommand %q", args[0])
	}
}

func decode(ts *testscript.TestScript, text string) (object Object) {
	ts.Check(yaml.Unmarshal([]byte(text), &object))
	return object
}

func releaseOf(ts *testscript.TestScript, args []string) Release {
	r := Release{Status: args[2], Manifest: ts.ReadFile(args[4]), Files: map[string][]byte{}}
	r.Namespace, r.Name, _ = strings.Cut(args[0], "/")
	r.Revision, _ = strconv.Atoi(args[1])
	if len(args) > 5 {
		r.Values = decode(ts, ts.ReadFile(args[5]))
	}
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(args[3])), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir(), strings.HasPrefix(name, "charts/"):
		case name == "Chart.yaml":
			r.Metadata = decode(ts, ts.ReadFile(args[3]+"/"+name))
		case name == "values.yaml":
			r.Defaults = decode(ts, ts.ReadFile(args[3]+"/"+name))
		default:
			r.Files[name] = []byte(ts.ReadFile(args[3] + "/" + name))
		}
		return err
	}))
	return r
}
