//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/compatctl/compatctl/matrix"
)

// The table must have everything that a real server lists, and list as on by default nothing that it lacks.
func TestDiscoveryAgreesWithTheData(t *testing.T) {
	data, err := matrix.Builtin().Client("kubernetes")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"1.21.2", "1.25.3", "1.34.3"} {
		t.Run(text, func(t *testing.T) {
			version, _ := matrix.ParseVersion(text)
			served := collectionPaths(t, startAPIServer(t, text))
			for api := range served {
				if !data.Has(version, "api."+api) || data.Has(version, "optional."+api) {
					t.Errorf("the server has %s by default, and the data says otherwise", api)
				}
			}
			for _, name := range data.Capabilities("api.") {
				if api := strings.TrimPrefix(name, "api."); data.Has(version, name) && !data.Has(version, "optional."+api) && served[api] == "" {
					t.Errorf("the data has %s by default, and the server lacks it", api)
				}
			}
		})
		t.Run(text+" with every API on", func(t *testing.T) {
			version, _ := matrix.ParseVersion(text)
			for api := range collectionPaths(t, startAPIServer(t, text, "--runtime-config=api/all=true")) {
				if !data.Has(version, "api."+api) {
					t.Errorf("the server can serve %s, and the data says otherwise", api)
				}
			}
		})
	}
}

// collectionPaths returns where a server takes new objects of each GROUP/VERSION.KIND that it lists, in the default namespace.
func collectionPaths(t *testing.T, server *apiServer) map[string]string {
	t.Helper()
	get := func(path string, into any) {
		status, body := server.send(t, http.MethodGet, path, "")
		if err := json.Unmarshal([]byte(body), into); err != nil || status != http.StatusOK {
			t.Fatalf("%s: status %d, %v", path, status, err)
		}
	}
	var index struct {
		Groups []struct {
			Versions []struct{ GroupVersion string }
		}
	}
	get("/apis", &index)
	paths := map[string]string{"v1": "/api/v1"}
	for _, group := range index.Groups {
		for _, version := range group.Versions {
			paths[version.GroupVersion] = "/apis/" + version.GroupVersion
		}
	}
	served := map[string]string{}
	for apiVersion, path := range paths {
		var list struct {
			Resources []struct {
				Name, Kind string
				Namespaced bool
			}
		}
		get(path, &list)
		for _, resource := range list.Resources {
			switch api := apiVersion + "." + resource.Kind; {
			case strings.Contains(resource.Name, "/"): // a subresource
			case resource.Namespaced:
				served[api] = path + "/namespaces/default/" + resource.Name
			default:
				served[api] = path + "/" + resource.Name
			}
		}
	}
	return served
}
