package manifest

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/artifact"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
	"github.com/compatctl/compatctl/releases"
)

// Locate implements artifact.Locator. The manifests of each folder are a unit, as for kubectl apply -f FOLDER.
// It lists every file that it leaves as skipped.
func (Format) Locate(_ context.Context, listing *artifact.Listing) ([]artifact.Site, error) {
	kustomizations := map[string]bool{}
	for _, f := range listing.All {
		if strings.HasPrefix(strings.ToLower(path.Base(f.Name)), "kustomization") {
			kustomizations[path.Dir(f.Name)] = true
		}
	}
	var sites []artifact.Site
	index := map[string]int{}
	for _, f := range listing.Files {
		whyNot := WhyNotLoose(f)
		if folder := path.Dir(f.Name); whyNot == "" && (kustomizations[folder] || path.Base(folder) == "patches") {
			whyNot = "no kustomization uses it, and it may be a patch"
		}
		if whyNot != "" {
			listing.Skip(f.Path, whyNot)
			continue
		}
		folder := filepath.Dir(f.Path)
		if _, known := index[folder]; !known {
			index[folder] = len(sites)
			sites = append(sites, artifact.Site{Path: folder})
		}
		sites[index[folder]].Files = append(sites[index[folder]].Files, f)
	}
	return sites, nil
}

var (
	// Go's and Jinja's {{ }} and {% %}, ERB's <%, ytt's #@, Concourse's (( )), the placeholders of shells and CI systems,
	// and the dots with which an example leaves something out. It matches them in the first word of a value or a line.
	bareMarker = regexp.MustCompile(`^\s*(?:- +)?(?:[\w./"-]+: +)?["']?[\w./:-]*(?:\{\{|\{%|<%|#@|\$\{|\$[A-Z_]{2}|<[A-Za-z][\w -]*>|__[A-Z_]+__|%[A-Z_]+%|@[A-Z_]+@|\(\( *[\w./:-]+ *\)\)|#\{\w)|^ +(?:- +)?(?:[\w./"-]+: +)?["']?\.\.\.`)
	// Markers that are common in commands, and that only a template has in the name or namespace of an object.
	nameMarker = regexp.MustCompile(`^  name(?:space)?: +["']?[\w.-]*(?:\$[\w(]|%[sdv]|[{[]\w+[]}]|YOUR[_-]|REPLACE|CHANGE_?ME|PLACEHOLDER)`)
	blockStart = regexp.MustCompile(`(?:^|[:-] +)[|>][-+0-9]* *$`)
)

// WhyNotLoose says why a file that nobody has named is not taken for a plain manifest, or returns "".
func WhyNotLoose(file releases.File) string {
	if strings.HasSuffix(file.Name, artifact.TemplateSuffix) {
		return "a template of another tool"
	}
	if !artifact.HasManifestExtension(file.Name) {
		return "not a YAML or JSON file"
	}
	data, err := file.Read()
	if err != nil {
		return strings.TrimPrefix(err.Error(), file.Path+": ")
	}
	f := &artifact.File{Path: file.Path, Name: file.Name}
	f.Source, f.Encoding = yamldoc.DecodeText(data)
	switch {
	case f.Encoding == yamldoc.Binary:
		return "a binary file"
	case IsGeneratorInput(f) || f.HasLine("kustomize.config", kustomizeLine):
		return "an input to Helm or Kustomize, which is never applied"
	case !f.HasTopLevelKey("apiVersion") && !f.HasLine("apiVersion", topLevelAPIVersion) || !strings.Contains(f.Source, "kind"):
		return "holds no Kubernetes objects"
	case !strings.Contains(f.Source, "metadata"):
		return "a tool's configuration, since it has no metadata"
	case isTemplate(f.Source) || hasPlaceholderForName(f.Source):
		return "a template of another tool"
	}
	return ""
}

var topLevelAPIVersion = regexp.MustCompile(`^apiVersion *:`)

// isTemplate reports whether a placeholder stands outside block scalars and comments, where manifests hold
// scripts and alerting rules.
func isTemplate(text string) bool {
	blockIndent := -1
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if blockIndent >= 0 && (indent > blockIndent || indent == len(line)) {
			continue
		}
		blockIndent = -1
		if (strings.ContainsAny(line, "{<#$_%@(") || strings.Contains(line, "...")) && bareMarker.MatchString(line) && !proseKey.MatchString(line) {
			return true
		}
		if strings.ContainsAny(line, "|>") && blockStart.MatchString(line) || strings.HasPrefix(line[indent:], "description:") {
			blockIndent = indent
		}
	}
	return false
}

// hasPlaceholderForName reports whether the name or the namespace of an object is left to be filled in.
func hasPlaceholderForName(text string) bool {
	inMetadata := false
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, " ") {
			inMetadata = strings.HasPrefix(line, "metadata:")
		} else if inMetadata && nameMarker.MatchString(line) {
			return true
		}
	}
	return false
}

// proseKey matches the keys whose values often quote a placeholder that is meant for another reader.
var proseKey = regexp.MustCompile(`^\s*(?:- +)?(?:description|summary|message|title|expr|pattern|legendFormat): +(?:["']|[^{])`)
