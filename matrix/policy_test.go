package matrix_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/testutil/seeded"
	"github.com/compatctl/compatctl/matrix"
)

func frozenPolicy(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/compatctl-v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func release(t testing.TB, text string) matrix.Version {
	t.Helper()
	v, err := matrix.ParseVersion(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func promises(p *matrix.Policy, v matrix.Version) string {
	promised, _ := p.Supports(v)
	var parts []string
	for _, r := range promised {
		parts = append(parts, r.Client+" "+r.Versions.String())
	}
	return strings.Join(parts, "; ")
}

func TestVersionOnePolicyOpensWhole(t *testing.T) {
	p, err := matrix.ParsePolicy(filepath.Join("project", "compatctl.yaml"), frozenPolicy(t))
	if err != nil {
		t.Fatal(err)
	}
	clusterctl, _ := p.Matrix().Client("clusterctl")
	own, _ := p.Matrix().Client("wrenctl")
	ninth, _ := clusterctl.Capability("contract.v9")
	minimum, _ := clusterctl.Fact(release(t, "9.0.1"), "kubernetes.minimum")
	got := []string{
		filepath.ToSlash(p.Artifacts()), p.Repository(), promises(p, release(t, "v0.4.1")), promises(p, release(t, "v0.5.0")), p.Withdrawn(release(t, "0.4.2")),
		fmt.Sprint(clusterctl.Newest(), []any{ninth.Versions, ninth.Note, ninth.Evidence}, minimum), clusterctl.With("subst.defaults").String(),
		fmt.Sprint(own.VersionCommand(), own.Releases()), fmt.Sprint(own.With("subst.defaults"), own.With("subst.keeps-backslashes"), own.With("subst.dollar-names")),
	}
	for _, w := range p.Waivers() {
		got = append(got, fmt.Sprintf("%d:%d %s|%s|%s|%s", w.Line, w.Column, w.Rule, w.File, w.Reason, w.Until))
	}
	want := []string{
		"project/out", "github:example/wren", "clusterctl >=0.3.0 <0.4.0; kubernetes >=1.16.0 <1.22.0; wrenctl !=1.0.3", "kubernetes 1.30.0; wrenctl !=1.0.3", "The controller does not start.",
		"v9.0.2 [>=9.0.0 The ninth. https://example.com/v9]1.90.0", ">=0.3.7",
		"[wrenctl version --short] [v1.0.0 v1.0.1 v1.0.2 v1.0.3 v1.0.4 v1.1.0]", ">=1.1.0 <1.1.0 none",
		"14:12 subst-default|cluster-template*.yaml|Announced in v0.4.0.|v0.5.0", "15:11 metadata-missing||A later job adds it.|2030-01-31",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if builtin, _ := matrix.Builtin().Client("clusterctl"); !builtin.With("contract.v9").IsEmpty() || builtin.Newest().Major() == 9 {
		t.Error("the policy changed the built-in data")
	}
}

func TestRepositoryOnAnEnterpriseServer(t *testing.T) {
	const source = "github:git.example.com:8443/example/wren"
	if p, err := matrix.ParsePolicy("sub/p.yaml", []byte("version: 1\nrepository: "+source)); err != nil || p.Repository() != source {
		t.Errorf("got %q, %v", p.Repository(), err)
	}
}

func TestPolicyFaults(t *testing.T) {
	const supports = "version: 1\nsupports:\n- clients:\n    clusterctl: "
	const own = "version: 1\nclients:\n  own:\n    releases: [1.0.0]\n    capabilities:\n      "
	for text, want := range map[string]string{
		"":                                       "1:1: the file is empty",
		"artifacts: out":                         `1:1: the key "version" is missing`,
		"version: 2\nnovelty: 1":                 "1:10: the file has format version 2",
		"version: v0.4.2":                        "1:10: \"version\" is that of the file's format",
		"version: 1\nwaivrs: []":                 `2:1: unknown key "waivrs"; did you mean waivers?`,
		"version: 1\nzzz: 1":                     "2:1: unknown key \"zzz\"; the keys here are version, artifacts",
		"version: 1\nartifacts: a\nartifacts: b": `3:1: the key "artifacts" is given twice`,
		"version: 1\n---\nwaivers: []":           "2:1: a second document",
		"version: 1\n<<<<<<< HEAD\nartifacts: a": "2:1: a merge conflict",
		"version: 1\nrepository: https://github.com/a/b":                                      "2:13: write a path, git:",
		"version: 1\nwaivers: {rule: x}":                                                      "2:10: a list is expected",
		"version: 1\nwaivers:\n- rule: x":                                                     `3:3: a waiver needs the key "reason"`,
		"version: 1\nwaivers:\n- {rule: x, reason: ' '}":                                      "3:21: the text is empty",
		"version: 1\nwaivers:\n- {rule: x, reasn: y}":                                         "did you mean reason?",
		"version: 1\nwaivers:\n- {rule: x, reason: y, until: soon}":                           `3:31: "soon" is neither a release`,
		"version: 1\nwaivers:\n- rule: x\n  reason: y\n  file:":                               "the value is empty",
		"version: 1\nwaivers:\n- rule: x\n  reason: y\n  file: *.yml":                         "put the value in quotes",
		"version: 1\nwithdrawn:\n- {release: v1.0.0, reason: a}\n- {release: 1.0, reason: b}": "4:3: 1.0 is withdrawn twice",
		"version: 1\nsupports:\n- clients: {clustrctl: 1.x}":                                  "did you mean clusterctl?",
		"version: 1\nsupports:\n- clients: {clusterctl: }":                                    "the value is empty",
		supports + "!= 0.3.7":                                                                 "4:20: YAML gives",
		supports + "!=0.3.7":                                                                  "put the value in quotes",
		supports + "! 0.3.7":                                                                  "put the value in quotes",
		supports + ">1":                                                                       "put the value in quotes",
		supports + ">=0.3.7":                                                                  "put the value in quotes",
		supports + ">0.3.7":                                                                   "put the value in quotes",
		supports + "> 0.3.7":                                                                  "put the value in quotes",
		supports + "*":                                                                        "put the value in quotes",
		supports + "[1.x]":                                                                    "one value is expected",
		supports + "'>=2.0 <1.0'":                                                             "no version satisfies",
		supports + "'<0.2'":                                                                   "no known version of clusterctl",
		own + "subst.default: {versions: 1.x}":                                                "did you mean subst.defaults?",
		own + "subst.defaults: 1.x":                                                           "6:23: keys with values are expected",
		own + "subst.defaults:":                                                               "6:7:",
		own + "subst.defaults: {note: x}":                                                     `a capability needs the key "versions"`,
		"version: 1\nclients:\n  clusterclt: {}":                                              "did you mean clusterctl?",
		"version: 1\nclients:\n  clusterctl: {releases: [1.0.0..1.0.999999999]}":              "more than 5000 releases",
	} {
		if _, err := matrix.ParsePolicy("p.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "p.yaml:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestUnquotedRangeIsItselfOrRefused(t *testing.T) {
	seeded.Check(t, 2000, func(t *rapid.T) {
		text := rapid.StringMatching(`((>|>=|<|<=|!=|!|=|==|~|\^|\*|\|\||-|) ?v?(1|1\.10|1\.20|1\.9\.0|1\.10\.x),? ?){1,2}`).Draw(t, "range")
		layout := rapid.SampledFrom([]string{"- clients:\n    clusterctl: %s\n", "- clients: {clusterctl: %s}\n"}).Draw(t, "layout")
		p, err := matrix.ParsePolicy("p.yaml", fmt.Appendf(nil, "version: 1\nsupports:\n"+layout, text))
		if err != nil {
			return
		}
		meant, err := matrix.ParseRequirement("clusterctl@" + text)
		if got := promises(p, matrix.Version{}); err != nil || got != "clusterctl "+meant.Versions.String() {
			t.Fatalf("%q was read as %s", text, got)
		}
	})
}

func TestSupportsCountsACandidateAsItsRelease(t *testing.T) {
	p, err := matrix.ParsePolicy("p.yaml", []byte(`{version: 1, supports: [
		{releases: v0.6.0-rc.1, clients: {kubectl: 1.10}}, {releases: "<0.5.0", clients: {kubectl: 1.20}}, {releases: ">=0.5.0", clients: {kubectl: 1.30}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for version, want := range map[string]string{"v0.4.9": "1.20.0", "v0.5.0-rc.1": "1.30.0", "v0.6.0-rc.1": "1.10.0", "v0.6.0": "1.30.0"} {
		if got := promises(p, release(t, version)); got != "kubectl "+want {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}

func TestWaiverPatterns(t *testing.T) {
	const path = "out/templates/cluster-template (é).yaml"
	for pattern, want := range map[string]bool{
		"*.yaml": true, "cluster-template (?).yaml": true, "templates/*": true, "./out/**": true, "out/": true, "out/**/templates/*.yaml": true,
		"template*": false, "out/*.yaml": false, "out": false, "cluster-template.....yaml": false,
	} {
		p, err := matrix.ParsePolicy("p.yaml", fmt.Appendf(nil, "{version: 1, waivers: [{rule: x, reason: y, file: %q}]}", pattern))
		if err != nil || p.Waivers()[0].Covers(path) != want {
			t.Errorf("%s: want %v (error: %v)", pattern, want, err)
		}
	}
}

func TestWaiverEndsOnItsDay(t *testing.T) {
	p, err := matrix.ParsePolicy("p.yaml", frozenPolicy(t))
	if err != nil {
		t.Fatal(err)
	}
	day := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	before, _ := p.Waivers()[1].Expired(matrix.Version{}, day.Add(-time.Second))
	if on, known := p.Waivers()[1].Expired(matrix.Version{}, day); before || !on || !known {
		t.Errorf("expired the second before: %v; on the day: %v; known: %v", before, on, known)
	}
}

func FuzzPolicy(f *testing.F) {
	f.Add(frozenPolicy(f))
	f.Add([]byte("version: 1\nrepository: oci://example.com/a\nexclude: ['**/a/', '!b']\ncrds: [c]\ncharts: [{name: d, values: [e], set: [f=g], explore: true}]\n" +
		"supports: [{releases: 1.x, components: {cluster-api: '>=1.8'}, upgradeFrom: v0.8.0}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := matrix.ParsePolicy("p.yaml", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "p.yaml:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		for _, name := range p.Matrix().Names() {
			if client, err := p.Matrix().Client(name); err != nil || len(client.Releases()) == 0 {
				t.Fatalf("%s has no releases: %v", name, err)
			}
		}
		for _, w := range p.Waivers() {
			if w.Rule == "" || w.Reason == "" {
				t.Fatalf("a waiver lacks its rule or its reason: %+v", w)
			}
		}
	})
}
