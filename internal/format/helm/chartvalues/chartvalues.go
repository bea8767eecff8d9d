// Package chartvalues reads values as Helm's command line does: from files, and from the --set flags.
// No error of it quotes a value.
package chartvalues

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/syntax/srcmap"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// Parse returns the values in the first document of a file, which is all that Helm 3 reads.
func Parse(data []byte) (map[string]any, error) {
	text, encoding := yamldoc.DecodeMarked(data)
	if encoding == yamldoc.Binary {
		return nil, errors.New(yamldoc.NotText)
	}
	return parseDocument(text, 0, len(text))
}

// ParseAll returns the values of all documents of a file, merged. It is nil if the file has only one.
func ParseAll(data []byte) (map[string]any, error) {
	text, _ := yamldoc.DecodeText(data)
	if !strings.Contains(text, "\n---") {
		return nil, nil
	}
	all := map[string]any{}
	for _, chunk := range yamldoc.Split(text) {
		values, err := parseDocument(text, chunk.Start, chunk.End)
		if err != nil {
			return nil, err
		}
		all = Merge(all, values)
	}
	return all, nil
}

func parseDocument(text string, start, end int) (map[string]any, error) {
	d, err := yamldoc.Parse(text[start:end]) // it has limits, positions, and messages that quote nothing
	switch {
	case err != nil:
		return nil, err
	case d.Fault != nil:
		return nil, fmt.Errorf("line %d: invalid YAML: %s", srcmap.NewCursor(text).Position(start+d.Fault.Offset).Line, d.Fault.Message)
	}
	return Decode(d)
}

// Decode returns the values in a document that has been parsed without a fault.
func Decode(d *yamldoc.Document) (map[string]any, error) {
	if d.Root.Type() != yamldoc.Null && d.Root.Kind != yamldoc.Mapping {
		return nil, errors.New("the values are not a mapping")
	}
	var values map[string]any
	if err := yaml.Unmarshal([]byte(d.Text), &values); err != nil {
		return nil, errors.New("the values are not YAML that Helm can read")
	}
	if values == nil {
		values = map[string]any{}
	}
	return values, nil
}

// Merge returns the values of under with those of over laid on top. It changes neither, and shares parts with both.
func Merge(under, over map[string]any) map[string]any {
	merged := make(map[string]any, len(under)+len(over))
	maps.Copy(merged, under)
	for key, value := range over {
		upper, isMap := value.(map[string]any)
		if lower, both := merged[key].(map[string]any); isMap && both {
			value = Merge(lower, upper)
		}
		merged[key] = value
	}
	return merged
}

// Clone returns a copy that shares no map and no list with the values. It is never nil.
func Clone(values map[string]any) map[string]any {
	clone := make(map[string]any, len(values))
	for key, value := range values {
		clone[key] = CloneValue(value)
	}
	return clone
}

// CloneValue is Clone for any value.
func CloneValue(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return Clone(v)
	case []any:
		clone := make([]any, len(v))
		for i, item := range v {
			clone[i] = CloneValue(item)
		}
		return clone
	}
	return value
}

// File is a values file that has been read.
type File struct {
	Path string
	Data []byte
}

// Flags are the values of a command line.
type Flags struct {
	Files                                        []File
	SetJSON, Set, SetString, SetFile, SetLiteral []string
	// ReadFile reads a file that SetFile names.
	ReadFile func(path string) ([]byte, error)
}

// Merge returns the values that the flags give. allDocuments is what they give to a Helm that reads past the first
// document of a file, or nil if no file has a second.
func (f Flags) Merge() (values, allDocuments map[string]any, err error) {
	values, allDocuments = map[string]any{}, map[string]any{}
	differ := false
	for _, file := range f.Files {
		first, firstErr := Parse(file.Data)
		all, allErr := ParseAll(file.Data)
		if firstErr != nil {
			allErr = firstErr
		}
		if allErr != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Path, allErr)
		}
		if all == nil {
			all = Clone(first)
		} else {
			differ = true
		}
		values = Merge(values, first)
		allDocuments = Merge(allDocuments, all)
	}
	if values, err = f.assign(values); err != nil || !differ {
		return values, nil, err
	}
	allDocuments, err = f.assign(allDocuments)
	return values, allDocuments, err
}

func (f Flags) assign(values map[string]any) (map[string]any, error) {
	for _, text := range f.SetJSON {
		var err error
		if strings.HasPrefix(strings.TrimSpace(text), "{") {
			var object map[string]any
			if json.Unmarshal([]byte(text), &object) != nil {
				err = errNotJSON
			}
			values = Merge(values, object)
		} else {
			err = (&assignments{rest: text, isJSON: true}).applyTo(values)
		}
		if err != nil {
			return nil, fmt.Errorf("--set-json: %w", err)
		}
	}
	fromFile := func(path string) (any, error) {
		data, err := f.ReadFile(path)
		return string(data), err
	}
	for _, flag := range []struct {
		name    string
		texts   []string
		grammar assignments
	}{
		{"--set", f.Set, assignments{convert: typed}},
		{"--set-string", f.SetString, assignments{convert: verbatim}},
		{"--set-file", f.SetFile, assignments{convert: fromFile}},
		{"--set-literal", f.SetLiteral, assignments{isLiteral: true}},
	} {
		for _, text := range flag.texts {
			flag.grammar.rest = text
			if err := flag.grammar.applyTo(values); err != nil {
				return nil, fmt.Errorf("%s: %w", flag.name, err)
			}
		}
	}
	return values, nil
}
