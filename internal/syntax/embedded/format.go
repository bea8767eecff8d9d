// Package embedded checks the syntax of JSON and YAML inside a string, such as a ConfigMap's value.
// Such text often has placeholders that another program fills in later, and these are not faults.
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

// Evidence says how a text's language was recognised.
type Evidence uint8

// The kinds of evidence, weakest first.
const (
	ByShape  Evidence = iota // its lines look like the language, but could be another
	ByPrefix                 // it starts as only that language does
	ByKey                    // its key has the language's file extension
)

// Format is the detected language of a text.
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

// Detect finds a text's language from its key's extension, or else from the text itself.
// It returns false for a text that is neither JSON nor YAML.
func Detect(key, text string) (Format, bool) {
	extension := strings.ToLower(path.Ext(key))
	if language, known := byExtension[extension]; known {
		return Format{language, ByKey}, true
	}
	switch {
	case slices.Contains(otherExtensions, extension):
		return Format{}, false
	case jsonOpening().MatchString(head(text)):
		return Format{JSON, ByPrefix}, true
	case strings.HasPrefix(text, "#cloud-config\n"):
		return Format{YAML, ByPrefix}, true
	}
	return detectYAML(text)
}

func head(text string) string { return text[:min(len(text), 512)] }

// detectYAML accepts a text that starts like a Kubernetes object, or that has several lines
// of which every unindented one is a key or a list item.
func detectYAML(text string) (Format, bool) {
	lines := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed == "---" || trimmed[0] == '#' {
			continue
		}
		lines++
		switch {
		case lines == 1 && objectOpening().MatchString(head(line)):
			return Format{YAML, ByPrefix}, true
		case lines > 1 && strings.ContainsAny(line[:1], " \t-"):
		case !yamlKey().MatchString(head(line)):
			return Format{}, false
		}
	}
	return Format{YAML, ByShape}, lines > 1
}
