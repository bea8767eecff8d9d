// Command gen brings the data on Kubernetes up to a release, by reading the source of upstream's modules.
//
//	go run ./internal/kube/schema/gen [-checkout DIR] [VERSION...]
//
// Run it in the repository's root. It adds each VERSION, such as v1.37.3, to the history in types.txt and gates.txt
// and to the API table in matrix/data/kubernetes.yaml. Releases must come in rising order, and no minor may be
// skipped. Without a VERSION it reads the newest release in the data again.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

// The files that are rewritten.
const (
	typesFile = "internal/kube/schema/types.txt"
	gatesFile = "internal/kube/schema/gates.txt"
	apisFile  = "matrix/data/kubernetes.yaml"
)

const header = "# Generated from the source of Kubernetes by ./gen. Do not edit. doc.go describes the format.\n"

// modules holds, for each module below k8s.io, the pattern for its folders with API types.
var modules = map[string]string{
	"api": "*/v*", "apiextensions-apiserver": "pkg/apis/*/v*", "kube-aggregator": "pkg/apis/*/v*", "apimachinery": "pkg/apis/meta/v1",
}

func main() {
	log.SetFlags(0)
	checkout := flag.String("checkout", "", "read a checkout of kubernetes/kubernetes, for a release that is not a module")
	flag.Parse()
	if err := run(*checkout, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(checkout string, versions []string) error {
	h, err := readHistory()
	if err != nil {
		return err
	}
	if len(versions) == 0 {
		versions = []string{h.newest()}
	}
	for _, version := range versions {
		r, err := readRelease(version, checkout)
		if err == nil {
			err = h.add(r)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", version, err)
		}
	}
	return errors.Join(
		os.WriteFile(typesFile, []byte(header+table.Format(h.types)), 0o644),
		os.WriteFile(gatesFile, []byte(header+table.Format(h.gates)), 0o644),
		os.WriteFile(apisFile, []byte(h.apis), 0o644),
	)
}

func readHistory() (*history, error) {
	types, errTypes := os.ReadFile(typesFile)
	gates, errGates := os.ReadFile(gatesFile)
	apis, errAPIs := os.ReadFile(apisFile)
	return &history{types: records(string(types)), gates: records(string(gates)), apis: string(apis)}, errors.Join(errTypes, errGates, errAPIs)
}

func records(text string) map[string]*table.Record {
	all, index := map[string]*table.Record{}, table.NewIndex(text)
	for name := range index {
		all[name] = index.Record(name)
	}
	return all
}

func readRelease(version, checkout string) (*release, error) {
	r := &release{version: version, types: map[string]*goType{}}
	minor, ok := minorOf(version)
	if !ok {
		return nil, errors.New("want a version such as v1.37.3")
	}
	r.minor = minor
	root, err := folderOf("kubernetes", version, checkout)
	if err != nil {
		return nil, err
	}
	if err := r.readGates(root); err != nil {
		return nil, err
	}
	for module, pattern := range modules {
		folder, err := folderOf(module, version, checkout)
		if err != nil {
			return nil, err
		}
		packages, _ := filepath.Glob(filepath.Join(folder, pattern)) // the patterns are well formed
		for _, each := range packages {
			if err := r.readPackage(each); err != nil {
				return nil, err
			}
		}
	}
	if len(r.types) == 0 {
		return nil, errors.New("found no API types")
	}
	return r, nil
}

func minorOf(version string) (minor int, ok bool) {
	_, err := fmt.Sscanf(strings.TrimPrefix(version, "v"), "1.%d", &minor)
	return minor, err == nil
}

// folderOf returns where the source of k8s.io/MODULE lies. All modules but kubernetes have the major version 0.
func folderOf(module, version, checkout string) (string, error) {
	switch {
	case checkout == "" && module == "kubernetes":
		return download("k8s.io/kubernetes@" + version)
	case checkout == "":
		return download("k8s.io/" + module + "@v0" + strings.TrimPrefix(version, "v1"))
	case module == "kubernetes":
		return checkout, nil
	}
	return filepath.Join(checkout, "staging", "src", "k8s.io", module), nil
}

// download returns the folder of a module in the module cache.
func download(module string) (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir() // outside our module, so that go.sum stays as it is
	output, err := cmd.Output()
	var answer struct{ Dir, Error string }
	if json.Unmarshal(output, &answer) == nil && answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return answer.Dir, err
}
