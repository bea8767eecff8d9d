package render

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"sigs.k8s.io/yaml"

	"github.com/compatctl/compatctl/internal/format/helm/chartvalues"
	"github.com/compatctl/compatctl/internal/syntax/tmplexec"
	"github.com/compatctl/compatctl/internal/syntax/yamldoc"
)

// addEncodings adds Helm's functions for YAML, JSON and TOML. Those without "must" swallow an error, each in its own way.
func addEncodings(t table) {
	encoder := func(name string, encode func(*run, any) (string, error), onError func(error) (string, error)) {
		t[name] = &tmplexec.Function{Go: func(any) string { return "" }, Call: hosted(func(r *run, args []value) value {
			return r.machine.Apply(name, func(data any) (string, error) {
				text, err := encode(r, data)
				if err != nil {
					return onError(err)
				}
				return text, nil
			}, args)
		})}
	}
	nothing := func(error) (string, error) { return "", nil }
	failure := func(err error) (string, error) { return "", err }
	toJSON := func(_ *run, data any) (string, error) {
		text, err := json.Marshal(data)
		return string(text), err
	}
	toTOML := func(_ *run, data any) (string, error) {
		var text strings.Builder
		err := toml.NewEncoder(&text).Encode(data)
		return text.String(), err
	}
	encoder("toYaml", (*run).toYAML, nothing)
	encoder("mustToYaml", (*run).toYAML, failure)
	encoder("toYamlPretty", func(_ *run, data any) (string, error) { return yamldoc.Indented(data) }, nothing)
	encoder("toJson", toJSON, nothing)
	encoder("toToml", toTOML, func(err error) (string, error) { return err.Error(), nil })
	encoder("mustToToml", toTOML, failure)

	decoder := func(name string, decode func(*run, string) any) {
		t[name] = &tmplexec.Function{Go: func(string) any { return nil }, Call: hosted(func(r *run, args []value) value {
			return r.machine.Apply(name, func(text string) any {
				r.machine.Spend(len(text)/8, 16*len(text))
				if !strings.Contains(text, capabilitiesText) {
					return decode(r, text)
				}
				if strings.Trim(text, `"`) == capabilitiesText {
					return r.capabilities.decoded()
				}
				return r.withCapabilities(decode(r, text))
			}, args)
		})}
	}
	fromYAML := func(text []byte, into any) error { return yaml.Unmarshal(text, into) }
	decoder("fromYaml", (*run).mapFromYAML)
	decoder("fromJson", func(_ *run, text string) any { return decodeMap(json.Unmarshal, text) })
	decoder("fromToml", func(_ *run, text string) any { return decodeMap(toml.Unmarshal, text) })
	decoder("fromYamlArray", func(_ *run, text string) any { return decodeList(fromYAML, text) })
	decoder("fromJsonArray", func(_ *run, text string) any { return decodeList(json.Unmarshal, text) })
}

func (r *run) toYAML(data any) (string, error) {
	encoded, err := json.Marshal(data)
	if err != nil {
		return "", err
	}
	text, known := r.yamlOfJSON[string(encoded)]
	if !known {
		r.machine.Spend(len(encoded)/4, 0)
		converted, err := yaml.JSONToYAML(encoded)
		if err != nil {
			return "", err
		}
		text = strings.TrimSuffix(string(converted), "\n")
		r.remember(len(encoded) + len(text))
		r.yamlOfJSON[string(encoded)] = text
	}
	return text, nil
}

func (r *run) mapFromYAML(text string) any {
	table, known := r.fromYAML[text]
	if !known {
		table = decodeMap(func(text []byte, into any) error { return yaml.Unmarshal(text, into) }, text)
		r.machine.Weigh(table) // aliases may have multiplied it
		r.remember(16 * len(text))
		r.fromYAML[text] = table
	}
	if table == nil {
		return table
	}
	r.machine.Weigh(table)
	return chartvalues.Clone(table)
}

func decodeMap(decode func([]byte, any) error, text string) map[string]any {
	table := map[string]any{}
	if err := decode([]byte(text), &table); err != nil {
		table["Error"] = err.Error()
	}
	return table
}

func decodeList(decode func([]byte, any) error, text string) []any {
	list := []any{}
	if err := decode([]byte(text), &list); err != nil {
		return []any{err.Error()}
	}
	return list
}

// withCapabilities puts .Capabilities back where encoding has left capabilitiesText.
func (r *run) withCapabilities(data any) any {
	switch d := data.(type) {
	case map[string]any:
		for key, item := range d {
			d[key] = r.withCapabilities(item)
		}
	case string:
		if d == capabilitiesText {
			return r.capabilities.decoded()
		}
	}
	return data
}

// addDurations adds Helm's functions on durations. All but the first take what is no duration as zero.
func addDurations(t table) {
	t["mustToDuration"] = &tmplexec.Function{Go: toDuration}
	orZero := func(data any) time.Duration {
		d, _ := toDuration(data)
		return d
	}
	for name, f := range map[string]any{
		"Nanoseconds":  func(d any) int64 { return orZero(d).Nanoseconds() },
		"Microseconds": func(d any) int64 { return orZero(d).Microseconds() },
		"Milliseconds": func(d any) int64 { return orZero(d).Milliseconds() },
		"Seconds":      func(d any) float64 { return orZero(d).Seconds() },
		"Minutes":      func(d any) float64 { return orZero(d).Minutes() },
		"Hours":        func(d any) float64 { return orZero(d).Hours() },
		"Days":         func(d any) float64 { return orZero(d).Hours() / 24 },
		"Weeks":        func(d any) float64 { return orZero(d).Hours() / 24 / 7 },
		"RoundTo":      func(d, unit any) time.Duration { return orZero(d).Round(orZero(unit)) },
		"TruncateTo":   func(d, unit any) time.Duration { return orZero(d).Truncate(orZero(unit)) },
	} {
		t["duration"+name] = &tmplexec.Function{Go: f}
	}
}

// toDuration takes a duration, its text, or a number of seconds.
func toDuration(data any) (time.Duration, error) {
	seconds := math.NaN()
	r := reflect.ValueOf(data)
	switch d := data.(type) {
	case time.Duration:
		return d, nil
	case string:
		if parsed, err := time.ParseDuration(strings.TrimSpace(d)); err == nil {
			return parsed, nil
		}
		if n, err := strconv.ParseFloat(strings.TrimSpace(d), 64); err == nil {
			seconds = n
		}
	default:
		if r.CanInt() || r.CanUint() || r.CanFloat() {
			seconds = r.Convert(reflect.TypeFor[float64]()).Float()
		}
	}
	if nanoseconds := seconds * float64(time.Second); math.Abs(nanoseconds) < math.MaxInt64 {
		return time.Duration(nanoseconds), nil
	}
	return 0, errors.New("it is not given a duration")
}
