package yamldoc

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// Indented returns data as YAML whose lists are indented under their keys, without the last line break.
func Indented(data any) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(data)
	return strings.TrimSuffix(text.String(), "\n"), err
}
