package git

import (
	"slices"
	"strings"
	"testing"
)

func TestTagsOfAProduct(t *testing.T) {
	for _, test := range []struct{ name, folder, tags, want string }{
		{"wren", "charts/wren", "wren-1.2.3 wren/v1.2.4 wren-crds-2.0.0 v9.0.0 nightly", "wren-1.2.3 wren/v1.2.4"},
		{"wren", "charts/wren", "charts/wren/v1.0.0 charts/wren-1.1.0 wren@1.2.0-rc.1", "charts/wren-1.1.0 charts/wren/v1.0.0 wren@1.2.0-rc.1"},
		{"wren", "deploy/bird", "bird-1.0.0 tern-1.0.0", "bird-1.0.0"},
		{"wren", "chart", "wren-0.9.0 wren-chart-3.0.0", "wren-chart-3.0.0"},
		{"wren", "deploy/wren", "v0.9.0 helm-chart-3.0.0", "helm-chart-3.0.0"},
		{"wren", "charts/wren", "v1.0.0 1.1.0 v1.2 release-1.3 tern-1.0.0", "1.1.0 v1.0.0 v1.2"},
		{"k8s-1", "charts/k8s-1", "k8s-1-2.0.0", "k8s-1-2.0.0"},
		{"", "config/default", "v1.0.0 default-2.0.0 helm-chart-3.0.0", "v1.0.0"},
		{"", "addons/dns", "v1.0.0 addons/dns/v2.0.0", "addons/dns/v2.0.0"},
	} {
		var got []string
		for _, tag := range IndexTags(strings.Fields(test.tags)).Of(test.name, test.folder) {
			got = append(got, tag.Name)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func FuzzParseTree(f *testing.F) {
	f.Add([]byte("100644 a.yaml\x0001234567890123456789"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := parseTree("folder", data, 20)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Path, "folder/") {
				t.Errorf("%q lies outside its folder", entry.Path)
			}
		}
	})
}
