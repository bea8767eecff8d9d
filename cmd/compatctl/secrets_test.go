package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compatctl/compatctl/internal/output/report"
	"github.com/compatctl/compatctl/internal/testutil/seeded"
)

func TestTrust(t *testing.T) { runScripts(t, "trust", nil) }

// hidingPlace is a place that may hold a credential. Each % in its files and arguments becomes a marker.
type hidingPlace struct {
	name    string
	files   map[string]string // one whose text starts with "->" is a symbolic link
	command string
	speaks  string // what the output must have, to prove that the marker's line was at stake
}

const (
	secretHead   = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"
	plainChart   = "apiVersion: v2\nname: c\nversion: 1.0.0\n"
	plainObject  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	applyCommand = "check --client kubectl@v1.34.3 -- kubectl apply -f a.yaml "
)

func oneFile(text string) map[string]string { return map[string]string{"a.yaml": text} }

func withKubeconfig(rest string) map[string]string {
	return map[string]string{"a.yaml": plainObject, "kc": "apiVersion: v1\nkind: Config\n" + rest}
}

var hidingPlaces = []hidingPlace{
	{"data", oneFile(secretHead + "data:\n  pw: %!\n"), "scan a.yaml", "a.yaml"},
	{"data before kind", oneFile("data:\n  pw: %!\n" + secretHead), "scan a.yaml", "a.yaml"},
	{"a repeated key", oneFile(secretHead + "stringData:\n  pw: a%\n  pw: b%\n"), "scan a.yaml", "repeated"},
	{"a document inside", oneFile(secretHead + "stringData:\n  c.json: |\n    {\"pw\": \"%\",}\n"), "scan a.yaml", "c.json"},
	{"broken YAML", oneFile(secretHead + "stringData:\n  pw: %: x\n"), "scan a.yaml", "invalid YAML"},
	{"a misspelt field", oneFile(secretHead + "stringdata:\n  pw: %: x\n"), "scan a.yaml", "invalid YAML"},
	{"a field that is no mapping", oneFile(secretHead + "data: %\n"), "scan a.yaml", "data"},
	{"an alias", oneFile("apiVersion: v1\nkind: Secret\nmetadata: {name: s, annotations: {a: &pw %!}}\ndata: {pw: *pw}\n"), "scan a.yaml", "a.yaml"},
	{"one line of JSON", oneFile(`{"apiVersion":"v1","data":{"a":"}","pw":"%"},"kind":"Secret","metadata":{"name":"s","labels":{"a":1}}}`), "scan a.yaml", "labels"},
	{"broken JSON", oneFile(`{"apiVersion":"v1","kind":"Secret","data":{"pw":"%" "b":"%"}}`), "scan a.yaml", "invalid YAML"},
	{"flow style", oneFile("{apiVersion: v1, kind: Secret, stringData: {pw: %}, metadata: {name: s, labels: {a: 1}}}\n"), "scan a.yaml", "labels"},
	{"an item of a list", oneFile("apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  data:\n    pw: %: x\n  kind: Secret\n"), "scan a.yaml", "invalid YAML"},
	{"inside a ConfigMap", oneFile(plainObject + "data:\n  s.yaml: |\n    apiVersion: v1\n    kind: Secret\n    stringData:\n      pw: %: x\n"), "scan a.yaml", "s.yaml"},
	{"a default", oneFile(secretHead + "stringData:\n  pw: ${PW:=%}\n"), "scan a.yaml --client clusterctl@v0.3.6", "PW"},
	{"a malformed placeholder", oneFile(secretHead + "stringData:\n  pw: a${%-}\n"), "scan a.yaml --client clusterctl@v1.9.0", "cannot expand"},
	{"a chart's template", map[string]string{
		"c/Chart.yaml": plainChart, "c/templates/s.yaml": secretHead + "data:\n  {{- if true }}\n  pw: {{ \"%\" | b64enk }}\n  {{- end }}\n",
	}, "scan c", "b64enk"},
	{"a rendered Secret", map[string]string{
		"c/Chart.yaml": plainChart, "c/values.yaml": "pw: %!\n", "c/templates/s.yaml": secretHead + "data: {{ toJson .Values }}\n",
	}, "scan c", "base64"},
	{"a secret generator", map[string]string{"k/kustomization.yaml": "secretGenerator: [{name: A_, literals: [PW=%]}]\n"}, "scan k", "name"},
	{"a link out of the folder", map[string]string{"out/cluster-template-x.yaml": "->../key", "key": "%: %: ${%-}\n"}, "scan out", "link"},
	{"a linked object", map[string]string{"out/a.yaml": "->../key", "key": "apiVersion: x.example/v1\nkind: %\nkind: %\n"}, "scan out", "link"},
	{"a link into .git", map[string]string{"out/cluster-template-x.yaml": "->../.git/config", ".git/config": "%: %: x\n"}, "scan out", "link"},
	{"linked values", map[string]string{"c/Chart.yaml": plainChart, "c/templates/a.yaml": plainObject, "c/values.yaml": "->../key", "key": "%: %: x\n"}, "scan c", "link"},
	{"a linked policy", map[string]string{"a.yaml": plainObject, "compatctl.yaml": "->.git/config", ".git/config": "version: 1\n%: x\n"}, "scan a.yaml", "link"},
	{"a repeated user", withKubeconfig("users: [{name: a, user: {token: %}}, {name: a, user: {token: x%}}]\n"), applyCommand + "--kubeconfig kc", "duplicate name"},
	{"a proxy's password", withKubeconfig("current-context: c\ncontexts: [{name: c, context: {cluster: k}}]\n" +
		"clusters: [{name: k, cluster: {server: 'https://127.0.0.1:1', proxy-url: 'ftp://u:%@127.0.0.1:1'}}]\n"), applyCommand + "--kubeconfig kc", "proxy-url"},
	{"a server's password", withKubeconfig(""), applyCommand + "--kubeconfig kc --server https://u:%@127.0.0.1:port", "127.0.0.1"},
	{"-set", oneFile(plainObject), "scan a.yaml -set=A=%", "flag"},
	{"-token", oneFile(plainObject), applyCommand + "-token=%", "flag"},
	{"--set without a name", oneFile(plainObject), "scan a.yaml --set %", "--set"},
	{"an assignment before the command", nil, "check -- TOKEN=% clusterctl init", "TOKEN"},
	{"an assignment among the paths", oneFile(plainObject), "scan a.yaml A=%", "A="},
}

func TestNoOutputHoldsASecret(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("KUBECONFIG", "")
	for _, place := range hidingPlaces {
		t.Run(place.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			seeded.Check(t, 3, func(t *rapid.T) {
				marker := rapid.StringMatching(`ZQ[A-Za-z0-9]{2,30}`).Draw(t, "marker")
				lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
				plant(t, place.files, strings.NewReplacer("%", marker, "\n", lineEnd))
				args := strings.Fields(strings.ReplaceAll(place.command, "%", marker))
				for _, format := range report.Formats() {
					var output bytes.Buffer
					root := newRootCommand()
					root.SetOut(&output)
					root.SetErr(&output)
					status := run(root, slices.Insert(slices.Clone(args), 1, "-o", format))
					if strings.Contains(output.String(), marker[:4]) {
						t.Fatalf("-o %s prints the marker:\n%s", format, &output)
					}
					if format == "text" && (status == exitCompatible && !strings.Contains(output.String(), "warning: ") || !strings.Contains(output.String(), place.speaks)) {
						t.Fatalf("the output does not speak of %q:\n%s", place.speaks, &output)
					}
				}
			})
		})
	}
}

func plant(t *rapid.T, files map[string]string, fill *strings.Replacer) {
	for name, text := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(text, "->"); isLink && err == nil {
			_ = os.Remove(name) // from the last input
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(fill.Replace(text)), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
