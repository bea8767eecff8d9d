package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/syntax/gotmpl"
	"github.com/compatctl/compatctl/internal/upstream"
	"github.com/compatctl/compatctl/matrix"
)

// source is the unpacked source of a release.
type source struct {
	folder  string
	link    string // to which a file's name is added to get its address
	version matrix.Version
}

// observation is what the source of one release says.
type observation struct {
	// A capability or a fact whose name starts with prefix, and which is not listed here, is gone.
	prefix       string
	removalLink  string
	capabilities map[string]string // their evidence, by name
	facts        map[string]matrix.Fact
}

var blockComment = regexp.MustCompile(`(?ms)^/\*.*?\*/`)

// find returns the matches of a pattern in the files that a glob names. It is an error if there are none,
// since upstream has then moved what the pattern looks for.
func (s source) find(glob, pattern string) (matches []match, err error) {
	paths, _ := filepath.Glob(filepath.Join(s.folder, glob)) // the globs are constants
	compiled := regexp.MustCompile(pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		name := filepath.ToSlash(strings.TrimPrefix(path, s.folder+string(filepath.Separator)))
		for _, groups := range compiled.FindAllStringSubmatch(blockComment.ReplaceAllString(string(text), ""), -1) {
			if !strings.HasSuffix(path, "_test.go") {
				matches = append(matches, match{groups[1:], s.link + name})
			}
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%s no longer has what `%s` matches", glob, pattern)
	}
	return matches, nil
}

type match struct {
	groups   []string
	evidence string
}

// finder runs several searches and keeps the first error, so that a reader is a plain list of them.
type finder struct {
	source

	err error
}

func (f *finder) all(glob, pattern string) []match {
	matches, err := f.find(glob, pattern)
	f.err = cmp.Or(f.err, err)
	return matches
}

// first returns the first group of the first match, as a fact.
func (f *finder) first(glob, pattern string) matrix.Fact {
	for _, m := range f.all(glob, pattern) {
		return matrix.Fact{Value: m.groups[0], Evidence: m.evidence}
	}
	return matrix.Fact{}
}

const functionEntry = `(?m)^\s*"(\w+)":\s+\S`

func readHelm(ctx context.Context, modules upstream.Modules, release source) (observation, error) {
	const functions = "pkg/engine/funcs.go"
	helm := finder{source: release}
	sprigVersion := helm.first("go.mod", `Masterminds/sprig/v3 (\S+)`)
	kubernetes := helm.first("go.mod", `k8s\.io/client-go v0\.(\d+)`)
	kubernetes.Value = "v1." + kubernetes.Value + ".0"
	own := helm.all(functions, functionEntry)
	removed := helm.all(functions, `delete\(\w+, "(\w+)"\)`)
	if helm.err != nil {
		return observation{}, helm.err
	}
	version, err := matrix.ParseVersion(sprigVersion.Value)
	if err != nil {
		return observation{}, err
	}
	folder, err := modules.Source(ctx, "github.com/Masterminds/sprig/v3", version)
	if err != nil {
		return observation{}, err
	}
	sprig, err := source{folder: folder}.find("functions.go", functionEntry)
	seen := observation{
		prefix: "func.", removalLink: release.link + functions,
		capabilities: map[string]string{}, facts: map[string]matrix.Fact{"template.kube-version": kubernetes},
	}
	for _, name := range gotmpl.Builtins() {
		seen.capabilities[seen.prefix+name] = sprigVersion.Evidence
	}
	for _, m := range sprig {
		seen.capabilities[seen.prefix+m.groups[0]] = sprigVersion.Evidence
	}
	for _, m := range removed {
		delete(seen.capabilities, seen.prefix+m.groups[0])
	}
	for _, m := range own {
		seen.capabilities[seen.prefix+m.groups[0]] = m.evidence
	}
	return seen, err
}

func readClusterctl(_ context.Context, _ upstream.Modules, release source) (observation, error) {
	const list = "cmd/clusterctl/client/config/providers_client.go"
	f := finder{source: release}
	seen := observation{prefix: "provider.", removalLink: release.link + list, facts: map[string]matrix.Fact{
		"kubernetes.minimum":               f.first("version/version.go", `MinimumKubernetesVersion = "v(.+)"`),
		"kubernetes.minimum-with-topology": f.first("version/version.go", `MinimumKubernetesVersionClusterTopology = "v(.+)"`),
	}}
	names := map[string]string{}
	for _, m := range f.all(list, `(\w+ProviderName)\s+= "(.+)"`) {
		names[m.groups[0]] = m.groups[1]
	}
	prefixes := map[string]string{
		"Core": "", "Bootstrap": "bootstrap-", "ControlPlane": "control-plane-", "Infrastructure": "infrastructure-",
		"IPAM": "ipam-", "RuntimeExtension": "runtime-extension-", "Addon": "addon-",
	}
	for _, m := range f.all(list, `name:\s+(\w+),\s+url:\s+"(.+)",\s+providerType: clusterctlv1\.(\w+)ProviderType`) {
		prefix, known := prefixes[m.groups[2]]
		if !known || names[m.groups[0]] == "" {
			return seen, fmt.Errorf("%s: the name or the type of the provider %s is not understood", list, m.groups[0])
		}
		seen.facts[seen.prefix+prefix+names[m.groups[0]]] = matrix.Fact{Value: m.groups[1], Evidence: m.evidence}
	}
	return seen, f.err
}

func readKops(_ context.Context, _ upstream.Modules, release source) (observation, error) {
	const folder = "upup/pkg/fi/cloudup/"
	f := finder{source: release}
	supported := f.first(folder+"apply_cluster.go", `OldestSupportedKubernetesVersion = "(.+)"`)
	supported.Value = fmt.Sprintf(">=%s-0 <%d.%d.0-0", supported.Value, release.version.Major(), release.version.Minor()+1)
	supported.Versions = versionsOf(fmt.Sprintf("%d.%d.x", release.version.Major(), release.version.Minor())) // each series has its own
	seen := observation{
		prefix: "addon.func.", removalLink: release.link + folder + "template_functions.go",
		capabilities: map[string]string{}, facts: map[string]matrix.Fact{"kubernetes.window": supported},
	}
	const assignment = `(?m)^\s*[\w.]*(?:dest|TemplateFunctions)\["(\w+)"\] = `
	for _, m := range f.all(folder+"*.go", assignment) {
		seen.capabilities[seen.prefix+m.groups[0]] = m.evidence
	}
	return seen, f.err
}
