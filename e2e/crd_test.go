//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/compatctl/compatctl/compat/result"
	"github.com/compatctl/compatctl/internal/testutil/crdcases"
	"github.com/compatctl/compatctl/matrix"
)

// crdServers returns the servers to compare with. Those before 1.20 need other flags than startAPIServer gives.
func crdServers() []string {
	if os.Getenv("COMPATCTL_E2E_ALL") == "" {
		return []string{"1.25.3", "1.34.3"}
	}
	return []string{"1.21.2", "1.24.3", "1.25.3", "1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3"}
}

func TestCRDsAndCELAgreeWithServers(t *testing.T) {
	for _, text := range crdServers() {
		t.Run(text, func(t *testing.T) {
			version, _ := matrix.ParseVersion(text)
			server := startAPIServer(t, text)
			t.Run("library", func(t *testing.T) { compareWithServer(t, server, version, libraryCalls(t)) })
			t.Run("folder", func(t *testing.T) { compareWithServer(t, server, version, givenCRDs(t)) })
			t.Run("table", func(t *testing.T) { compareTable(t, server, version) })
		})
	}
}

// refuses sends an object as a dry run.
func refuses(t *testing.T, server *apiServer, c crdcases.Case) (bool, string) {
	t.Helper()
	status, answer := server.send(t, http.MethodPost, c.Path+"?dryRun=All", c.Object)
	var reply struct{ Message string }
	_ = json.Unmarshal([]byte(answer), &reply) // it only explains a failure
	if status == http.StatusNotFound {
		t.Fatalf("%s: %s is not served", c.Name, c.Path)
	}
	return status != http.StatusCreated, reply.Message[:min(len(reply.Message), 600)]
}

// compareTable checks the table that the rules' own tests rely on.
func compareTable(t *testing.T, server *apiServer, version matrix.Version) {
	installed := map[string]bool{"": true}
	for _, c := range crdcases.All() {
		if !c.Served.Contains(version) {
			continue
		}
		if !installed[c.CRD] { // the table has custom resources last, since the other CRDs share the name of theirs
			installed[c.CRD] = true
			if status, answer := server.send(t, http.MethodPost, crdcases.CRDPath, c.CRD); status != http.StatusCreated {
				t.Fatal(answer)
			}
			for range 100 {
				if status, _ := server.send(t, http.MethodGet, c.Path, ""); status == http.StatusOK {
					break
				}
				time.Sleep(100 * time.Millisecond)
			}
		}
		switch refused, why := refuses(t, server, c); {
		case refused == c.Refused.Contains(version):
		case refused && isOldCostEstimate(t, version, why):
			t.Logf("only this server finds it too costly: %s", c.Name)
		default:
			t.Errorf("%s\nthe server refuses it: %t %s", c.Name, refused, why)
		}
	}
}

// isOldCostEstimate reports whether a refusal is for a cost that older servers estimate higher than compatctl does.
// The manual names that limit.
func isOldCostEstimate(t *testing.T, version matrix.Version, why string) bool {
	t.Helper()
	kubernetes, err := matrix.Builtin().Client("kubernetes")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(why, "cost") && !kubernetes.Has(version, "cel.cost-of-calls")
}

// compareWithServer wants an error about CRDs or CEL for exactly the objects that the server refuses.
func compareWithServer(t *testing.T, server *apiServer, version matrix.Version, cases []crdcases.Case) {
	folder := t.TempDir()
	for i, c := range cases {
		saveFile(t, filepath.Join(folder, fmt.Sprint(i, ".json")), c.Object)
	}
	scan := run(t, nil, binary, "scan", folder, "--client", "kubernetes@"+version.String(), "-o", "json")
	var report result.Report
	if err := json.Unmarshal([]byte(scan.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, scan.stderr)
	}
	errors := map[string]string{}
	for _, f := range report.Findings {
		if f.Severity == result.Error && (strings.HasPrefix(f.Rule, "cel-") || strings.HasPrefix(f.Rule, "crd-")) {
			errors[filepath.Base(f.File)] = f.Message
		}
	}
	var refusals, missedCosts int
	for i, c := range cases {
		refused, why := refuses(t, server, c)
		message := errors[fmt.Sprint(i, ".json")]
		switch {
		case refused == (message != ""):
		case refused && isOldCostEstimate(t, version, why):
			missedCosts++
			t.Logf("only this server finds it too costly: %s", c.Name)
		default:
			t.Errorf("%s\ncompatctl: %s\nthe server: %s", c.Name, message, why)
		}
		if refused {
			refusals++
		}
	}
	t.Logf("%d objects, of which the server refused %d, %d of them for a cost that compatctl missed", len(cases), refusals, missedCosts)
}

// givenCRDs reads the folder that COMPATCTL_E2E_CRDS names. Each of its files holds one CRD, as JSON.
func givenCRDs(t *testing.T) []crdcases.Case {
	folder := os.Getenv("COMPATCTL_E2E_CRDS")
	if folder == "" {
		t.Skip("COMPATCTL_E2E_CRDS names no folder")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	var cases []crdcases.Case
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, crdcases.Case{Name: path, Object: string(text), Path: crdcases.CRDPath})
	}
	return cases
}

// sampleValues holds an expression of each type in library.txt, made with the oldest functions that can.
var sampleValues = map[string]string{
	"bool": "true", "bytes": "b'a'", "double": "1.5", "int": "1", "uint": "1u", "string": "'1'", "dyn": "dyn(1)", "param": "1",
	"google.protobuf.Duration": "duration('1s')", "google.protobuf.Timestamp": "timestamp('2020-01-01T00:00:00Z')",
	"opaque:net.IP": "ip('::1')", "opaque:net.CIDR": "cidr('::/0')", "struct:kubernetes.URL": "url('/a')",
	"struct:kubernetes.Quantity": "quantity('1')", "struct:kubernetes.Semver": "semver('1.0.0')", "struct:kubernetes.NamedFormat": "format.uri()",
}

// sampleOf returns an expression of the first type in words, or "" if a CRD's rule cannot make one.
func sampleOf(words []string) (expression string, rest []string) {
	name, rest := words[0], words[1:]
	forms := map[string]string{"list/1": "[%s]", "map/2": "{%s: %s}", "opaque:optional_type/1": "optional.of(%s)"}
	if form := forms[name]; form != "" {
		parts := make([]any, strings.Count(form, "%s"))
		for i := range parts {
			parts[i], rest = sampleOf(rest)
		}
		return fmt.Sprintf(form, parts...), rest
	}
	if strings.HasPrefix(name, "param:") {
		name = "param"
	}
	return sampleValues[name], rest
}

// libraryCalls returns a CRD for each overload in the generated library that is called by a name.
func libraryCalls(t *testing.T) []crdcases.Case {
	library, err := os.ReadFile("../internal/kube/cel/library.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []crdcases.Case
	for line := range strings.Lines(string(library)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) < 5 || strings.ContainsAny(fields[2], "_@") || fields[2] == "in" {
			continue
		}
		var arguments []string
		for _, argument := range fields[5:] {
			expression, _ := sampleOf(strings.Fields(argument))
			arguments = append(arguments, expression)
		}
		if slices.Contains(arguments, "") {
			continue
		}
		if fields[2] == "format" {
			arguments[0] = "'%s'"
		}
		call := fields[2] + "(" + strings.Join(arguments, ", ") + ")"
		if fields[1] == "member" {
			call = "(" + arguments[0] + ")." + fields[2] + "(" + strings.Join(arguments[1:], ", ") + ")"
		}
		cases = append(cases, crdcases.New("field", fmt.Sprintf("{type: string, x-kubernetes-validations: [{rule: %q}]}", "["+call+"].size() > 0")))
	}
	return cases
}
