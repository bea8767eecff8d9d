package artifact

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/text/search"
)

// TemplateSuffix ends the name of a template, as in deployment.yaml.template.
const TemplateSuffix = ".template"

// HasManifestExtension reports whether a name is that of a YAML or JSON file.
func HasManifestExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// mayBeManifest also takes x.yaml.template and k8s-1.6.template, and not nginx.conf.template.
func mayBeManifest(name string) bool {
	if strings.HasPrefix(path.Base(name), "._") { // macOS keeps a file's attributes there
		return false
	}
	inner, isTemplate := strings.CutSuffix(strings.ToLower(name), TemplateSuffix)
	return HasManifestExtension(inner) || isTemplate && !strings.ContainsFunc(path.Ext(inner), unicode.IsLetter)
}

// Stem returns the file's name in lower case, without folders and extension.
func (f *File) Stem() string {
	name := strings.ToLower(path.Base(f.Name))
	return strings.TrimSuffix(name, path.Ext(name))
}

// HasLine reports whether a line that holds word matches pattern. It is much faster than the pattern alone.
func (f *File) HasLine(word string, pattern *regexp.Regexp) bool {
	text := f.Source
	for at := 0; ; {
		i := search.Index(text[at:], word)
		if i < 0 {
			return false
		}
		start, end := srcmap.LineAround(text, at+i, 200)
		start += strings.LastIndexByte(text[start:at+i], '\r') + 1 // YAML also takes CR alone for a line end
		if pattern.MatchString(text[start:end]) {
			return true
		}
		at = max(end, at+i+len(word))
	}
}

// HasTopLevelKey reports, without parsing, whether a key stands at the indentation of the first line with content,
// or anywhere in a file of JSON.
func (f *File) HasTopLevelKey(key string) bool {
	for line := range strings.Lines(f.Source) {
		switch content := strings.TrimSpace(line); {
		case content == "", content[0] == '#', strings.HasPrefix(content, "---"):
		case content[0] == '{':
			return strings.Contains(f.Source, `"`+key+`":`)
		default:
			start := strings.TrimSuffix(line, strings.TrimLeft(line, " ")) + key + ":"
			return strings.HasPrefix(f.Source, start) || search.Contains(f.Source, "\n"+start)
		}
	}
	return false
}
