// Package embedded checks JSON and YAML that is kept in a string, and of which parts are filled in later.
package embedded

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Language is JSON or YAML.
type Language string

// The languages.
const (
	JSON Language = "JSON"
	YAML Language = "YAML"
)

// Evidence is how well a text's language is known.
type Evidence uint8

// The degrees of evidence, weakest first.
const (
	Resembles Evidence = iota // its lines could be in the language, or in another
	Opens                     // it starts as only that language does
	Named                     // its key says so
)

// Format is what a text is taken for.
type Format struct {
	Language Language
	Evidence Evidence
}

var (
	byExtension = map[string]Language{
		".json": JSON, ".conflist": JSON, ".dockerconfigjson": JSON, ".dockercfg": JSON, ".yaml": YAML, ".yml": YAML,
	}
	// otherExtensions name texts that may start like JSON or YAML and are neither.
	otherExtensions = []string{
		".cue", ".env", ".erb", ".gotmpl", ".hcl", ".hjson", ".hocon", ".html", ".ini", ".j2", ".jinja", ".jq", ".js", ".json5", ".jsonc",
		".jsonnet", ".libsonnet", ".lua", ".md", ".mustache", ".patch", ".properties", ".py", ".rb", ".rego", ".sh", ".template",
		".tmpl", ".toml", ".tpl", ".txt",
	}
	jsonOpening = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(\[\s*)?\{\s*"|^\s*\[\s*"[^"\n]*"\s*,`)
	})
	objectOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(apiVersion|kind): +\S*\s*(#|$)`) })
	yamlKey       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(- +)?[A-Za-z_][\w./-]*:(\s|$)`) })
)

// Detect decides by the key and else by the text. It returns false for a text that is neither JSON nor YAML.
func Detect(key, text string) (Format, bool) {
	extension := strings.ToLower(path.Ext(key))
	if language, known := byExtension[extension]; known {
		return Format{language, Named}, true
	}
	switch {
	case slices.Contains(otherExtensions, extension):
		return Format{}, false
	case jsonOpening().MatchString(head(text)):
		return Format{JSON, Opens}, true
	case strings.HasPrefix(text, "#cloud-config\n"):
		return Format{YAML, Opens}, true
	}
	return detectYAML(text)
}

func head(text string) string { return text[:min(len(text), 512)] }

// detectYAML takes for YAML what starts as a Kubernetes object, or has several lines and nothing but keys and items at the margin.
func detectYAML(text string) (Format, bool) {
	lines := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed == "---" || trimmed[0] == '#' {
			continue
		}
		switch lines++; {
		case lines == 1 && objectOpening().MatchString(head(line)):
			return Format{YAML, Opens}, true
		case lines > 1 && strings.ContainsAny(line[:1], " \t-"):
		case !yamlKey().MatchString(head(line)):
			return Format{}, false
		}
	}
	return Format{YAML, Resembles}, lines > 1
}
