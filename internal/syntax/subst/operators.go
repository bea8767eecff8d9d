package subst

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	glob "github.com/drone/envsubst/v2/path" // unlike the standard library's, its * matches a slash
)

// apply returns the result of p's operator. ok is false where the client panics.
func (d Dialect) apply(p *Placeholder, value string, args []string) (text string, ok bool) {
	switch {
	case p.GivesDefault() && value == "":
		return strings.Join(args, ""), true
	case p.GivesDefault():
		return value, true
	case len(args) == 0:
		return transform(p.Operator, value), true
	case p.Operator == ":":
		return d.substring(value, args)
	case p.Operator[0] == '/':
		return replace(p.Operator, value, args), true
	case p.Operator[0] == '#':
		return trimPrefix(value, args[0], p.Operator == "##"), true
	}
	// The client trims a suffix by reversing both sides, which is why [a-z] does not work there.
	return reversed(trimPrefix(reversed(value), reversed(args[0]), p.Operator == "%%")), true
}

// cost returns at least the length of what apply gives. Trimming by a pattern tries every prefix, and pays for that too.
func cost(p *Placeholder, value string, args []string) int64 {
	length := int64(len(value))
	var added int64
	for _, arg := range args {
		added += int64(len(arg))
	}
	switch {
	case len(args) == 0:
	case p.Operator == "//":
		added *= int64(strings.Count(value, args[0]))
	case p.Operator[0] == '#', p.Operator[0] == '%':
		added = length * length / 64
	}
	return length + added
}

func transform(operator, value string) string {
	switch operator {
	case "#":
		return strconv.Itoa(len(value))
	case "^^":
		return strings.ToUpper(value)
	case ",,":
		return strings.ToLower(value)
	case "^":
		return mapFirst(value, unicode.ToUpper)
	case ",":
		return mapFirst(value, unicode.ToLower)
	}
	return value
}

func mapFirst(value string, change func(rune) rune) string {
	first, width := utf8.DecodeRuneInString(value)
	if width == 0 {
		return ""
	}
	return string(change(first)) + value[width:]
}

func (d Dialect) substring(value string, args []string) (text string, ok bool) {
	start, err := strconv.Atoi(args[0])
	if err != nil {
		return value, true
	}
	if start < 0 {
		start = max(0, len(value)+start)
	}
	tail := value[min(start, len(value)):]
	if len(args) == 1 {
		return tail, true
	}
	length, err := strconv.Atoi(args[1])
	end := start + length
	switch {
	case err != nil:
		return value, true
	case end >= len(value):
		return tail, start <= len(value) || d.ClampsSubstrings
	case end < start:
		return "", false
	}
	return tail[:length], true
}

func replace(operator, value string, args []string) string {
	old := args[0]
	with := strings.Join(args[1:], "")
	switch {
	case operator == "/":
		return strings.Replace(value, old, with, 1)
	case operator == "//":
		return strings.ReplaceAll(value, old, with)
	case len(args) == 1:
		return value
	case operator == "/#" && strings.HasPrefix(value, old):
		return with + value[len(old):]
	case operator == "/%" && strings.HasSuffix(value, old):
		return value[:len(value)-len(old)] + with
	}
	return value
}

// trimPrefix removes the shortest or longest prefix, of at least one byte, that matches pattern.
func trimPrefix(value, pattern string, longest bool) string {
	for i := range len(value) {
		n := i + 1
		if longest {
			n = len(value) - i
		}
		if matches, _ := glob.Match(pattern, value[:n]); matches { // a bad pattern matches nothing
			return value[n:]
		}
	}
	return value
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}
