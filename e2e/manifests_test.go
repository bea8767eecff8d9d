//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/compatctl/compatctl/internal/testutil/probes"
)

// COMPATCTL_E2E_MANIFESTS names a folder with one YAML file for each project, and COMPATCTL_E2E_SERVERS may list
// versions. Each object goes to each server. A false error fails the test, and a miss is logged.
func TestInstallManifests(t *testing.T) {
	folder := os.Getenv("COMPATCTL_E2E_MANIFESTS")
	if folder == "" {
		t.Skip("COMPATCTL_E2E_MANIFESTS names no folder")
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no manifests in %s", folder)
	}
	for version := range strings.FieldsSeq(cmp.Or(os.Getenv("COMPATCTL_E2E_SERVERS"), strings.Join(probes.UsualServers, " "))) {
		t.Run(version, func(t *testing.T) {
			server := startAPIServer(t, version, "--allow-privileged")
			met, foretold := map[fate]int{}, map[fate]int{}
			for _, file := range files {
				objects, all := readManifest(t, file)
				predictions, fates, answers := foretell(t, version, all), make([]fate, len(all)), make([]string, len(all))
				server.install(t, objects, all, fates, answers)
				for i, said := range predictions {
					met[fates[i]]++
					switch {
					case said.fate == fates[i]:
						foretold[fates[i]]++
					case fates[i] == "":
					case said.isFalse(fates[i]):
						t.Errorf("%s: the server %s it, and compatctl says: %s", all[i].ID, fates[i], said.message)
					default:
						t.Logf("%s: the server %s it (%.200s), and compatctl says: %s", all[i].ID, fates[i], answers[i], said.message)
					}
				}
			}
			t.Logf("kept %d; refused %d, foretold %d; dropped a field of %d, foretold %d; %d without their CRD",
				met[kept], met[refused], foretold[refused], met[dropped], foretold[dropped], met[""])
		})
	}
}

// readManifest returns the objects of a file, all in the default namespace.
func readManifest(t *testing.T, file string) (objects []unstructured.Unstructured, all []probes.Probe) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(text))); ; {
		var o unstructured.Unstructured
		if err := decoder.Decode(&o.Object); errors.Is(err, io.EOF) {
			return objects, all
		} else if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		if o.GetKind() == "" || o.IsList() {
			continue
		}
		o.SetNamespace("")
		delete(o.Object, "status")
		asJSON, _ := json.Marshal(o.Object) // it came from JSON
		objects = append(objects, o)
		all = append(all, probes.Probe{
			ID: filepath.Base(file) + " " + o.GetKind() + " " + o.GetName(), APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), JSON: string(asJSON),
		})
	}
}

// install finds the fate of each object. It stores only the CRDs of custom resources, and removes them afterwards.
// A custom resource without a CRD has no fate.
func (s *apiServer) install(t *testing.T, objects []unstructured.Unstructured, all []probes.Probe, fates []fate, answers []string) {
	t.Helper()
	paths, used := collectionPaths(t, s), map[string]bool{}
	for _, o := range objects {
		used[o.GetKind()] = true
	}
	var custom []int
	for i, o := range objects {
		path, group := paths[o.GetAPIVersion()+"."+o.GetKind()], o.GroupVersionKind().Group
		if path == "" && strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
			custom = append(custom, i)
			continue
		}
		fates[i], answers[i] = s.dryRun(t, path, all[i])
		if kind, _, _ := unstructured.NestedString(o.Object, "spec", "names", "kind"); used[kind] && fates[i] != refused {
			s.send(t, http.MethodPost, path, all[i].JSON)
			defer s.send(t, http.MethodDelete, path+"/"+o.GetName(), "")
		}
	}
	if len(custom) > 0 {
		time.Sleep(3 * time.Second) // until the CRDs are established
		paths = collectionPaths(t, s)
	}
	for _, i := range custom {
		if path := paths[all[i].APIVersion+"."+all[i].Kind]; path != "" {
			fates[i], answers[i] = s.dryRun(t, path, all[i])
		}
	}
}
