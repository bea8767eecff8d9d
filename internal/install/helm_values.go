package install

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// userValues reads the command's values, only to learn which subcharts they switch on. None is ever shown.
func (c *helmCommand) userValues(ctx context.Context, s *session) (helm.UserValues, error) {
	values := helm.UserValues{SkipsCRDs: c.action != "install" || c.isOn("skip-crds")}
	add := func(layers []*yamldoc.Node, complete bool) {
		values.Layers, values.Incomplete = append(values.Layers, layers...), values.Incomplete || !complete
	}
	for _, file := range c.list("values") {
		text, readable, err := valuesFile(ctx, s, file)
		if err != nil {
			return values, err
		}
		layers, complete := valuesDocument(text)
		add(layers, complete && readable)
	}
	for _, flag := range helmSetFlags {
		for _, text := range c.list(flag) {
			add(assignments(flag, text))
		}
	}
	slices.Reverse(values.Layers)
	// An upgrade that gives no values keeps those of the installed release.
	if c.action == "upgrade" && !c.isOn("reset-values") && (len(values.Layers) == 0 || c.isOn("reuse-values") || c.isOn("reset-then-reuse-values")) {
		values.Incomplete = true
	}
	return values, nil
}

// valuesFile leaves a URL or a pipe to Helm, and any complaint about a file that is missing.
func valuesFile(ctx context.Context, s *session, path string) (text string, readable bool, err error) {
	if info, _ := os.Stat(path); path != "-" && (info == nil || !info.Mode().IsRegular()) {
		return "", false, nil
	}
	source, err := s.open(ctx, path)
	if err != nil || !source.Single {
		return "", false, err
	}
	data, err := source.Files[0].Read()
	text, _ = yamldoc.DecodeText(data)
	return text, true, err
}

// valuesDocument reads a text with one document. Versions of Helm differ about any further one.
func valuesDocument(text string) (layers []*yamldoc.Node, complete bool) {
	for _, chunk := range yamldoc.Split(text) {
		d, err := yamldoc.Parse(text[chunk.Start:chunk.End])
		if err != nil || d.Fault != nil {
			return nil, false
		}
		if d.Root != nil {
			layers = append(layers, d.Root)
		}
	}
	return layers, len(layers) <= 1
}

// The commas in a list part no assignments.
var listValue = regexp.MustCompile(`=\{(?:\\.|[^\\}])*\}`)

// assignments reads the argument of a --set flag. Of a value it keeps only whether it is a boolean.
func assignments(flag, text string) (layers []*yamldoc.Node, complete bool) {
	if flag == "set-json" {
		if strings.HasPrefix(strings.TrimSpace(text), "{") {
			return valuesDocument(text)
		}
		key, value, _ := strings.Cut(text, "=")
		d, err := yamldoc.Parse(value)
		if err != nil || d.Root == nil || !json.Valid([]byte(value)) {
			return nil, false
		}
		return []*yamldoc.Node{nest(key, d.Root)}, true
	}
	pairs := []string{text}
	if flag != "set-literal" {
		pairs = splitUnescaped(listValue.ReplaceAllString(text, "={}"), ',')
	}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		n := &yamldoc.Node{Style: yamldoc.DoubleQuoted}
		if value = strings.ToLower(value); flag == "set" && (value == "true" || value == "false") {
			n = &yamldoc.Node{Value: value}
		}
		layers = append(layers, nest(key, n))
	}
	return layers, true
}

// nest returns the mappings that lead to a value along a dotted key.
func nest(key string, value *yamldoc.Node) *yamldoc.Node {
	for _, name := range slices.Backward(splitUnescaped(key, '.')) {
		value = (&yamldoc.Node{Kind: yamldoc.Mapping}).WithEntries(&yamldoc.Node{Value: strings.ReplaceAll(name, `\`, "")}, value)
	}
	return value
}

func splitUnescaped(text string, separator byte) []string {
	var parts []string
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case separator:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
