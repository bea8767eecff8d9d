package chartvalues

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode"
)

// Helm's own limits.
const (
	highestIndex = 65536
	deepestKey   = 30
)

// A key may be a mistyped value, so these errors name none.
var (
	errNoValue  = errors.New("a key has no value; write KEY=VALUE, and \\, for a comma in a value")
	errIndex    = errors.New("an index is not a number from 0 to 65536 in brackets, followed by =, . or [")
	errDeep     = errors.New("a key has more than 30 parts")
	errOpenList = errors.New("a list that starts with { has no }")
	errConflict = errors.New("a key is used as a map or a list, and already has a value of another kind")
	errNotJSON  = errors.New("a value is not JSON")
)

// Set applies the argument of a --set flag, such as a.b[0]=c,d={e,f}.
func Set(into map[string]any, text string) error {
	return (&assignments{rest: text, convert: typed}).applyTo(into)
}

// SetString is Set for --set-string, to which every value is a string.
func SetString(into map[string]any, text string) error {
	return (&assignments{rest: text, convert: verbatim}).applyTo(into)
}

func verbatim(text string) (any, error) { return text, nil }

func typed(text string) (any, error) {
	switch strings.ToLower(text) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	case "null":
		return nil, nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && (text == "0" || text[0] != '0') {
		return n, nil
	}
	return text, nil
}

// assignments reads the argument of one flag.
type assignments struct {
	rest      string
	convert   func(string) (any, error)
	isJSON    bool
	isLiteral bool // there is one assignment, and no escapes
}

// step is a key, or an index if that is not negative.
type step struct {
	key   string
	index int
}

func (a *assignments) applyTo(values map[string]any) error {
	for a.rest != "" {
		path, err := a.path()
		if err != nil {
			return err
		}
		value, err := a.value()
		if err != nil {
			return err
		}
		if _, err := put(values, path, value); err != nil {
			return err
		}
	}
	return nil
}

// until reads past the first unescaped byte among stops, which is 0 at the end of the text.
func (a *assignments) until(stops string) (text string, stop byte) {
	var read []byte
	for a.rest != "" {
		c := a.rest[0]
		a.rest = a.rest[1:]
		switch {
		case strings.IndexByte(stops, c) >= 0:
			return string(read), c
		case c != '\\' || a.isLiteral:
			read = append(read, c)
		case a.rest != "":
			read = append(read, a.rest[0])
			a.rest = a.rest[1:]
		}
	}
	return string(read), 0
}

func (a *assignments) path() ([]step, error) {
	stops := "=[.,"
	if a.isLiteral {
		stops = "=[."
	}
	var path []step
	for keys := 0; keys <= deepestKey; keys++ {
		key, stop := a.until(stops)
		path = append(path, step{key, -1})
		for stop == '[' {
			digits, _ := a.until("]")
			index, err := strconv.Atoi(digits)
			key, stop = a.until("=[.")
			if err != nil || index < 0 || index > highestIndex || key != "" {
				return nil, errIndex
			}
			path = append(path, step{index: index})
		}
		switch stop {
		case '=':
			return path, nil
		case ',', 0:
			return nil, errNoValue
		}
	}
	return nil, errDeep
}

func (a *assignments) value() (any, error) {
	switch {
	case a.isLiteral:
		text, _ := a.until("")
		return text, nil
	case a.isJSON:
		return a.jsonValue()
	case a.rest == "":
		return "", nil
	case a.rest[0] != '{':
		text, _ := a.until(",")
		return a.convert(text)
	}
	a.rest = a.rest[1:]
	var list []any
	for {
		text, stop := a.until(",}")
		if stop == 0 {
			return nil, errOpenList
		}
		item, err := a.convert(text)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
		if stop == '}' {
			a.rest = strings.TrimPrefix(a.rest, ",")
			return list, nil
		}
	}
}

func (a *assignments) jsonValue() (any, error) {
	var value any
	a.rest = strings.TrimLeftFunc(a.rest, unicode.IsSpace)
	if a.rest != "" && a.rest[0] != ',' {
		decoder := json.NewDecoder(strings.NewReader(a.rest))
		if decoder.Decode(&value) != nil {
			return nil, errNotJSON
		}
		a.rest = strings.TrimLeftFunc(a.rest[decoder.InputOffset():], unicode.IsSpace)
	}
	a.rest = strings.TrimPrefix(a.rest, ",")
	return value, nil
}

// put returns a map or list with a value at a path. container may be nil, and is changed in place where it can be.
func put(container any, path []step, value any) (any, error) {
	if len(path) == 0 {
		return value, nil
	}
	var err error
	if at := path[0]; at.index < 0 {
		table, isMap := container.(map[string]any)
		if !isMap {
			table = map[string]any{}
		}
		old, present := table[at.key]
		switch {
		case present && len(path) > 1 && !fits(old, path[1]):
			return nil, errConflict
		case at.key != "":
			table[at.key], err = put(old, path[1:], value)
		}
		return table, err
	}
	list, isList := container.([]any)
	if !isList && container != nil {
		return nil, errConflict
	}
	index := path[0].index
	list = append(list, make([]any, max(0, index+1-len(list)))...)
	list[index], err = put(list[index], path[1:], value)
	return list, err
}

func fits(container any, next step) bool {
	_, isMap := container.(map[string]any)
	_, isList := container.([]any)
	return isMap && next.index < 0 || isList && next.index >= 0
}
